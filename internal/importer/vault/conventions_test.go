package vault

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"loregraph/internal/document"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

// writeAll takes pairs of a file and its text, and makes the folders that they need.
func (s *synced) writeAll(pairs ...string) {
	for i := 0; i < len(pairs); i += 2 {
		s.must(os.MkdirAll(filepath.Dir(s.path(pairs[i])), 0o700))
		s.write(pairs[i], pairs[i+1])
	}
}

// below returns a sub-folder that is imported by itself, into the same memory.
func (s *synced) below(folder string) *synced {
	other := *s
	other.folder = s.path(folder)
	return &other
}

// leads checks where a wikilink leads, both as an edge and on the page.
func (s *synced) leads(from, target, want string) {
	s.Helper()
	s.look(func(g *graph.Graph) {
		link, _ := document.WikilinkAt("[[" + target + "]]")
		got, _ := NewFollower(g, g.Node(from)).Follow(link)
		if got == nil && want != "" || got != nil && got.ID != want {
			s.Errorf("[[%s]] in %s leads to %+v, want %q", target, from, got, want)
		}
	})
}

func TestLinksOfClaudeCode(t *testing.T) {
	s := newSynced(t, nil)
	links := map[string]string{
		"reply-style": "feedback_reply_style.md", "feedback-reply-style": "feedback_reply_style.md", "Reply_Style.md": "feedback_reply_style.md",
		"deploy-steps": "project_deploy_steps.md", "How we ship": "project_deploy_steps.md", "user_role": "role.md", "old-notes": "old_notes.md",
		"reply": "", "project-reply-style": "",
	}
	text := ""
	for target := range links {
		text += "[[" + target + "]] "
	}
	s.writeAll("MEMORY.md", "- [Style](memory/feedback_reply_style.md)\n- [Ship](deploy-steps.md)\n- [Docs](docs/role-x.md)", "from.md", text,
		"feedback_reply_style.md", "---\nname: reply-style\nmetadata:\n  type: feedback\n---\nBe brief.",
		"project_deploy_steps.md", "---\nname: How we ship\ntype: project\n---\nBy tag.",
		"role.md", "---\nname: role\ntype: user\n---\nA baker.", "old_notes.md", "No front matter.")
	s.sync()
	for target, want := range links {
		s.leads("from.md", target, want)
	}
	s.same(string(s.node("from.md").Properties.Get("unresolved")), `["project-reply-style","reply"]`)
	s.same(s.links("MEMORY.md"), "_links_to>feedback_reply_style.md _links_to>project_deploy_steps.md")
	s.changesNothing()
}

func TestANameIsFoundInItsOwnMemoryFolderFirst(t *testing.T) {
	s := newSynced(t, nil)
	s.writeAll("a/memory/stack.md", "Go", "shop/memory/tools.md", "---\nname: stack\n---\nRust", "shop/memory/from.md", "[[stack]]")
	s.sync()
	s.same(s.links("shop/memory/from.md"), "_links_to>shop/memory/tools.md")
}

func TestFoldersAreToldApartInWhatTheyCite(t *testing.T) {
	s := newSynced(t, nil)
	for _, c := range [][3]string{
		{"work/Notes", "stack.md", "stack.md:1"},
		{"Diary", "Diary/stack.md", "Diary/stack.md:1"},
		{"home/Notes", "Notes/stack.md", "home/Notes/stack.md:1"},
		{"club/Notes", "Notes 2/stack.md", "club/Notes/stack.md:1"},
		{"shop/memory", "shop/memory/stack.md", "shop/memory/stack.md:1"},
		{"blog/.claude/memory", "blog/memory/stack.md", "blog/memory/stack.md:1"},
		{"old/shop/memory", "shop/memory 2/stack.md", "old/shop/memory/stack.md:1"},
		{".claude/projects/-gone-web-app/memory", "gone-web-app/memory/stack.md", "gone-web-app/memory/stack.md:1"},
	} {
		s.writeAll(c[0]+"/stack.md", "We use "+c[0])
		s.below(c[0]).sync()
		s.same(s.node(c[1]+"#text").Text("source"), c[2])
		s.below(c[0]).changesNothing()
	}
}

func TestNotesOfClaudeCodeBelongToTheirProject(t *testing.T) {
	s := newSynced(t, nil)
	folder := ".claude/projects/" + regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(s.path("web_shop.v2"), "-")
	s.writeAll("web/x.md", "", "web_shop.v2/.git/HEAD", "ref: refs/heads/main\n", "web_shop.v2/.git/config", "", "synced/stack.md", "Go", folder+"/x", "")
	s.must(os.Symlink(s.path("synced"), s.path(folder+"/memory")))
	notes := s.below(folder + "/memory")
	_, seq := notes.sync()
	s.same(s.links("stack.md")+" "+s.node("stack.md#text").Text("source"), "_note_of>web-shop-v2 web_shop.v2/memory/stack.md:1")
	s.same(s.node("web-shop-v2").Text("path"), s.path("web_shop.v2"))
	notes.changesNothing()

	s.undo(seq)
	notes.changesNothing(watching)
	if s.node("web-shop-v2") != nil {
		t.Error("the undo left the project")
	}
	notes.sync()
	s.must(os.RemoveAll(s.path("web_shop.v2")))
	notes.changesNothing()
}

