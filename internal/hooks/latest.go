package hooks

import (
	"path/filepath"
	"time"

	"loregraph/internal/location"
	"loregraph/internal/moment"
)

// LatestRuns returns when each client's hook last reached a memory.
func LatestRuns(loc location.Location) map[string]time.Time {
	latest := map[string]time.Time{}
	for _, dir := range stateDirsOf(loc) {
		for _, path := range filesIn(dir.path(workedFolder)) {
			var at moment.Time
			client := filepath.Base(path)
			if readJSON(path, &at) == nil && at.Std().After(latest[client]) {
				latest[client] = at.Std()
			}
		}
	}
	return latest
}
