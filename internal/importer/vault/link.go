package vault

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"loregraph/internal/document"
	"loregraph/internal/graph"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

// attachmentTypes mark a link as one to an attachment even if the file is missing.
var attachmentTypes = strings.Fields(`.avif .bmp .gif .jpeg .jpg .png .svg .webp .flac .m4a .mp3 .ogg .wav
	.3gp .mkv .mov .mp4 .ogv .webm .pdf .canvas .base`)

// targets is a set of links' targets, as they were written.
type targets map[string]bool

func (t targets) sorted() []string { return slices.Sorted(maps.Keys(t)) }

// link resolves the links of every note, read or not: a new or renamed file can change where any of them leads.
func (v *vault) link(ctx context.Context, c *memory.Change) error {
	ids, named := map[string]string{}, newTitles()
	for _, n := range v.notes {
		ids[n.file] = n.id
		named.add(n.file, c.Node(n.id))
	}
	files := newResolver(slices.AppendSeq(slices.Clone(v.others), maps.Keys(ids)))
	allUnresolved, allAttachments := targets{}, targets{}
	for _, n := range v.notes {
		if err := ctx.Err(); err != nil {
			return err
		}
		node := *c.Node(n.id)
		if document.StoredHash(&node) != n.stamp.Hash {
			continue // its links are not known until it can be read
		}
		var edges []graph.Edge
		unresolved, attachments, attached := targets{}, targets{}, targets{}
		for target := range node.Properties.Get("attachments").Items() {
			attached[target.Text()] = true
		}
		for _, link := range n.stamp.Links {
			switch file := cmp.Or(files.resolve(link, n.file), named.resolve(link)); {
			case file == n.file:
			case ids[file] != "":
				edges = append(edges, graph.Edge{TargetID: ids[file], Properties: linkProperties(link)})
			case file != "" || attached[link.Target] || slices.Contains(attachmentTypes, strings.ToLower(path.Ext(link.Target))):
				attachments[link.Target], allAttachments[link.Target] = true, true
			default:
				unresolved[link.Target], allUnresolved[link.Target] = true, true
			}
		}
		if err := document.SetEdges(c, n.id, graph.LinksTo, edges); err != nil {
			return err
		}
		missing, other := listOf(unresolved), listOf(attachments)
		if node.Properties.Get("unresolved") == missing && node.Properties.Get("attachments") == other {
			continue
		}
		node.Properties = node.Properties.With("unresolved", missing).With("attachments", other)
		if _, err := c.SaveNode(node); err != nil {
			v.report.Skip(n.file, "its unresolved links and attachments could not be listed: %v", err)
		}
	}
	if len(allUnresolved) > 0 {
		v.report.Note("links to notes that do not exist are kept in the property unresolved (%d): %s", len(allUnresolved), some(allUnresolved.sorted()))
	}
	if len(allAttachments) > 0 {
		v.report.Note("links to other files are kept in the property attachments (%d): %s", len(allAttachments), some(allAttachments.sorted()))
	}
	return nil
}

func linkProperties(link document.Link) rawjson.Object {
	var embed rawjson.Value
	if link.Embed {
		embed = "true"
	}
	return rawjson.NewObject(
		rawjson.Member{Key: "heading", Value: document.Optional(link.Heading)},
		rawjson.Member{Key: "label", Value: document.Optional(link.Label)},
		rawjson.Member{Key: "embed", Value: embed},
		rawjson.Member{Key: "relation", Value: document.Optional(link.Relation)})
}

func listOf(t targets) rawjson.Value {
	if len(t) == 0 {
		return ""
	}
	var values []rawjson.Value
	for _, target := range t.sorted() {
		values = append(values, rawjson.String(target))
	}
	return rawjson.List(values...)
}
