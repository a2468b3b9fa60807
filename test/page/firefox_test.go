package page_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/net/websocket"

	"loregraph/test/internal/harness"
)

func TestMainFlowsInFirefox(t *testing.T) {
	const longNumber = "12345678901234567890123"
	f := startFirefox(t)
	u := harness.NewUser(t)
	agent := u.Start("work")
	agent.OK("add_node", `{"id":"atlas","type":"project","properties":{"name":"Atlas","budget":%s}}`, longNumber)
	agent.OK("remember", `{"text":"Atlas listens on prot 5432","about":["atlas"]}`)
	u.Run("import", "-m", "work", u.Write("Runbook.md", "# Runbook\n\nFirst **drain** the queue.\n\n## Afterwards\n\nTell the team."))

	f.send("browsingContext.navigate", `{"context":%s,"url":%s,"wait":"complete"}`, f.tab, start(u, "ui", "work", "--no-open"))
	f.sees("main", "Atlas listens on prot 5432")

	f.click("nav a", "Facts")
	f.sees("h1", "Facts")
	f.click("main button", "Correct")
	f.until(`(box => (box.focus(), box.select(), box.value.includes('prot')))(document.querySelector('dialog textarea'))`)
	f.press("Atlas listens on port 5432")
	f.click("dialog footer .primary", "")
	f.sees("main li", "on port 5432")
	f.click("#toasts button", "Undo")
	f.sees("main li", "on prot 5432")

	const enter = "\uE007"
	f.click("#search", "")
	f.press("drain" + enter)
	f.sees("main mark", "drain")
	f.click("main li a", "Runbook")
	f.sees("main h1", "Runbook")
	f.sees("main strong", "drain")
	f.sees("main", "Tell the team.")

	f.click("nav a", "Graph")
	f.click(".on-show a", "Atlas")
	f.sees(".panel", longNumber)
	f.until(cy + `.nodes().length === 2`)

	if len(f.complaints) > 0 {
		t.Fatalf("Firefox logs %q", f.complaints)
	}
	// The silence counts only if a breach of the policy is heard.
	f.until(`(document.body.setAttribute('style', 'color: red'), true)`)
	f.eventually("a complaint", func() bool { return f.evaluate(`true`).Bool() && len(f.complaints) > 0 })
}

// firefox drives one tab through WebDriver BiDi, which Firefox speaks by itself.
type firefox struct {
	waiter
	socket     *websocket.Conn
	tab        string
	sent       int64
	complaints []string
}

func startFirefox(t *testing.T) *firefox {
	t.Helper()
	// The client must name an origin, and Firefox must be told to allow it.
	const origin = "http://loregraph.test"
	// With no names and no proxy, nothing that Firefox does in the background can leave the machine.
	const preferences = `user_pref("network.dns.disabled", true); user_pref("network.proxy.type", 0); user_pref("network.trr.mode", 5);`
	program := harness.SystemPackage(t, "firefox-esr", "firefox")
	home := t.TempDir()
	must(t, os.WriteFile(filepath.Join(home, "user.js"), []byte(preferences), 0o600))
	cmd := exec.Command(program, "--headless", "--profile", home, "--remote-debugging-port", "0", "--remote-allow-origins", origin)
	cmd.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
	cmd.Stdout, cmd.Stderr = t.Output(), t.Output()
	cmd.WaitDelay = patience
	must(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait() // for its other processes too, which share its output and write in the profile
	})

	f := &firefox{}
	f.waiter = waiter{
		t:        t,
		timeout:  2 * patience,
		isTrue:   func(script string) bool { return f.evaluate(script).Bool() },
		describe: func() string { return fmt.Sprintf("Firefox logs %q", f.complaints) },
	}
	var port gjson.Result
	f.eventually("Firefox to listen", func() bool {
		text, _ := os.ReadFile(filepath.Join(home, "WebDriverBiDiServer.json")) // it is written once Firefox listens
		port = gjson.GetBytes(text, "ws_port")
		return port.Exists()
	})
	socket, err := websocket.Dial(fmt.Sprintf("ws://127.0.0.1:%d/session", port.Int()), "", origin)
	must(t, err)
	t.Cleanup(func() { _ = socket.Close() })
	f.socket = socket
	f.send("session.new", `{"capabilities":{}}`)
	f.send("session.subscribe", `{"events":["log.entryAdded"]}`)
	f.send("script.addPreloadScript", `{"functionDeclaration":%s}`,
		`() => addEventListener('securitypolicyviolation', event => console.error('a breach of ' + event.violatedDirective))`)
	f.tab = f.send("browsingContext.create", `{"type":"tab"}`).Get("context").String()
	return f
}

// send runs a command, whose parameters take the texts as literals. Meanwhile it notes what the page logs.
func (f *firefox) send(method, parameters string, texts ...string) gjson.Result {
	f.t.Helper()
	f.sent++
	must(f.t, f.socket.SetDeadline(time.Now().Add(2*patience)))
	must(f.t, websocket.Message.Send(f.socket, fmt.Sprintf(`{"id":%d,"method":%q,"params":%s}`, f.sent, method, script(parameters, texts...))))
	for {
		var text string
		must(f.t, websocket.Message.Receive(f.socket, &text))
		switch message := gjson.Parse(text); message.Get("type").String() {
		case "event":
			f.complaints = append(f.complaints, message.Get("params.text").String())
		case "error":
			f.t.Fatalf("%s: %s", method, message.Get("message"))
		default:
			return message.Get("result")
		}
	}
}

// evaluate gives nothing if the script throws, as it does while the page lacks what it needs.
func (f *firefox) evaluate(expression string) gjson.Result {
	f.t.Helper()
	return f.send("script.evaluate", `{"expression":%s,"target":{"context":%s},"awaitPromise":false}`, expression, f.tab).Get("result.value")
}

// click waits until the element has stopped moving, and nothing covers it.
func (f *firefox) click(selector, text string) {
	f.t.Helper()
	var place string
	f.eventually("a place to click on "+selector+" "+text, func() bool {
		last := place
		place = f.evaluate(script(`(e => {
			const box = e.getClientRects()[0], x = Math.round(box.x + box.width / 2), y = Math.round(box.y + box.height / 2);
			return e.contains(document.elementFromPoint(x, y)) ? JSON.stringify({type: 'pointerMove', x, y}) : '';
		})(`+showing+`)`, selector, text)).String()
		return place != "" && place == last
	})
	f.act("pointer", `[`+place+`,{"type":"pointerDown","button":0},{"type":"pointerUp","button":0}]`)
}

func (f *firefox) press(keys string) {
	f.t.Helper()
	var actions []map[string]string
	for _, key := range keys {
		actions = append(actions, map[string]string{"type": "keyDown", "value": string(key)}, map[string]string{"type": "keyUp", "value": string(key)})
	}
	list, err := json.Marshal(actions)
	must(f.t, err)
	f.act("key", string(list))
}

func (f *firefox) act(device, actions string) {
	f.t.Helper()
	f.send("input.performActions", `{"context":%s,"actions":[{"type":%s,"id":%[2]s,"actions":`+actions+`}]}`, f.tab, device)
}
