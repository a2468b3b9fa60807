package install

import (
	"maps"
	"path/filepath"
	"slices"
)

// Survey is what the clients' settings say about where other memories may be.
type Survey struct {
	// Servers are all that the clients start, Loregraph or not. Their arguments and variables may be secret.
	Servers []Entry
	// ClaudeProjects are the folders in which Claude Code has been used.
	ClaudeProjects []string
	// ClaudeMemory is the folder that the user has chosen for Claude Code's memory, as it is written.
	ClaudeMemory string
	// Files are the settings that were read. Unreadable ones come with no cause, since a parser's error may quote a secret.
	Files, Unreadable []string
}

// Survey reads the settings that the clients keep for all projects, and no other file.
func (m Machine) Survey() Survey {
	var s Survey
	for _, client := range m.clients([]string{""}) {
		for _, c := range client.withEachConfig() {
			settings := s.read(c.Config, c.format)
			s.addServers(settings[c.section])
			if c.Name != "claude-code" {
				continue
			}
			// `claude mcp add` puts a server under the project, unless it is told otherwise.
			projects, _ := settings["projects"].(table)
			s.ClaudeProjects = slices.Sorted(maps.Keys(projects))
			for _, folder := range s.ClaudeProjects {
				project, _ := projects[folder].(table)
				s.addServers(project[c.section])
			}
		}
	}
	s.ClaudeMemory, _ = s.read(filepath.Join(m.ClaudeFolder(), "settings.json"), jsonFormat{})["autoMemoryDirectory"].(string)
	return s
}

// read returns nil for a file that is missing or unreadable.
func (s *Survey) read(path string, form format) table {
	var settings table
	f, err := readFile(path)
	if err == nil && f.exists {
		settings, err = form.decode(f.text, nil)
	}
	if err != nil {
		s.Unreadable = append(s.Unreadable, path)
	} else if f.exists {
		s.Files = append(s.Files, path)
	}
	return settings
}

func (s *Survey) addServers(section any) {
	servers, _ := section.(table)
	for _, name := range slices.Sorted(maps.Keys(servers)) {
		s.Servers = append(s.Servers, entryOf(servers[name]))
	}
}
