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

// links is where the links of one note lead.
type links struct {
	edges      []graph.Edge
	relations  []relation
	unresolved []string
	// attachments are the targets that are no Markdown notes. unread are those of them that got no edge.
	attachments, unread []string
	deleted             map[string]bool // by id: the notes to which somebody has deleted an edge
}

// link resolves the links of every note, read or not: a new or renamed file can change where any of them leads.
func (v *vault) link(ctx context.Context, c *memory.Change) error {
	notes := map[string]*note{} // by file
	for _, n := range v.notes {
		notes[n.file] = n
	}
	files := v.newResolver(c)
	var unresolved, unread []string
	for _, n := range v.notes {
		if err := ctx.Err(); err != nil {
			return err
		}
		if !n.stamp.describes(c.Node(n.id)) {
			continue // its links are not known until it can be read
		}
		found := v.linksOf(c, n, files, notes)
		if err := v.saveLinks(c, n, found); err != nil {
			return err
		}
		if !n.leftAlone {
			unresolved, unread = append(unresolved, found.unresolved...), append(unread, found.unread...)
		}
	}
	v.declareTypes(c)
	v.noteList("relations that do not fit the strict schema are kept as plain links", lists.SortedSet(v.refusedTypes))
	v.noteList("links to notes that do not exist are kept in the property unresolved", lists.SortedSet(unresolved))
	v.noteList("links to other files are kept in the property attachments", lists.SortedSet(unread))
	return nil
}

func (v *vault) linksOf(c *memory.Change, n *note, files resolver, notes map[string]*note) links {
	found := links{deleted: map[string]bool{}}
	wasAttachment := map[string]bool{}
	for target := range c.Node(n.id).Properties.Get("attachments").Items() {
		wasAttachment[target.Text()] = true
	}
	isDeleted := v.deletedLinks(c, n)
	for _, link := range n.stamp.Links {
		file := files.resolve(link, n.file)
		switch target := notes[file]; {
		case target == n, file == "" && link.Tag:
		case target != nil:
			if isDeleted(link, target) {
				found.deleted[target.id] = true
			} else {
				found.edges = append(found.edges, graph.Edge{TargetID: target.id, Properties: linkProperties(link)})
			}
			if isPDFOrWord(file) {
				found.attachments = append(found.attachments, link.Target)
			}
		case file != "" || wasAttachment[link.Target] || slices.Contains(attachmentTypes, strings.ToLower(path.Ext(link.Target))):
			found.attachments, found.unread = append(found.attachments, link.Target), append(found.unread, link.Target)
		default:
			found.unresolved = append(found.unresolved, link.Target)
		}
	}
	for _, r := range n.stamp.Relations {
		if target := notes[files.resolve(document.Link{Target: r.Target}, n.file)]; target != nil && target != n {
			found.relations = append(found.relations, relation{r, target.id})
		}
	}
	return found
}

func (v *vault) saveLinks(c *memory.Change, n *note, found links) error {
	if len(n.stamp.Relations) > 0 || n.doc != nil {
		if err := v.saveRelations(c, n, found); err != nil {
			return err
		}
	}
	if err := document.SetEdges(c, n.id, graph.LinksTo, found.edges); err != nil {
		return err
	}
	node := *c.Node(n.id)
	missing, other := jsonList(found.unresolved), jsonList(found.attachments)
	if node.Properties.Get("unresolved") == missing && node.Properties.Get("attachments") == other {
		return nil
	}
	node.Properties = node.Properties.With("unresolved", missing).With("attachments", other)
	if _, err := c.SaveNode(node); err != nil {
		v.report.Skip(n.file, "its unresolved links and attachments could not be listed: %v", err)
	}
	return nil
}

func linkProperties(link document.Link) rawjson.Object {
	properties := rawjson.Empty.With("heading", document.Optional(link.Heading)).With("label", document.Optional(link.Label))
	if link.Embed {
		properties = properties.With("embed", "true")
	}
	return properties.With("relation", document.Optional(link.Relation))
}

// jsonList returns each target once, in order. With no targets the value is absent.
func jsonList(targets []string) rawjson.Value {
	if len(targets) == 0 {
		return ""
	}
	return rawjson.List(lists.Map(lists.SortedSet(targets), rawjson.String)...)
}
