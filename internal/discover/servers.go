package discover

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"loregraph/internal/lists"
)

const officialPackage = "node_modules/@modelcontextprotocol/server-memory/dist"

// officialScript matches the official server's script, as a package or as a clone of its repository.
var officialScript = regexp.MustCompile(`(/server-memory|/src/memory)/dist/index\.js$`)

// officialServer finds the files of @modelcontextprotocol/server-memory. Their default place is beside its script, and a relative path starts there too.
func (s *search) officialServer() {
	var files []string
	names := append(s.variable("MEMORY_FILE_PATH"), "memory.jsonl", "memory.json")
	folders := s.officialFolders()
	for _, name := range names {
		if filepath.IsAbs(name) {
			files = append(files, name)
			continue
		}
		for _, folder := range folders {
			files = append(files, filepath.Join(folder, name))
		}
	}
	for _, path := range files {
		s.add(Item{Title: "Official memory server", Kind: Graph, Path: path, Format: "mcp-memory", folders: []string{path}}, []string{path})
	}
}

// officialFolders returns the folders that may hold a copy of the official server's script.
func (s *search) officialFolders() []string {
	m := s.machine
	roots := s.matches(s.place(m.Home, ".npm", "_npx"), "*")
	for _, cache := range s.paths("npm_config_cache", "NPM_CONFIG_CACHE") {
		roots = append(roots, s.matches(filepath.Join(cache, "_npx"), "*")...)
	}
	// npm installs a global package in lib, beside the bin that is on the PATH. nvm has a pair for each version of Node.
	prefixes := slices.Concat(s.paths("npm_config_prefix", "NPM_CONFIG_PREFIX"),
		lists.Map(filepath.SplitList(m.Getenv("PATH")), func(bin string) string { return filepath.Join(bin, "..") }),
		s.matches(filepath.Join(cmp.Or(m.Getenv("NVM_DIR"), filepath.Join(m.Home, ".nvm")), "versions", "node"), "*"))
	for _, prefix := range lists.Filter(prefixes, filepath.IsAbs) {
		roots = append(roots, filepath.Join(prefix, "lib"))
	}
	folders := lists.Map(roots, func(root string) string { return filepath.Join(root, officialPackage) })
	for _, server := range s.settings.Servers {
		for _, word := range append([]string{server.Command}, server.Args...) {
			path := s.expand(word)
			if filepath.Base(path) == "mcp-server-memory" { // the link that npm makes to the script
				path, _ = filepath.EvalSymlinks(path) // a broken link gives nothing
			}
			if filepath.IsAbs(path) && officialScript.MatchString(filepath.ToSlash(path)) {
				folders = append(folders, filepath.Dir(path))
			}
		}
	}
	return lists.Unique(folders)
}

// graphMemory finds the folders of bm-graph-memory.
func (s *search) graphMemory() {
	for _, folder := range append(s.paths("MEMORY_FOLDER"), s.place(s.machine.Home, ".bm")) {
		files := slices.Concat(s.matches(folder, "memory.jsonl"), s.matches(folder, "memory-*.jsonl"))
		s.add(Item{Title: "bm-graph-memory", Kind: Graph, Path: folder, Format: "mcp-memory", folders: []string{folder}}, files)
	}
}

func (s *search) basicMemory() {
	add := func(name, folder string) {
		s.addNotes(Item{Title: "basic-memory", Project: name, Path: folder, folders: []string{folder}})
	}
	homes := append(s.paths("BASIC_MEMORY_CONFIG_DIR"), s.place(s.machine.Home, ".basic-memory"))
	for _, settings := range append(s.paths("XDG_CONFIG_HOME"), filepath.Join(s.machine.Home, ".config")) {
		homes = append(homes, filepath.Join(settings, "basic-memory"))
	}
	hasSettings := false
	for _, home := range lists.Unique(homes) {
		path := filepath.Join(home, "config.json")
		text := s.readSettings(path)
		if text != "" && !gjson.Valid(text) {
			s.warnOfSettings(path)
			continue
		}
		hasSettings = hasSettings || text != ""
		for _, projects := range gjson.GetMany(text, "projects", "cloud_projects") {
			for name, project := range projects.ForEach {
				if folder := s.expand(basicMemoryFolder(project)); filepath.IsAbs(folder) {
					add(name.Str, folder)
				}
			}
		}
	}
	for _, folder := range s.paths("BASIC_MEMORY_HOME") {
		add("main", folder)
	}
	if !hasSettings { // the first versions wrote none
		add("main", s.place(s.machine.Home, "basic-memory"))
	}
}

// basicMemoryFolder reads an entry of config.json. Up to version 0.18 that is a path, and a cloud
// project's copy is listed apart. Later it is an object, whose path may be one in the cloud.
func basicMemoryFolder(project gjson.Result) string {
	path := project.Get("path").Str
	local := cmp.Or(project.Get("local_sync_path").Str, project.Get("cloud_sync_path").Str, project.Get("local_path").Str)
	if project.Get("mode").Str == "cloud" || !filepath.IsAbs(path) {
		path = cmp.Or(local, path)
	}
	return cmp.Or(project.Str, path)
}

// variable returns the values that the variables have here, and in the settings of any server.
func (s *search) variable(names ...string) (values []string) {
	for _, name := range names {
		values = append(values, s.machine.Getenv(name))
		for _, server := range s.settings.Servers {
			values = append(values, s.expand(server.Env[name]))
			for _, arg := range server.Args { // as in `env NAME=value npx …`
				if value, isSet := strings.CutPrefix(arg, name+"="); isSet {
					values = append(values, s.expand(value))
				}
			}
		}
	}
	return lists.Unique(lists.Filter(values, func(value string) bool { return value != "" }))
}

// paths is variable for folders. A relative one is left out, since the folder in which its server starts is not known.
func (s *search) paths(names ...string) []string {
	return lists.Filter(s.variable(names...), filepath.IsAbs)
}

// expand fills in what the clients fill in: ~, $NAME, ${NAME}, ${NAME:-default}, ${env:NAME} and ${userHome}.
func (s *search) expand(value string) string {
	if inHome, found := strings.CutPrefix(value, "~/"); found {
		value = "${userHome}/" + inHome
	}
	return os.Expand(value, func(reference string) string {
		if reference == "userHome" {
			return s.machine.Home
		}
		name, fallback, _ := strings.Cut(strings.TrimPrefix(reference, "env:"), ":-")
		return cmp.Or(s.machine.Getenv(name), fallback, "$"+reference)
	})
}
