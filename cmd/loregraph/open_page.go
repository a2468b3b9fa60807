package main

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/cli/browser"

	"loregraph/internal/caller"
	"loregraph/internal/fault"
	"loregraph/internal/httpserver"
	"loregraph/internal/lists"
	"loregraph/internal/owner"
)

// The most tabs that an agent may open, so that one in a loop can't fill the screen.
const (
	tabsInAMinute = 3
	tabsInADay    = 20
)

// browserPatience is how long to wait for a failure. The program that opens a link may last as long as the browser.
const browserPatience = 3 * time.Second

// agentPage opens the page for the tool open_page. It serves the page from the first call until close.
type agentPage struct {
	hub *owner.Hub
	who caller.Caller

	mu     sync.Mutex
	served *httpserver.OwnPage
	stop   context.CancelFunc
	ended  sync.WaitGroup
	tabs   []time.Time
}

func (a *agentPage) open(ctx context.Context, place string) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	if err := a.allowTab(); err != nil {
		return err
	}
	page, err := a.page()
	if err != nil {
		return err
	}
	link, withdraw := page.Link(true)
	select {
	case err := <-openBrowser(link + "#" + place):
		if err != nil { // its text is left out, as it might quote the link
			withdraw()
			return fault.New(fault.Unavailable, "no browser could be opened on the computer where Loregraph runs. Ask the user to set a default browser, or to run %s there",
				a.hub.Location().Command("ui"))
		}
	case <-time.After(browserPatience):
	case <-ctx.Done():
	}
	a.tabs = append(a.tabs, time.Now())
	return nil
}

func (a *agentPage) allowTab() error {
	within := func(span time.Duration) []time.Time {
		return lists.Filter(a.tabs, func(at time.Time) bool { return time.Since(at) < span })
	}
	a.tabs = within(24 * time.Hour)
	if len(a.tabs) >= tabsInADay || len(within(time.Minute)) >= tabsInAMinute {
		return fault.New(fault.Conflict, "no more tabs are opened for now: the limit is %d in a minute and %d in a day. Ask the user to use one that is open", tabsInAMinute, tabsInADay)
	}
	return nil
}

// page returns the page that this process or another serves, and starts it if none does.
func (a *agentPage) page() (*httpserver.OwnPage, error) {
	if a.served != nil {
		return a.served, nil
	}
	o := httpDefaults()
	o.OpenedBy = httpserver.OpenedByAgent
	o.Listen = "127.0.0.1:0"              // the usual port is left to ui and serve
	o.Log = slog.New(slog.DiscardHandler) // the client keeps stderr, and may show it to the model
	o.Caller = a.who
	o.Caller.ProjectFolder, o.Caller.AskForFolder = "", false // the person works in no folder
	page, err := httpserver.OpenOwnPage(a.hub, o)
	if err != nil || page.Server == nil {
		return page, err
	}
	ctx, stop := context.WithCancel(context.Background())
	a.served, a.stop = page, stop
	a.ended.Go(func() { _ = page.Serve(ctx) }) // it fails only if the system takes the port away
	return page, nil
}

// close lets a save that is under way finish.
func (a *agentPage) close() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.stop != nil {
		a.stop()
	}
	a.ended.Wait()
}

// silenceBrowser keeps the browser's own chatter from mixing with a link or with MCP.
var silenceBrowser = sync.OnceFunc(func() { browser.Stdout, browser.Stderr = nil, nil })

// openBrowser reports how the program that opens the link has ended.
func openBrowser(link string) <-chan error {
	silenceBrowser()
	ended := make(chan error, 1)
	go func() { ended <- browser.OpenURL(link) }()
	return ended
}
