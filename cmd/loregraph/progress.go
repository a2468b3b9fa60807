package main

import (
	"cmp"
	"os"

	"loregraph/internal/caller"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// showProgress draws a bar for each stage of the command's calls, if a person
// is watching. The function that it returns clears the last.
func (a *app) showProgress() (done func()) {
	var bar *progressbar.ProgressBar
	var stage string
	done = func() {
		if bar != nil {
			_ = bar.Finish() // a spinner that is only cleared draws itself again
			bar = nil
		}
	}
	if a.json || !term.IsTerminal(int(os.Stderr.Fd())) {
		return done
	}
	a.progress = func(p caller.Progress) {
		if bar == nil || p.Stage != stage {
			done()
			stage, bar = p.Stage, progressbar.NewOptions64(cmp.Or(p.Total, -1), progressbar.OptionSetWriter(os.Stderr),
				progressbar.OptionSetDescription(plain(p.Stage)), progressbar.OptionShowCount(), progressbar.OptionClearOnFinish())
		}
		_ = bar.Set64(p.Done)
	}
	return done
}
