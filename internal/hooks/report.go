package hooks

import (
	"cmp"
	"path/filepath"
	"slices"

	"loregraph/internal/location"
	"loregraph/internal/moment"
	"loregraph/internal/secrets"
	"loregraph/internal/shrink"
)

// failuresFolder has a file for each cause, so that hooks need no lock to record one.
const failuresFolder = "failures"

// Failure is the latest time that a hook failed for one cause.
type Failure struct {
	At     moment.Time `json:"at"`
	Client string      `json:"client,omitzero"`
	// Memory is the memory's path or address, with no password. It is empty if the hook's command named none that is valid.
	Memory string `json:"memory,omitzero"`
	// Cause includes the remedy.
	Cause string `json:"cause"`
	// Over says that the same hook has worked since.
	Over bool `json:"over,omitzero"`
}

// recordFailure does nothing on a full disk, as a hook has nobody to tell.
func recordFailure(client, address string, cause error) {
	const longest = 1000
	all, err := location.HooksFolder()
	if err != nil {
		return
	}
	failure := Failure{At: moment.Now(), Client: client, Memory: address, Cause: shrink.Text(secrets.Remove(cause.Error()), longest)}
	_ = writeJSON(filepath.Join(all, failuresFolder, digest(client, address, failure.Cause)+".json"), failure)
}

// Report is how the hooks have fared, with every memory.
type Report struct {
	// Worked has, for each client, the latest time that its hook reached a memory.
	Worked map[string]moment.Time `json:"worked,omitempty"`
	// Failures are those of about the last week, the latest first, and at most a few.
	Failures []Failure `json:"failures,omitempty"`
	Waiting  []Waiting `json:"waiting,omitempty"`
}

// Waiting counts the turns that are not stored yet.
type Waiting struct {
	Memory string      `json:"memory"`
	Turns  int         `json:"turns"`
	Since  moment.Time `json:"since,omitzero"`
}

// ReadReport reads the hooks' own files. It opens no memory.
func ReadReport() Report {
	report := Report{Worked: map[string]moment.Time{}}
	workedWith := map[[2]string]moment.Time{} // by client and memory
	for _, f := range allStateDirs() {
		address := f.address()
		for _, path := range filesIn(f.path(workedFolder)) {
			var at moment.Time
			_ = readJSON(path, &at) // then it has not worked
			client := filepath.Base(path)
			workedWith[[2]string{client, address}] = at
			report.Worked[client] = max(report.Worked[client], at)
		}
		if paths := filesIn(f.path(waitingFolder)); len(paths) > 0 {
			waiting := Waiting{Memory: address, Turns: len(paths)}
			var oldest turn
			if readJSON(paths[0], &oldest) == nil && len(oldest.Chat.Messages) > 0 {
				waiting.Since = oldest.Chat.Messages[0].At
			}
			report.Waiting = append(report.Waiting, waiting)
		}
	}
	report.Failures = latestFailures()
	for i, failure := range report.Failures {
		worked := workedWith[[2]string{failure.Client, failure.Memory}]
		if failure.Memory == "" {
			worked = report.Worked[failure.Client]
		}
		report.Failures[i].Over = worked > failure.At
	}
	return report
}

func latestFailures() (failures []Failure) {
	const most = 5
	all, err := location.HooksFolder()
	if err != nil {
		return nil
	}
	for _, path := range filesIn(filepath.Join(all, failuresFolder)) {
		var failure Failure
		if !isOlder(path, 7*day) && readJSON(path, &failure) == nil {
			failures = append(failures, failure)
		}
	}
	slices.SortFunc(failures, func(a, b Failure) int { return cmp.Compare(b.At, a.At) })
	return failures[:min(most, len(failures))]
}
