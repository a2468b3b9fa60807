package install

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"loregraph/internal/fault"
	"loregraph/internal/hooks"
	"loregraph/internal/lists"
)

// hookFile is a client's file of hooks.
type hookFile struct {
	*file
	client Client
}

// placedHook is one of Loregraph's hooks in a file.
type placedHook struct {
	Hook
	name, command string
	// label is what the client calls it.
	label string
	// path is like hooks.Stop.0, or hooks.Stop.0.hooks.1 in a group.
	path []string
}

func (h placedHook) event() string { return h.path[1] }

// readHooks goes on with the text of the settings, which may be nil, if the hooks are in the same file.
func (c Client) readHooks(settings *file) (f hookFile, err error) {
	f = hookFile{settings, c}
	if settings == nil || settings.path != c.Hooks {
		f.file, err = readFile(c.Hooks)
		if err != nil {
			return f, err
		}
	}
	if err := f.check(); err != nil {
		return f, fault.Invalid("%s can't be read as hooks of %s: %v. Mend it and try again; nothing was changed", f.path, c.Title, err)
	}
	return f, nil
}

// check accepts a text to which hooks can be added.
func (f hookFile) check() error {
	if _, err := (jsonFormat{}).decode(f.text, []string{"hooks"}); err != nil {
		return err
	}
	for _, event := range hooks.Events(f.client.Name) {
		same := lists.Filter(membersOf(f.at("hooks")), named(event.Name))
		switch {
		case len(same) > 1:
			return problemAt(f.text, same[1].start, "%q stands twice, and one hides the other", event.Name)
		case len(same) == 1 && same[0].value.Value.Kind() != '[' && same[0].value.Value.Kind() != 'n':
			return problemAt(f.text, same[0].start, "hooks.%s must be a list in square brackets", event.Name)
		}
	}
	return nil
}

// at returns the value at a path. Its Value is nil if there is none.
func (f hookFile) at(path ...string) hujson.Value {
	root, _, _ := parseJSON(f.text)
	return valueAt(root, path...)
}

func valueAt(from hujson.Value, path ...string) hujson.Value {
	value, left := descend(from, path)
	if len(left) > 0 {
		return hujson.Value{}
	}
	return value
}

func stringAt(from hujson.Value, key string) string {
	literal, _ := valueAt(from, key).Value.(hujson.Literal)
	return literal.String()
}

// ours returns Loregraph's hooks, in the order of the file.
func (f hookFile) ours() (found []placedHook) {
	look := func(hook hujson.Value, path ...string) {
		command := stringAt(hook, "command")
		if h, name, ours := f.client.parseHook(command); ours {
			found = append(found, placedHook{h, name, command, cmp.Or(stringAt(hook, "name"), command), path})
		}
	}
	for _, event := range membersOf(f.at("hooks")) {
		for _, item := range membersOf(event.value) {
			if !f.client.hookForm.grouped {
				look(item.value, "hooks", event.key, item.key)
				continue
			}
			for _, hook := range membersOf(valueAt(item.value, "hooks")) {
				look(hook.value, "hooks", event.key, item.key, "hooks", hook.key)
			}
		}
	}
	return found
}

// of returns the hooks of the entry of that name.
func (f hookFile) of(name string) []placedHook {
	return lists.Filter(f.ours(), func(h placedHook) bool { return h.name == name })
}

// missingEvents returns those for which the named entry needs a hook, and has none.
func (f hookFile) missingEvents(name string) []hooks.Event {
	placed := f.of(name)
	return lists.Filter(hooks.Events(f.client.Name), func(event hooks.Event) bool {
		return !slices.ContainsFunc(placed, func(h placedHook) bool { return h.event() == event.Name })
	})
}

// put gives the named entry its hooks, or with nil none. A hook that is there keeps its
// place and what the user has added to it, since Codex ties its approval to both.
func (f hookFile) put(name string, wanted *Hook) {
	if wanted == nil {
		for _, h := range slices.Backward(f.of(name)) { // backwards, so that the indexes in the paths stay right
			f.remove(h.path)
		}
		return
	}
	command := f.client.hookCommand(name, *wanted)
	for _, h := range f.of(name) {
		if h.command != command {
			f.set(append(h.path, "command"), quote(command))
		}
	}
	for _, event := range f.missingEvents(name) {
		if f.client.hookForm.versioned && f.at("version").Value == nil {
			f.set([]string{"version"}, "1")
		}
		path := f.extend([]string{"hooks", event.Name})
		if event.Matcher != "" {
			f.set(append(path, "matcher"), quote(event.Matcher))
		}
		if f.client.hookForm.grouped {
			path = f.extend(append(path, "hooks"))
		}
		f.text = jsonFormat{}.add(f.text, path, f.client.hookFields(name, command))
	}
}

func (f hookFile) set(path []string, literal string) {
	f.text = jsonFormat{}.set(f.text, path, literal)
}

// extend adds an empty object to the end of a list, and returns its path.
func (f hookFile) extend(list []string) []string {
	length := len(membersOf(f.at(list...)))
	if _, isList := f.at(list...).Value.(*hujson.Array); !isList {
		f.set(list, "[]")
	}
	path := slices.Concat(list, []string{strconv.Itoa(length)})
	f.set(path, "{}")
	return path
}

// remove takes a hook out, and then each group, list or object around it that has
// become empty. One that holds a comment stays.
func (f hookFile) remove(path []string) {
	for len(path) > 0 {
		f.text = jsonFormat{}.remove(f.text, path)
		path = path[:len(path)-1]
		if len(membersOf(f.at(path...))) > 0 {
			return
		}
		if len(path) > 1 && path[len(path)-1] == "hooks" { // a group goes with its last hook
			path = path[:len(path)-1]
		}
		if inside := (hujson.Value{Value: f.at(path...).Value}); extensionsOf(inside)&comments != 0 {
			return
		}
	}
}

// without returns the text with no hooks of the named entry.
func (f hookFile) without(name string) string {
	other := hookFile{&file{text: f.text}, f.client}
	other.put(name, nil)
	return other.text
}

// holdsNothing reports whether the text of a file of hooks says no more than no file does.
func (c Client) holdsNothing(text string) bool {
	packed := strings.Join(strings.Fields(text), "")
	return packed == "" || packed == "{}" || (c.hookForm.versioned && packed == `{"version":1}`)
}

// verify reads the edited text back: the hooks must be as wanted, and the others' as they were.
func (f hookFile) verify(name string, wanted *Hook, others string) error {
	if f.check() == nil && (wanted == nil || len(f.missingEvents(name)) == 0) &&
		reflect.DeepEqual(substance(others), substance(f.without(name))) {
		return nil
	}
	return fault.Invalid("%s can't be edited safely, so nothing was changed. Edit its hooks by hand; install with the same options and --print shows them", f.path)
}

// substance decodes a file of hooks, but for what adding and removing hooks may rightly change.
func substance(text string) table {
	settings, _ := jsonFormat{}.decode(text, nil)
	events, _ := settings["hooks"].(table)
	delete(settings, "hooks")
	delete(settings, "version")
	for event, value := range events {
		if list, _ := value.([]any); len(list) > 0 {
			settings["hooks."+event] = list
		}
	}
	return settings
}
