// Package capture holds the person's rules for keeping chats: the times at which
// capture was paused, and the folders that are left out. They hold for every
// memory and client, so that one command is sure to stop them all.
package capture

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"loregraph/internal/disk"
	"loregraph/internal/fault"
	"loregraph/internal/location"
	"loregraph/internal/moment"
)

// Rules say what must not be kept. The zero Rules allow everything.
type Rules struct {
	// Pauses are in order. Past ones stay, so that an import does not bring in what was said then.
	Pauses []Pause `json:"pauses,omitempty"`
	// Excluded are absolute paths of folders.
	Excluded []string `json:"excluded,omitempty"`
}

// Pause is a time without capture. Until is zero while it lasts.
type Pause struct {
	From  moment.Time `json:"from"`
	Until moment.Time `json:"until,omitzero"`
}

// PausedSince returns the start of the pause that lasts now, or zero.
func (r Rules) PausedSince() moment.Time {
	if last := len(r.Pauses) - 1; last >= 0 && r.Pauses[last].Until == 0 {
		return r.Pauses[last].From
	}
	return 0
}

// PausedAt reports whether capture was paused at a time.
func (r Rules) PausedAt(at moment.Time) bool {
	return slices.ContainsFunc(r.Pauses, func(p Pause) bool { return p.From <= at && (p.Until == 0 || at < p.Until) })
}

// Pause starts a pause, unless one lasts.
func (r *Rules) Pause(now moment.Time) {
	if r.PausedSince() == 0 {
		r.Pauses = append(r.Pauses, Pause{From: now})
	}
}

// Resume ends the pause, if one lasts.
func (r *Rules) Resume(now moment.Time) {
	if r.PausedSince() != 0 {
		r.Pauses[len(r.Pauses)-1].Until = now
	}
}

func rulesFile() (string, error) {
	folder, err := location.HooksFolder()
	return filepath.Join(folder, "capture.json"), err
}

// Load reads the rules. After an error nothing may be kept, since it is not known what was left out.
func Load() (rules Rules, err error) {
	path, err := rulesFile()
	if err != nil {
		return rules, err
	}
	file, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) && !disk.Exists(path) { // a link that leads nowhere is not "no rules"
		return rules, nil
	}
	if err == nil {
		defer file.Close()
		decoder := json.NewDecoder(file)
		decoder.DisallowUnknownFields() // a misspelt rule must not be passed over
		err = decoder.Decode(&rules)
	}
	if err == nil {
		err = rules.check()
	}
	if err != nil {
		return Rules{}, fault.New(fault.Unavailable, "the rules of capture in %s can't be read (%v), so no chat is kept. Mend the file, or delete it and leave the folders out again", path, err)
	}
	return rules, nil
}

func (r Rules) check() error {
	if slices.ContainsFunc(r.Excluded, func(folder string) bool { return !filepath.IsAbs(folder) }) {
		return errors.New("a folder's path is not absolute")
	}
	if slices.ContainsFunc(r.Pauses, func(p Pause) bool { return p.From == 0 }) {
		return errors.New("a pause has no start")
	}
	return nil
}

// Edit changes the stored rules, and returns the new ones.
func Edit(change func(*Rules) error) (Rules, error) {
	path, err := rulesFile()
	if err != nil {
		return Rules{}, err
	}
	if err := os.MkdirAll(filepath.Dir(path), disk.FolderMode); err != nil {
		return Rules{}, err
	}
	lock := flock.New(path+".lock", flock.SetPermissions(disk.FileMode))
	if err := lock.Lock(); err != nil {
		return Rules{}, err
	}
	defer lock.Close()
	rules, err := Load()
	if err != nil {
		return rules, err
	}
	if err := change(&rules); err != nil {
		return rules, err
	}
	text, _ := json.MarshalIndent(rules, "", "  ") // strings and times always encode
	return rules, disk.WriteText(path, string(text)+"\n")
}
