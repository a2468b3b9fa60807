package exporter

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"loregraph/internal/disk"
	"loregraph/internal/edit"
	"loregraph/internal/graph"
	"loregraph/internal/rawjson"
)

// vault writes a note for each node, in a folder for each type. Facts,
// passages and messages appear in the notes of what they belong to.
type vault struct {
	graph.View
	notes map[string]string // node id → note name, unique in the whole vault
}

func writeVault(ctx context.Context, out *folder, s source) error {
	v := vault{s.now, map[string]string{}}
	nodes := slices.DeleteFunc(s.Graph.SortedNodes(), v.isPart)
	noteNames, folderNames, folders := namer{}, namer{}, map[string]string{}
	for _, n := range nodes {
		v.notes[n.ID] = noteNames.name(v.fileTitle(n))
		if folders[n.Type] == "" {
			folders[n.Type] = folderNames.name(strings.TrimLeft(n.Type, "_"))
		}
	}
	for _, n := range nodes {
		text, err := v.note(n)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if err := out.write(folders[n.Type]+"/"+v.notes[n.ID]+".md", disk.Text(text)); err != nil {
			return err
		}
	}
	return nil
}

// embeds reports whether an edge puts a statement into another node's note.
func (v vault) embeds(e *graph.Edge) bool {
	owner := v.Node(e.TargetID)
	return (e.Type == graph.About || e.Type == graph.PassageOf) && v.Node(e.SourceID).IsStatement() && owner != nil && !owner.IsStatement()
}

// isPart reports whether the node appears in another's note, and so gets none of its own.
func (v vault) isPart(n *graph.Node) bool {
	out, _ := v.Links(n.ID)
	return v.ChatOf(n) != nil || slices.ContainsFunc(out, func(l graph.Link) bool { return v.embeds(l.Edge) })
}

func (v vault) title(n *graph.Node) string {
	if n.IsStatement() {
		return cmp.Or(n.Text("text"), n.ID)
	}
	return cmp.Or(n.Name(), n.ID)
}

func (v vault) note(n *graph.Node) (string, error) {
	matter, err := frontMatter(n, v.notes[n.ID])
	if err != nil {
		return "", err
	}
	var passages, facts, inactive, relations []string
	heading := "\n# " + escape(v.title(n)) + "\n"
	out, in := v.Links(n.ID)
	for _, l := range in {
		switch part := v.At(l.Other); {
		case !v.embeds(l.Edge):
		case part.Type == graph.Passage:
			if part.Text("heading") == v.title(n) && !strings.HasPrefix(part.Text("text"), "##") {
				heading = "" // the text has it already
			}
			passages = append(passages, "\n"+strings.TrimSpace(part.Text("text"))+"\n")
		case v.Shows(part):
			facts = append(facts, bullet(escape(part.Text("text")), graph.WithoutHidden(part.Properties).Without("text"), part.Validity))
		default:
			inactive = append(inactive, bullet(escape(part.Text("text")), graph.WithoutHidden(part.Properties).Without("text"), part.Validity))
		}
	}
	for _, l := range out {
		relations = append(relations, bullet(escape(strings.TrimLeft(l.Edge.Type, "_"))+" "+v.link(l.Edge.TargetID), l.Edge.Properties, l.Edge.Validity))
	}
	return "---\n" + matter + "---\n" + heading + strings.Join(passages, "") + v.conversation(n) +
		section("Facts", facts) + section("Relations", relations) + section("Facts that do not hold now", inactive), nil
}

// link leads to the chat for a message, and gives plain text for any other end that has no note.
func (v vault) link(id string) string {
	if name := v.notes[id]; name != "" {
		return "[[" + name + "]]"
	}
	if n := v.Node(id); n != nil {
		if chat := v.ChatOf(n); chat != nil && v.notes[chat.ID] != "" {
			return "[[" + v.notes[chat.ID] + "]]"
		}
		return escape(v.title(n))
	}
	return escape(id)
}

func section(heading string, bullets []string) string {
	if len(bullets) == 0 {
		return ""
	}
	return "\n## " + heading + "\n\n" + strings.Join(bullets, "")
}

func bullet(text string, properties rawjson.Object, validity graph.Validity) string {
	var details []string
	for key, value := range edit.WithoutBookkeeping(properties).All() {
		details = append(details, escape(key+": "+value.Text()))
	}
	if validity.ValidFrom != 0 {
		details = append(details, "from "+validity.ValidFrom.Seconds().String())
	}
	if validity.ValidTo != 0 {
		details = append(details, "until "+validity.ValidTo.Seconds().String())
	}
	if len(details) == 0 {
		return "- " + text + "\n"
	}
	return fmt.Sprintf("- %s (%s)\n", text, strings.Join(details, "; "))
}

var markup = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "<", `\<`, "#", `\#`, "`", "\\`", "*", `\*`, "%%", `\%\%`, "\x00", "\uFFFD")

// escape keeps stored text on one line, and from becoming a link, a tag, HTML or a comment.
func escape(text string) string { return markup.Replace(strings.Join(strings.Fields(text), " ")) }
