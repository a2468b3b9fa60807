// Package page_test uses the page in Chromium, as a person would.
package page_test

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"loregraph/test/internal/harness"
)

const (
	writeToken = "a-token-that-may-write"
	readToken  = "a-token-that-only-reads"

	desktopWidth, phoneWidth, windowHeight = 1200, 375, 800
)

var (
	want = harness.Want
	must = harness.Must
)

// browser is started by the first test, and shared by all.
var browser context.Context

func TestMain(m *testing.M) {
	code := m.Run()
	if browser != nil {
		_ = chromedp.Cancel(browser) // the results stand either way
	}
	os.Exit(code)
}

func sharedBrowser(t testing.TB) context.Context {
	t.Helper()
	if browser == nil {
		path := harness.SystemPackage(t, "chromium", "chromium-browser", "google-chrome")
		// Chromium's sandbox does not start as root, which is how containers run.
		options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.NoSandbox, chromedp.DisableGPU,
			chromedp.Flag("lang", "en-US"), chromedp.Flag("disable-component-update", true))
		allocator, _ := chromedp.NewExecAllocator(context.Background(), options...)
		browser, _ = chromedp.NewContext(allocator)
		must(t, chromedp.Do(browser))
	}
	return browser
}

// start runs a server, and returns the address that it prints.
func start(u *harness.User, args ...string) (address string) {
	u.T.Helper()
	return regexp.MustCompile(`http://[\d.]+:\d+(/signin\S+)?`).FindString(u.Listen(args...).Printed)
}

func serve(u *harness.User, env ...string) (address string) {
	u.T.Helper()
	u.Env = env
	return start(u, "serve", "work", "--listen", "127.0.0.1:0", "--no-token="+strconv.FormatBool(len(env) == 0))
}

func serveWithTokens(u *harness.User) (address string) {
	u.T.Helper()
	return serve(u, "LOREGRAPH_TOKEN="+writeToken, "LOREGRAPH_READ_TOKEN="+readToken)
}

// tab is a browser tab. At the end, its test fails on any complaint of the browser.
type tab struct {
	waiter
	ctx    context.Context
	origin string

	mu         sync.Mutex
	complaints []string
	refusals   []string
	outage     bool
}

func newTab(t testing.TB, address string) *tab {
	t.Helper()
	p := &tab{}
	p.waiter = waiter{
		t:       t,
		timeout: patience,
		isTrue:  func(script string) bool { return evaluate[bool](p, script) },
		describe: func() string {
			return fmt.Sprintf("The page says:\n%.3000s", evaluate[string](p, `document.body.innerText`))
		},
	}
	p.origin = regexp.MustCompile(`^http://[^/]+`).FindString(address)
	ctx, closeTab := chromedp.NewContext(sharedBrowser(t), chromedp.WithListener(p.hear))
	p.ctx = ctx
	t.Cleanup(func() {
		closeTab()
		for _, complaint := range p.takeComplaints() {
			t.Error(complaint)
		}
	})
	p.do(chromedp.EmulateViewport(desktopWidth, windowHeight))
	return p
}

func open(t testing.TB, address string) *tab {
	t.Helper()
	p := newTab(t, address)
	p.do(chromedp.Navigate(address))
	return p
}

func (p *tab) hear(event any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	complain := func(format string, args ...any) { p.complaints = append(p.complaints, fmt.Sprintf(format, args...)) }
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if !strings.HasPrefix(e.Request.URL, p.origin+"/") && !strings.HasPrefix(e.Request.URL, "data:") {
			complain("a request to another origin: %s", e.Request.URL)
		}
	case *log.EventEntryAdded: // breaches of the content security policy come this way
		expected := slices.ContainsFunc(p.refusals, func(path string) bool {
			return strings.HasSuffix(e.Entry.URL, path) && strings.Contains(e.Entry.Text, "status of 4")
		})
		expected = expected || (p.outage && strings.Contains(e.Entry.Text, "net::ERR_"))
		if e.Entry.Level == log.EntryLevelError && !expected {
			complain("the browser logs: %s (%s)", e.Entry.Text, e.Entry.URL)
		}
	case *runtime.EventConsoleAPICalled:
		complain("console.%s: %s", e.Type, e.Args[0].Value)
	case *runtime.EventExceptionThrown:
		complain("uncaught: %v", e.ExceptionDetails)
	case *page.EventJavascriptDialogOpening:
		complain("a script opened a dialog: %s", e.Message)
	}
}

func (p *tab) takeComplaints() (complaints []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	complaints, p.complaints = p.complaints, nil
	return complaints
}

// expectRefusals allows 4xx replies from these paths, which Chromium logs as errors.
func (p *tab) expectRefusals(paths ...string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.refusals = append(p.refusals, paths...)
}

// expectOutage allows requests that reach no server.
func (p *tab) expectOutage() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.outage = true
}

// The other tests rely on this watch.
func TestComplaintsAreHeard(t *testing.T) {
	p := open(t, serve(harness.NewUser(t)))
	p.sees("nav", "Home")
	p.until(`(document.body.setAttribute('style', 'color: red'), console.error('oh'), setTimeout(() => { throw new Error('no') }))`)
	var heard string
	p.eventually("three complaints", func() bool {
		heard += strings.Join(p.takeComplaints(), "\n")
		return strings.Contains(heard, "Content Security Policy") && strings.Contains(heard, "console.error") && strings.Contains(heard, "uncaught")
	})
}

// The other tests rely on this too.
func TestAClickFollowsAButtonThatMoves(t *testing.T) {
	p := open(t, serve(harness.NewUser(t)))
	p.sees("nav", "Home")
	p.until(`(() => {
		const button = name => Object.assign(document.createElement('button'), {textContent: name, onclick: () => window.clicked.push(name)});
		const wanted = button('wanted');
		window.clicked = [];
		document.body.replaceChildren(wanted);
		addEventListener('pointerdown', () => wanted.before(button('came late')), {once: true, capture: true});
		return true;
	})()`)
	p.click("button", "wanted")
	p.until(`window.clicked.join() === 'wanted'`)
}
