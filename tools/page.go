package tools

import (
	"loregraph/internal/lists"
	"loregraph/internal/toolkit"
)

// OpenPage is the way to the page for a person who has no command line.
var OpenPage = toolkit.NewPageTool("open_page", toolkit.Spec{
	Title: "Open page", Set: toolkit.Default,
	Description: `Open the memory in the user's browser, to read, correct or approve. Example: {}`,
})

// WithoutBrowser leaves out the tools that need the person's browser, which only a server on stdio can reach.
func WithoutBrowser(chosen []*toolkit.Tool) []*toolkit.Tool {
	return lists.Filter(chosen, func(t *toolkit.Tool) bool { return !t.NeedsBrowser })
}
