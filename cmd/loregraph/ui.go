package main

import (
	"crypto/rand"

	"github.com/cli/browser"
	"github.com/spf13/cobra"

	"loregraph/internal/fault"
	"loregraph/internal/httpserver"
)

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
				browser.Stdout, browser.Stderr = nil, nil // the browser's own chatter would mix with the link
				go func() {
					if err := browser.OpenURL(link); err != nil {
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
