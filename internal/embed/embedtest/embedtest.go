// Package embedtest gives tests the real local models, from the user's cache.
package embedtest

import (
	"os"
	"testing"

	"loregraph/internal/disk"
	"loregraph/internal/embed"
	"loregraph/internal/embed/hub"
	"loregraph/test/skip"
)

// Options names the cache that all tests share.
func Options(t testing.TB) embed.Options {
	t.Helper()
	return embed.Options{Cache: embed.DefaultCache(), Env: os.Getenv}
}

// Download returns the Spec of a model that is in the cache. Models are large,
// so a missing one is downloaded only under ./test.sh --all; otherwise the
// test is skipped.
func Download(t testing.TB, model string) embed.Spec {
	t.Helper()
	options := Options(t)
	if !skip.All() && !disk.Exists(hub.Folder(options.Cache, model)) {
		skip.Without(t, skip.Need{What: "the model " + model, Remedy: skip.InstallAll})
	}
	spec := embed.Spec{Kind: embed.Local, Model: model}
	if err := embed.Download(t.Context(), spec, options, nil); err != nil {
		t.Fatal(err)
	}
	return spec
}

// Open returns a model that is closed when the test ends.
func Open(t testing.TB, model string) embed.Provider {
	t.Helper()
	provider, err := embed.Open(Download(t, model), Options(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = provider.Close() })
	return provider
}
