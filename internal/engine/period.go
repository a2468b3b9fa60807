package engine

import (
	"loregraph/internal/fault"
	"loregraph/internal/graph"
	"loregraph/internal/moment"
)

// Period keeps what falls between two times, both included. Either may be left out.
// args reads a day that is given for Until as that day's last instant.
type Period struct {
	Since moment.Time `json:"since" doc:"A date, today, -7d"`
	Until moment.Time `json:"until" doc:"Inclusive; +7d"`
}

// span returns the period with an exclusive end.
func (p Period) span() (graph.Validity, error) {
	if p.Until == 0 {
		return graph.Validity{ValidFrom: p.Since}, nil
	}
	if p.Since > p.Until {
		return graph.Validity{}, fault.InField(fault.Invalid("since (%s) is later than until (%s). Swap them, or write +7d for a time ahead: 7d counts back from now",
			p.Since.Seconds(), p.Until.Seconds()),
			"until", "The period ends before it starts.")
	}
	return graph.Validity{ValidFrom: p.Since, ValidTo: p.Until + 1}, nil
}
