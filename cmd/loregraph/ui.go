package main

import (
	"time"

	"github.com/spf13/cobra"

	"loregraph/internal/httpserver"
	"loregraph/internal/owner"
)

func uiCommand(a *app) *cobra.Command {
	var noOpen bool
	cmd := &cobra.Command{
		Use: "ui [MEMORY]", Short: "Look at a memory, and correct it, in your browser", GroupID: useGroup,
		Example: "  loregraph ui work", Args: takes(0, 1), ValidArgsFunction: completeMemory,
		RunE: func(cmd *cobra.Command, args []string) error {
			page, err := a.openOwnPage(cmd, args)
			if err != nil {
				return err
			}
			link, _ := page.Link(!noOpen)
			err = a.reportAddress(cmd, link, "", func(p *printer) {
				p.line("%s", link)
				if page.Server == nil {
					p.line("This link opens %s, and works once. The page was already running, in process %d.", a.hub.Location().Name, page.PID)
				} else {
					p.line("This link opens %s, and works once. Press Ctrl+C to stop.", a.hub.Location().Name)
				}
			})
			if err != nil {
				return err
			}
			if page.Server == nil {
				if !noOpen {
					showLink(cmd, link)
				}
				return nil
			}
			if !noOpen {
				go showLink(cmd, link)
			}
			a.warm(cmd.Context())
			return page.Serve(cmd.Context())
		},
	}
	cmd.Flags().BoolVar(&noOpen, "no-open", false, "only print the link")
	return cmd
}

// openOwnPage offers all the person's memories. That is safe because it takes no token, but only its links.
func (a *app) openOwnPage(cmd *cobra.Command, args []string) (*httpserver.OwnPage, error) {
	o := httpDefaults()
	o.OpenedBy = httpserver.OpenedByCommand
	if err := a.takeMemory(cmd, args); err != nil {
		return nil, err
	}
	a.memories = []string{owner.AnyMemory}
	if err := a.prepareHTTP(&o, true); err != nil {
		return nil, err
	}
	if err := a.needMemory(cmd, args); err != nil {
		return nil, err
	}
	return httpserver.OpenOwnPage(a.hub, o)
}

func showLink(cmd *cobra.Command, link string) {
	select {
	case err := <-openBrowser(link):
		if err != nil {
			cmd.PrintErrf("The browser did not open (%v). Open the link yourself.\n", err)
		}
	case <-time.After(browserPatience):
	}
}
