package markdown

import (
	"strings"
	"testing"
)

func TestOutlinesAndPicturesWithoutDataAreRendered(t *testing.T) {
	for text, want := range map[string]string{
		"## Plan\n\t- a\n\t\t- b\n\t- c\n- d":   "<h2>Plan</h2><ul><li>a<ul><li>b</li></ul></li><li>c</li></ul><ul><li>d</li></ul>",
		"- a\n\t-\n\t\t- b\n\t- c":              "<ul><li>a<ul><li><ul><li>b</li></ul></li><li>c</li></ul></li></ul>",
		"## Plan\n\t- ```\n\t  - x\n\t  ```":    `<h2>Plan</h2><ul><li><pre class="code" tabindex="0"><code>- x</code></pre></li></ul>`,
		"a\n\n    - code":                       `<p>a</p><pre class="code" tabindex="0"><code>- code</code></pre>`,
		"[it]([[Plan]])":                        `<p><a data-item="Plan &#34;A&#34;.md" data-at="">it</a></p>`,
		"![pier][1]\n\n[1]: <data:image/png,…>": `<p><span class="elsewhere" title="data:image/png,…"><span class="picture">Picture: pier</span></span></p>`,
	} {
		if got := strings.ReplaceAll(open(t, text).Render(0, Place{}), "\n", ""); got != want {
			t.Errorf("%q\ngot  %s\nwant %s", text, got, want)
		}
	}
	outline := open(t, "- # Trip\n\t- ## Boats\n\t\t- a").Outline(10)
	if len(outline) != 2 || outline[1].Text != "Boats" || outline[1].Depth != 1 {
		t.Errorf("the outline is %+v", outline)
	}
}
