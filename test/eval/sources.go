package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"loregraph/internal/disk"
	"loregraph/internal/lists"
	"loregraph/test/internal/harness"
)

// source is the file of a set, or the folder of a group of sets.
type source struct{ group, path string }

func (s source) name() string { return strings.TrimSuffix(filepath.Base(s.path), ".json") }

// beamAsChats is the group whose turns are imported as chats.
const beamAsChats = "beam-chats"

// groups lists the known folders of sets. data holds those that are not part of the project.
func groups(data string) []source {
	own := filepath.Join(harness.Root(), "test", "eval", "testdata")
	return []source{
		{"everyday", filepath.Join(own, "everyday")},
		{"chat", filepath.Join(own, "chat")},
		{"beam", filepath.Join(data, "assistant")},
		{beamAsChats, filepath.Join(data, "assistant")},
		{"locomo", filepath.Join(data, "recall")},
	}
}

// files returns the sets in a group's folder, and none if that is missing.
func (s source) files() (files []source) {
	entries, _ := os.ReadDir(s.path)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".json" {
			files = append(files, source{s.group, filepath.Join(s.path, entry.Name())})
		}
	}
	return files
}

// chooseSets reads the sets that the choices name. With no choice it reads all that are there.
func chooseSets(data string, choices []string) (sets []*set, err error) {
	var known, chosen []source
	for _, group := range groups(data) {
		files := group.files()
		if len(files) == 0 && len(choices) == 0 {
			log.Printf("%s is left out, as %s has no sets", group.group, group.path)
		}
		known = append(known, files...)
	}
	if len(choices) == 0 {
		chosen = known
	}
	for _, choice := range choices {
		files := sourcesOf(choice, known)
		if len(files) == 0 {
			names := slices.Concat(lists.Map(known, func(s source) string { return s.group }), lists.Map(known, source.name))
			return nil, fmt.Errorf("%q names no set. Give a path, or one of %s", choice, strings.Join(lists.Unique(names), ", "))
		}
		chosen = append(chosen, files...)
	}
	for _, from := range lists.Unique(chosen) {
		s, err := readSet(from)
		if err != nil {
			return nil, err
		}
		sets = append(sets, s)
	}
	return sets, nil
}

// sourcesOf takes a choice as a name if it can, and else as a path. The group of a path is named after its folder.
func sourcesOf(choice string, known []source) []source {
	named := lists.Filter(known, func(s source) bool { return choice == s.group || choice == s.name() })
	path, err := filepath.Abs(choice) // so that a set which is chosen twice counts once
	switch {
	case len(named) > 0 || err != nil:
		return named
	case filepath.Ext(path) == ".json" && disk.Exists(path):
		return []source{{filepath.Base(filepath.Dir(path)), path}}
	}
	return source{filepath.Base(path), path}.files()
}
