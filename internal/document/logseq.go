package document

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"loregraph/internal/rawjson"
)

var (
	// hiddenProperty matches the properties that Logseq sets on a block and does not show.
	// Where people use the same name, as in "id:: 7", the value tells them apart.
	hiddenProperty = lazyPattern(`^(?:id:: [0-9a-f]{8}-[0-9a-f-]{27}|collapsed:: (?:true|false)` +
		`|(?:(?:created|updated|last[-_]modified)[-_]at|todo|doing|now|later|done):: \d{13}` +
		`|(?:ls-type|hl-[a-z]+|query-(?:table|properties|sort-by|sort-desc)|logseq\.[a-z.-]+` +
		`|card-(?:last-[a-z]+|repeats|ease-factor|next-schedule))::.*)$`)
	// blockStyle matches those that count only in a list item, since notes of Obsidian use such names too.
	blockStyle = lazyPattern(`^(?:[ \t]+|[ \t]*- )(?:heading:: (?:true|false|\d)|background[-_]color::.*)$`)
	logbook    = lazyPattern(`^[ \t]*:LOGBOOK:[ \t]*\n(?:[ \t]*(?:CLOCK:|[*-] State ).*\n)*[ \t]*:END:[ \t]*\n?`)
)

// blockRecords finds the hidden properties and the logbooks of Logseq's blocks, outside code.
func blockRecords(text string) (cuts []cut) {
	fence := "" // that of the code which is open
	for at := 0; at < len(text); {
		line, _, _ := strings.Cut(text[at:], "\n")
		end := min(at+len(line)+1, len(text))
		content, hasBullet := strings.CutPrefix(strings.TrimSpace(line), "- ")
		switch {
		case fence != "":
			if strings.HasPrefix(content, fence) {
				fence = ""
			}
		case strings.HasPrefix(content, "~~~"), strings.HasPrefix(content, "```") && strings.Count(content, "```") == 1:
			fence = content[:3]
		case content == ":LOGBOOK:":
			if size := len(logbook().FindString(text[at:])); size > 0 {
				end = at + size
				cuts = append(cuts, cut{start: at, end: end})
			}
		case !strings.Contains(content, "::"):
		case !hiddenProperty().MatchString(content) && !blockStyle().MatchString(line):
		case hasBullet: // the bullet stays, for the blocks below it
			cuts = append(cuts, cut{start: at + strings.Index(line, "- ") + 1, end: at + len(line)})
		default:
			cuts = append(cuts, cut{start: at, end: end})
		}
		at = end
	}
	return cuts
}

var (
	pageProperty = lazyPattern(`^(- |  )?([\pL_][\pL\pM\pN_.?-]*)::(?:[ \t]+(.*))?(?:\n|\z)`)
	// pageName matches one name in "[[Ruiz, Ana]], #team, two words".
	pageName = lazyPattern(`#?\[\[(.+?)\]\]|#([^\s,，]+)|([^\s,，][^,，\[]*)`)
)

// pageProperties reads the lines of "key:: value" that start a page of Logseq, and returns the text after them.
// linking holds the values in which links and tags count.
func pageProperties(text string) (properties rawjson.Object, linking []string, body string) {
	var members []rawjson.Member
	seen := map[string]bool{}
	body = strings.TrimLeft(text, "\n")
	inBullet := strings.HasPrefix(body, "- ")
	for {
		match := pageProperty().FindStringSubmatch(body)
		// A second bullet is another block. A key that comes again stays text, so that both values are kept.
		if match == nil || len(seen) > 0 && match[1] == "- " || seen[strings.ToLower(match[2])] {
			break
		}
		key, value := strings.ToLower(match[2]), strings.TrimSpace(match[3])
		seen[key] = true
		body = body[len(match[0]):]
		if len(seen) > maxKeys || len(text)-len(body) > maxFrontMatter {
			return rawjson.Empty, nil, text
		}
		switch {
		case value == "":
		case key == "title":
			members = append(members, rawjson.Member{Key: key, Value: rawjson.String(value)})
		case key == "alias" || key == "aliases":
			members = append(members, rawjson.Member{Key: key, Value: pageNames(value)})
		case key == "tags":
			members = append(members, rawjson.Member{Key: key, Value: pageNames(value)})
			linking = append(linking, value)
		default:
			members = append(members, rawjson.Member{Key: key, Value: scalar(&yaml.Node{Kind: yaml.ScalarNode, Value: value})})
			linking = append(linking, value)
		}
	}
	// A list that starts with "- author:: Ana" is more likely the note's text.
	if len(members) == 0 || inBullet && !seen["title"] && !seen["alias"] && !seen["tags"] {
		return rawjson.Empty, nil, text
	}
	return object(members), linking, body
}

func pageNames(value string) rawjson.Value {
	var names []rawjson.Value
	for _, match := range pageName().FindAllStringSubmatch(value, -1) {
		names = append(names, rawjson.String(strings.TrimSpace(strings.Join(match[1:], ""))))
	}
	return rawjson.List(names...)
}

// isEmptyBullets reports whether a passage is only what Logseq leaves in a page that has no text.
func isEmptyBullets(p Passage) bool {
	return strings.Trim(p.Text, "-"+whiteSpace) == "" && !strings.Contains(p.Text, "--")
}

// ReadAsPage applies the rules of Logseq to a note that is known to be one of its pages:
// a tag is also a link, and a heading is no title. name is the title unless the note sets one.
func (d *Document) ReadAsPage(name string) {
	// A heading that was left out of the passages, for being the title, must stay the title.
	isInText := slices.ContainsFunc(d.Passages, func(p Passage) bool { return p.Heading == d.Title })
	if d.Title == "" || d.titleIsHeading && isInText {
		d.Title = name
	}
	for _, tag := range slices.Compact(slices.Sorted(slices.Values(d.Labels))) {
		d.Links = append(d.Links, Link{Target: tag, Tag: true})
	}
}
