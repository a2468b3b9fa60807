package main

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"loregraph/internal/caller"
	"loregraph/internal/fault"
	"loregraph/internal/install"
	"loregraph/internal/location"
	"loregraph/tools"
)

// clientEntry returns a command line that serves what this command's flags
// name, though a client starts it in another folder and environment.
func (a *app) clientEntry(sets []string) (e install.Entry, err error) {
	e.Command, err = install.Program()
	if err != nil {
		return e, err
	}
	if _, err := tools.Select(sets...); err != nil {
		return e, err
	}
	chosen, err := lastingMemory(a.memoryArgument())
	if err != nil {
		return e, err
	}
	if _, err := a.connect(); err != nil { // it checks --memories, and opens nothing
		return e, err
	}
	who, err := a.caller()
	if err != nil {
		return e, err
	}
	e.Args = []string{"mcp"}
	flag := func(name, value string) {
		if value != "" {
			e.Args = append(e.Args, "--"+name+"="+value)
		}
	}
	flag("memory", chosen)
	flag("tools", strings.Join(sets, ","))
	flag("memories", strings.Join(a.memories, ","))
	flag("client", a.client)
	if !caller.IsUnset(a.project) { // else the client's own folder decides
		flag("project", who.ProjectFolder)
	}
	for _, folder := range who.AllowedFolders {
		flag("allow", folder)
	}
	if a.readOnly {
		e.Args = append(e.Args, "--read-only")
	}
	if a.keepSecrets {
		e.Args = append(e.Args, "--keep-secrets")
	}

	e.Env = map[string]string{}
	if home := os.Getenv(install.HomeVariable); !caller.IsUnset(home) {
		e.Env[install.HomeVariable], err = location.Absolute(home)
	} else if data := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(data) {
		e.Env["XDG_DATA_HOME"] = data
	}
	return e, err
}

// onlyAboutExtras reports whether a flag such as --rules came without any flag that goes into the entry.
func onlyAboutExtras(cmd *cobra.Command) bool {
	entryFlags := []string{"memory", "tools", "memories", "client", "project", "allow", "read-only", "keep-secrets"}
	extras := []string{"rules", "hooks", "capture", "model"}
	return slices.ContainsFunc(extras, cmd.Flags().Changed) && !slices.ContainsFunc(entryFlags, cmd.Flags().Changed)
}

// lastingMemory checks a memory argument, and makes it absolute if it is a path.
func lastingMemory(arg string) (string, error) {
	if caller.IsUnset(arg) {
		return "", nil
	}
	if address, err := url.Parse(arg); err == nil && strings.Contains(arg, "://") {
		if _, has := address.User.Password(); has || address.Query().Has("password") {
			return "", fault.Invalid("the address holds a password, which would be written to the client's settings. Leave it out, and put it in ~/.pgpass")
		}
	}
	if _, err := location.Locate(arg); err != nil || !strings.ContainsAny(arg, `/\`) || strings.Contains(arg, "://") {
		return arg, err
	}
	return location.Absolute(arg)
}
