package main

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"loregraph/internal/embed/meaning"
	"loregraph/internal/install"
	"loregraph/internal/location"
)

// adoptSettings gives this process the settings that an entry's server will have, so
// that both reach the same memory and the same folder of models. The shell's other
// settings, such as its way to the hub, stay unless the entry has its own.
func adoptSettings(variables map[string]string) error {
	var errs []error
	for _, name := range []string{install.HomeVariable, "XDG_DATA_HOME", "LOREGRAPH_MEMORY", meaning.SwitchVariable} {
		errs = append(errs, os.Unsetenv(name))
	}
	for name, value := range variables {
		if strings.HasPrefix(name, "LOREGRAPH_") || strings.HasPrefix(name, "XDG_") || strings.HasPrefix(name, "HF_") {
			errs = append(errs, os.Setenv(name, value))
		}
	}
	return errors.Join(errs...)
}

// entryServer is the memory and the rights that an entry gives its server.
type entryServer struct {
	memory, project, client, home string
	location                      location.Location
	readOnly                      bool
}

// serverOf reads an entry's arguments as its server will.
// It returns nil if only the client can tell the memory, as for a relative path in an entry made by hand.
func (a *app) serverOf(entry install.Entry) *entryServer {
	parsed := a.visit("")
	cmd, args, err := parsed.root().Find(entry.Args)
	if err != nil || cmd.ParseFlags(args) != nil || parsed.takeMemory(cmd, cmd.Flags().Args()) != nil {
		return nil
	}
	return parsed.server()
}

func (a *app) server() *entryServer {
	memory := a.memoryArgument()
	isPath := strings.ContainsAny(memory, `/\`) && !strings.Contains(memory, "://")
	isRelative := isPath && !filepath.IsAbs(memory) && !strings.HasPrefix(memory, "~")
	if isRelative || strings.Contains(memory+os.Getenv(install.HomeVariable), "${") {
		return nil
	}
	loc, err := location.Locate(memory)
	if err != nil {
		return nil
	}
	home, _ := location.Home() // a memory with a path needs none
	return &entryServer{memory: memory, project: a.project, client: a.client, home: home, location: loc, readOnly: a.readOnly}
}

// targetOf reads a hook's flags as the hook will. Like serverOf, it may return nil.
func (a *app) targetOf(hook install.Hook) *entryServer {
	parsed := a.visit("")
	cmd, _, err := parsed.root().Find([]string{"hook"})
	if err != nil || cmd.ParseFlags(hook.Flags) != nil {
		return nil
	}
	defer borrowSettings(hookVariables(cmd))()
	return parsed.server()
}

// borrowSettings gives this process the variables that pick an entry's memory, until restore is called.
func borrowSettings(variables map[string]string) (restore func()) {
	own := map[string]string{}
	for _, name := range []string{install.HomeVariable, "XDG_DATA_HOME", "LOREGRAPH_MEMORY"} {
		own[name] = os.Getenv(name)
		_ = os.Setenv(name, variables[name]) // an empty one counts as not set
	}
	return func() { setVariables(own) }
}
