package vault

import (
	"context"
	"path"
	"slices"
	"strings"

	"loregraph/internal/document"
	"loregraph/internal/graph"
	"loregraph/internal/lists"
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
)

// attachmentTypes mark a link as one to an attachment even if the file is missing.
var attachmentTypes = strings.Fields(`.avif .bmp .gif .jpeg .jpg .png .svg .webp .flac .m4a .mp3 .ogg .wav
	.3gp .mkv .mov .mp4 .ogv .webm .pdf .canvas .base`)

// link resolves the links of every note, read or not: a new or renamed file can change where any of them leads.
func (v *vault) link(ctx context.Context, c *memory.Change) error {
	ids := map[string]string{} // by file
	for _, n := range v.notes {
		ids[n.file] = n.id
	}
	files := v.newResolver(c)
	var allUnresolved, allAttachments []string
	for _, n := range v.notes {
		if err := ctx.Err(); err != nil {
			return err
		}
		node := *c.Node(n.id)
		if !n.stamp.describes(&node) {
			continue // its links are not known until it can be read
		}
		wasAttachment := map[string]bool{}
		for target := range node.Properties.Get("attachments").Items() {
			wasAttachment[target.Text()] = true
		}
		var edges []graph.Edge
		var unresolved, attachments []string
		for _, link := range n.stamp.Links {
			switch file := files.resolve(link, n.file); {
			case file == n.file, file == "" && link.Tag:
			case ids[file] != "":
				edges = append(edges, graph.Edge{TargetID: ids[file], Properties: linkProperties(link)})
				if isAttachment(file) {
					attachments = append(attachments, link.Target)
				}
			case file != "" || wasAttachment[link.Target] || slices.Contains(attachmentTypes, strings.ToLower(path.Ext(link.Target))):
				attachments = append(attachments, link.Target)
			default:
				unresolved = append(unresolved, link.Target)
			}
		}
		for _, r := range n.stamp.Relations {
			if file := files.resolve(document.Link{Target: r.Target}, n.file); file != n.file && ids[file] != "" {
				n.relations = append(n.relations, relation{r, ids[file]})
			}
		}
		if len(n.stamp.Relations) > 0 || n.doc != nil {
			if err := v.saveRelations(c, n); err != nil {
				return err
			}
		}
		if err := document.SetEdges(c, n.id, graph.LinksTo, edges); err != nil {
			return err
		}
		allUnresolved = append(allUnresolved, unresolved...)
		allAttachments = append(allAttachments, attachments...)
		missing, other := jsonList(unresolved), jsonList(attachments)
		if node.Properties.Get("unresolved") == missing && node.Properties.Get("attachments") == other {
			continue
		}
		node.Properties = node.Properties.With("unresolved", missing).With("attachments", other)
		if _, err := c.SaveNode(node); err != nil {
			v.report.Skip(n.file, "its unresolved links and attachments could not be listed: %v", err)
		}
	}
	v.declareTypes(c)
	v.noteList("relations that do not fit the strict schema are kept as plain links", sortedSet(v.unfit))
	v.noteList("links to notes that do not exist are kept in the property unresolved", sortedSet(allUnresolved))
	v.noteList("links to other files are kept in the property attachments", sortedSet(allAttachments))
	return nil
}

func linkProperties(link document.Link) rawjson.Object {
	properties := rawjson.Empty.With("heading", document.Optional(link.Heading)).With("label", document.Optional(link.Label))
	if link.Embed {
		properties = properties.With("embed", "true")
	}
	return properties.With("relation", document.Optional(link.Relation))
}

func sortedSet(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

// jsonList returns each target once, in order. With no targets the value is absent.
func jsonList(targets []string) rawjson.Value {
	if len(targets) == 0 {
		return ""
	}
	return rawjson.List(lists.Map(sortedSet(targets), rawjson.String)...)
}