func TestAVaultOfLogseq(t *testing.T) {
	s := newSynced(t, nil)
	links := map[string]string{
		"Ana": "pages/Ana Ruiz.md", "boats/dinghy": "pages/boats___dinghy.md", "Boats/Why?": "pages/boats%2FWhy%3F.md", "C#/Records": "pages/C%23___Records.md",
		"02.03.2024": "journals/2024_03_02.md", "Mar 2nd, 2024": "journals/2024_03_02.md", "2024-03-02": "journals/2024_03_02.md", "03.02.2024": "", "dinghy": "",
	}
	text := "- #sea #nowhere"
	for target := range links {
		text += "\n\t- [[" + target + "]]"
	}
	s.writeAll("logseq/config.edn", "{;; :journal/page-title-format \"MM.dd.yyyy\"\n :journal/page-title-format \"dd.MM.yyyy\"}",
		"logseq/bak/pages/sea/2024.md", "- Old", "logseq/version-files/local/pages/sea/1.md", "- Old", "logseq/.recycle/pages_x.md", "- Old",
		"pages/Ana Ruiz.md", "alias:: Ana\ntags:: sea, crew\n\n- Sails", "pages/boats___dinghy.md", "# Rigging\n\t- ## Mast", "pages/boats%2FWhy%3F.md", "-",
		"pages/C%23___Records.md", "- Values", "pages/sea.md", "title:: The Sea\n\n- Wet", "journals/2024_03_02.md", "- Rain", "pages/from.md", text)
	s.sync()
	s.look(func(g *graph.Graph) {
		if got := g.NodeTypes()[graph.Document]; got != 7 {
			t.Errorf("%d notes were stored, want 7", got)
		}
	})
	for target, want := range links {
		s.leads("pages/from.md", target, want)
	}
	s.same(string(s.node("pages/from.md").Properties.Get("unresolved")), `["03.02.2024","dinghy"]`)
	s.same(s.node("pages/Ana Ruiz.md").Labels+" "+s.links("pages/Ana Ruiz.md"), "sea,crew _links_to>pages/sea.md")
	for id, title := range map[string]string{"pages/boats___dinghy.md": "boats/dinghy", "pages/sea.md": "The Sea", "journals/2024_03_02.md": "02.03.2024"} {
		s.same(s.node(id).Text("title"), title)
	}
	s.changesNothing()
}

func TestOutsideLogseqAliasesAndTagsAreNoLinks(t *testing.T) {
	s := newSynced(t, nil)
	s.writeAll("pages/Ana Ruiz.md", "---\naliases: [Ana]\n---\n# Our captain", "sea.md", "", "my-plan.md", "", "from.md", "[[Ana]] [[Ana Ruiz#]] #sea [[my plan]]")
	s.sync()
	s.same(s.links("from.md")+" "+s.node("pages/Ana Ruiz.md").Text("title"), "_links_to>pages/Ana Ruiz.md Our captain")
	s.leads("from.md", "Ana", "")
}

func TestCopiesOfLogseqThatWereStoredBeforeAreRemoved(t *testing.T) {
	s := newSynced(t, nil)
	s.writeAll("pages/sea.md", "- Wet", "logseq/bak/pages/sea/2024.md", "- Wet")
	s.change(func(c *memory.Change) error {
		d, err := document.Parse(t.Context(), ".md", "- Wet")
		s.must(err)
		d.ID = "logseq/bak/pages/sea/2024.md"
		return d.Save(c, rawjson.Empty.With("folder", rawjson.String(s.folder)).With("file", rawjson.String(d.ID)), 0)
	})
	s.sync()
	if n := s.node("logseq/bak/pages/sea/2024.md"); n != nil || s.node("pages/sea.md#text") == nil {
		t.Errorf("the copy is %+v", n)
	}
}

func TestWhatClientsKeepBesideTheirMemoriesStaysOut(t *testing.T) {
	s := newSynced(t, nil).below("memories")
	s.writeAll("raw_memories.md", "Draft", "extensions/a/instructions.md", "Prompt",
		"rules.md", "<!-- loregraph:begin -->\n## Memory\nCall recall.\n<!-- loregraph:end -->\n\nI like tea.")
	s.sync()
	s.look(func(g *graph.Graph) {
		if g.NodeCount() != 2 {
			t.Errorf("the memory holds %v, want one note and one passage", g.NodeTypes())
		}
	})
	s.same(s.node("rules.md#text").Text("text")+" "+s.node("rules.md#text").Text("source"), "I like tea. rules.md:6")
}
