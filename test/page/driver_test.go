package page_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"loregraph/test/internal/harness"
)

const patience = 30 * time.Second

// waiter waits for what a page shows, in either browser.
type waiter struct {
	t       testing.TB
	timeout time.Duration
	// isTrue runs a script in the page. It is false if that throws.
	isTrue func(script string) bool
	// describe tells what the page was like when a wait failed.
	describe func() string
}

func (w *waiter) eventually(what string, done func() bool) {
	w.t.Helper()
	for deadline := time.Now().Add(w.timeout); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			w.t.Fatalf("gave up waiting for %s\n%s", what, w.describe())
		}
	}
}

// script puts texts into JavaScript as literals.
func script(format string, texts ...string) string {
	literals := make([]any, len(texts))
	for i, text := range texts {
		literals[i], _ = json.Marshal(text) // a string always encodes
	}
	return fmt.Sprintf(format, literals...)
}

func (w *waiter) until(format string, texts ...string) {
	w.t.Helper()
	condition := script(format, texts...)
	w.eventually(condition, func() bool { return w.isTrue("!!(" + condition + ")") })
}

const (
	showing    = `[...document.querySelectorAll(%s)].find(e => e.checkVisibility() && (e.innerText + e.ariaLabel).includes(%s))`
	viewLoaded = `document.querySelector('main > :not(.banners)') && !document.querySelector('main .loading')`
)

func (w *waiter) sees(selector string, texts ...string) {
	w.t.Helper()
	for _, text := range texts {
		w.until(showing, selector, text)
	}
}

// outermost matches the first part of a selector: ".panel" in ".panel button".
var outermost = regexp.MustCompile(`^(\[.*?\]|\S)+`)

// lacks waits until a text is not on show. The view must have loaded, and the selector's first part must be there.
func (w *waiter) lacks(selector, text string) {
	w.t.Helper()
	w.until(viewLoaded+" && document.querySelector(%s) && !"+showing, outermost.FindString(selector), selector, text)
}

// loses waits until something that the test has seen is gone, perhaps with all that held it.
func (w *waiter) loses(selector, text string) {
	w.t.Helper()
	w.until("!"+showing, selector, text)
}

func (p *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	must(p.t, chromedp.Do(p.ctx, steps...))
}

// evaluate gives the zero value while the page is loading, or lacks what the script needs.
func evaluate[T any](p *tab, script string) T {
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	value, _ := chromedp.Run(ctx, chromedp.Evaluate[T](script))
	return value
}

type point struct{ X, Y float64 }

// locate waits until a place has stopped moving.
func (p *tab) locate(script string) (at point) {
	p.t.Helper()
	p.eventually(script, func() bool {
		last := at
		at = evaluate[point](p, script)
		return at == last && at != point{}
	})
	return at
}

func (p *tab) element(selector, text string) point {
	p.t.Helper()
	return p.locate(script(`(e => {
		e.scrollIntoView({block: 'nearest', inline: 'nearest'});
		const box = e.getClientRects()[0], X = box.x + box.width / 2, Y = box.y + box.height / 2;
		return e.contains(document.elementFromPoint(X, Y)) ? {X, Y} : {};
	})(`+showing+`)`, selector, text))
}

func (p *tab) clickAt(at point, options ...chromedp.MouseOption) {
	p.t.Helper()
	p.do(chromedp.MouseClickXY(at.X, at.Y, options...))
}

// aim makes the page drop a click that lands on anything but the element, and note that it missed.
const aim = `(aimed => {
	const events = ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'];
	let pressed = false;
	const check = event => {
		const hit = aimed.contains(event.target) || (pressed && !aimed.isConnected);
		pressed ||= hit;
		window.missed ||= !hit;
		if (window.missed) {
			event.stopImmediatePropagation();
			event.preventDefault();
		} else if (event.type === 'click') {
			window.stopAiming();
		}
	};
	window.missed = false;
	window.stopAiming = () => events.forEach(type => removeEventListener(type, check, true));
	events.forEach(type => addEventListener(type, check, true));
	return true;
})`

// click tries again if a part of the page arrives late, and moves the element from under the pointer.
func (p *tab) click(selector, text string) {
	p.t.Helper()
	p.eventually("a click on "+script(showing, selector, text), func() bool {
		at := p.element(selector, text)
		if !p.isTrue(script(`(e => !!e && `+aim+`(e))(`+showing+`)`, selector, text)) {
			return false
		}
		p.clickAt(at)
		return !p.isTrue(`(window.stopAiming?.(), !!window.missed)`)
	})
}

func (p *tab) press(keys string, modifiers ...chromedp.Modifier) {
	p.t.Helper()
	p.do(chromedp.KeyEvent(keys, chromedp.KeyModifiers(modifiers...)))
}

// enter types over what a field holds.
func (p *tab) enter(selector, text string) {
	p.t.Helper()
	p.until(`(e => (e.focus(), e.select(), e === document.activeElement))(document.querySelector(%s))`, selector)
	p.press(text)
}

func (p *tab) submit() {
	p.t.Helper()
	p.trySubmit()
	p.until(`!document.querySelector('dialog')`)
}

func (p *tab) signIn(token string) {
	p.t.Helper()
	p.enter("#token", token+kb.Enter)
}

// goTo opens an address of the page, such as "facts?kind=task".
func (p *tab) goTo(address string) {
	p.t.Helper()
	p.until(`location.hash = %s`, address)
}

// visit opens a node's own page.
func (p *tab) visit(id, heading string) {
	p.t.Helper()
	p.goTo("item/" + url.PathEscape(id))
	p.sees("h1", heading)
}

// choose picks the option with this text, in whichever of the selector's lists has it.
func (p *tab) choose(selector, text string) {
	p.t.Helper()
	p.until(`(option => {
		option.selected = true;
		for (const type of ['input', 'change']) option.closest('select').dispatchEvent(new Event(type, {bubbles: true}));
		return true;
	})([...document.querySelectorAll(%s)].flatMap(list => [...list.options]).find(option => option.text.includes(%s)))`, selector, text)
}

// stored waits until an agent reads what the page should have written.
func (p *tab) stored(agent *harness.Client, tool, arguments, path, value string) {
	p.t.Helper()
	p.eventually(strings.Join([]string{tool, arguments, path, value}, " "), func() bool { return agent.Call(tool, arguments).Get(path).Raw == value })
}

// field is the selector of a form's control.
func field(name string) string { return fmt.Sprintf("dialog [name=%q]", name) }

// paste fills in a box at once. The keys of a date box depend on the browser's language.
func (p *tab) paste(name, text string) {
	p.t.Helper()
	p.until(`(box => (box.value = %s, box.dispatchEvent(new Event('input', {bubbles: true}))))(document.querySelector(%s))`, text, field(name))
}

func (p *tab) fieldHolds(name, text string) {
	p.t.Helper()
	p.until(`document.querySelector(%s).value === %s`, field(name), text)
}

// act clicks one of the buttons under an item's title.
func (p *tab) act(label string) {
	p.t.Helper()
	p.click(".actions.full button", label)
}

// trySubmit does not wait for the dialog to close.
func (p *tab) trySubmit() {
	p.t.Helper()
	p.click("dialog footer .primary", "")
}
