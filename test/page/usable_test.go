package page_test

import (
	"context"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"loregraph/internal/httpserver"
	"loregraph/test/internal/harness"
	"loregraph/test/skip"
	"loregraph/tools"
)

// accessible fails the test if what is on show is hard to use: in the light on a desktop, or in the dark on a phone.
func (p *tab) accessible() {
	p.t.Helper()
	for _, obstacle := range p.obstacles() {
		p.t.Error(obstacle)
	}
}

func (p *tab) obstacles() []string {
	p.t.Helper()
	p.loadAxe()
	p.do(chromedp.EmulateViewport(phoneWidth, windowHeight))
	found := p.obstaclesIn("dark")
	p.do(chromedp.EmulateViewport(desktopWidth, windowHeight))
	return append(found, p.obstaclesIn("light")...)
}

func (p *tab) loadAxe() {
	p.t.Helper()
	source, err := os.ReadFile(filepath.Join(harness.Root(), ".tools", "page", "node_modules", "axe-core", "axe.min.js"))
	if err != nil {
		skip.Without(p.t, skip.Need{What: "axe-core", Remedy: skip.InstallAll})
	}
	if !evaluate[bool](p, `'axe' in window`) {
		evaluate[bool](p, string(source)+";true")
	}
}

// obstaclesIn returns what axe-core calls serious or critical, and whatever has to be scrolled sideways.
func (p *tab) obstaclesIn(theme string) []string {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	found, err := chromedp.Run(ctx, chromedp.Evaluate[[]string](script(`(async () => {
		const root = document.documentElement;
		root.dataset.theme = %s;
		const {violations} = await axe.run({preload: false, resultTypes: ['violations']});
		const found = violations.filter(v => ['serious', 'critical'].includes(v.impact))
			.flatMap(v => v.nodes.slice(0, 3).map(n => v.id + ': ' + n.html.slice(0, 200) + '\n' + n.failureSummary));
		for (const box of [root, ...document.querySelectorAll('dialog[open]')]) {
			if (box.scrollWidth > box.clientWidth) found.push(box.localName + ' scrolls sideways');
		}
		return found.map(text => location.hash + ', ' + root.dataset.theme + ', ' + innerWidth + ' px: ' + text);
	})()`, theme), chromedp.EvalAwaitPromise))
	must(p.t, err)
	return found
}

// jargon matches a UUID, one of Loregraph's own types, what a script leaves of a missing value, and a name for programs.
var jargon = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b_[a-z]+|\bundefined\b|\bNaN\b|\[object |` +
	`\b(` + strings.Join(namesForPrograms(), "|") + `)\b`)

// namesForPrograms lists the tools, the page's calls and the arguments of those. Names of one word, such as "search", are plain English.
func namesForPrograms() []string {
	var names []string
	for _, tool := range tools.All {
		names = append(names, tool.Name)
	}
	for _, call := range httpserver.PageCalls() {
		names = append(names, call.Name)
		for _, argument := range reflect.VisibleFields(call.Request) {
			name, _, _ := strings.Cut(argument.Tag.Get("json"), ",")
			names = append(names, name)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return !strings.Contains(name, "_") })
}

// inPlainWords fails the test if the page shows what only an agent or a programmer would understand.
func (p *tab) inPlainWords() {
	p.t.Helper()
	text := evaluate[string](p, `document.body.innerText`)
	if found := jargon.FindAllString(text, 5); found != nil || text == "" {
		p.t.Errorf("the page shows %q:\n%.2000s", found, text)
	}
}

// The other tests rely on this check.
func TestObstaclesAreFound(t *testing.T) {
	p := open(t, serve(harness.NewUser(t)))
	p.sees("nav", "Home")
	p.accessible()
	p.until(`(document.querySelector('main').append(document.createElement('button'), Object.assign(new Image(600, 10), {alt: ''})), true)`)
	found := strings.Join(p.obstacles(), "\n")
	harness.Holds(t, found, "button-name")
	harness.Holds(t, found, "375 px: html scrolls sideways")
}

// The other tests rely on this check.
func TestJargonIsFound(t *testing.T) {
	found := jargon.FindAllString("Search, or use add_node or correct_fact with valid_to and if_unchanged_since.", -1)
	if got := strings.Join(found, " "); got != "add_node correct_fact valid_to if_unchanged_since" {
		t.Errorf("found %q", got)
	}
}
