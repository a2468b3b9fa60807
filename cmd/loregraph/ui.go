package main

import (
	"crypto/rand"
	"os/exec"
	"runtime"

	"github.com/spf13/cobra"

	"loregraph/internal/fault"
	"loregraph/internal/httpserver"
)

func init() { commands = append(commands, uiCommand) }

func uiCommand(a *app) *cobra.Command {
	var noOpen bool
	cmd := &cobra.Command{
		Use: "ui [MEMORY]", Short: "Look at a memory, and correct it, in your browser", GroupID: useGroup,
		Example: "  loregraph ui work", Args: takes(0, 1), ValidArgsFunction: completeMemory,
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := a.listenForPage(cmd, args)
			if err != nil {
				return err
			}
			link := s.SignInLink(!noOpen)
			if !noOpen {
				go func() {
					if err := browser(link).Run(); err != nil {
						cmd.PrintErrf("The browser did not open (%v). Open the link yourself.\n", err)
					}
				}()
			}
			return a.serveHTTP(cmd, s, link, func(p *printer) {
				p.line("%s", link)
				p.line("This link opens %s, and works once. Press Ctrl+C to stop.", a.hub.Location().Name)
			})
		},
	}
	cmd.Flags().BoolVar(&noOpen, "no-open", false, "only print the link")
	return cmd
}

func (a *app) listenForPage(cmd *cobra.Command, args []string) (*httpserver.Server, error) {
	o := httpDefaults()
	if err := a.prepareHTTP(cmd, args, &o, true); err != nil {
		return nil, err
	}
	if err := a.needMemory(cmd, args); err != nil {
		return nil, err
	}
	if o.Token == "" { // so that the link is the only way in, even for this machine's other users
		o.Token = rand.Text()
	}
	s, err := httpserver.Listen(a.hub, o)
	if fault.Is(err, fault.Conflict) {
		o.Listen = "127.0.0.1:0"
		return httpserver.Listen(a.hub, o)
	}
	return s, err
}

func browser(url string) *exec.Cmd {
	switch runtime.GOOS {
	case "darwin":
		return exec.Command("open", url)
	case "windows":
		return exec.Command("rundll32", "url.dll,FileProtocolHandler", url)
	default:
		return exec.Command("xdg-open", url)
	}
}
