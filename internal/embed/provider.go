// Package embed turns texts into vectors for search by meaning, with a model
// in this process or on a server. Only Download and a remote provider's calls
// use the network.
package embed

import (
	"context"
	"os"
	"os/user"
	"path/filepath"
	"runtime"

	"loregraph/internal/embed/remote"
	"loregraph/internal/endpoint"
	"loregraph/internal/fault"
)

// Provider makes vectors of unit length. It is safe for concurrent use.
type Provider interface {
	// ID names the model. Vectors may be compared only if they were made under
	// the same ID. It holds no key.
	ID() string
	// IsLocal reports whether the texts stay on this machine.
	IsLocal() bool
	// Documents returns a vector for each text, in order. A long text gets the
	// mean of its parts, up to a limit beyond which it is left out: 16 of a local
	// model's windows (about 3,000 words for DefaultModel), or 32,000 bytes.
	Documents(ctx context.Context, texts []string) ([][]float32, error)
	// Query returns the vector of a question, from its first window or 2,000 bytes.
	Query(ctx context.Context, text string) ([]float32, error)
	Close() error
}

// Options is what providers need from their surroundings.
type Options struct {
	// Cache is the folder for downloaded models.
	Cache string
	// Env looks up addresses and keys, for Download and for a remote provider.
	Env endpoint.Env
}

// DefaultCache returns the user's folder for downloaded models.
func DefaultCache() string {
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = accountCache()
	}
	return filepath.Join(cache, "loregraph", "models")
}

// accountCache finds the usual cache folder without the environment, since
// some clients start their servers with an empty one.
func accountCache() string {
	home, _ := os.Getwd() // for an account with no home folder
	if account, err := user.Current(); err == nil && account.HomeDir != "" {
		home = account.HomeDir
	}
	switch runtime.GOOS {
	case "darwin":
		return filepath.Join(home, "Library", "Caches")
	case "windows":
		return filepath.Join(home, "AppData", "Local")
	}
	return filepath.Join(home, ".cache")
}

var services = map[Kind]remote.Service{Ollama: remote.Ollama, OpenAI: remote.OpenAI, Voyage: remote.Voyage}

// Open returns the provider for a Spec, without using the network. A local
// model whose download is missing or damaged is NotFound.
func Open(spec Spec, options Options) (Provider, error) {
	if spec.Kind == Local {
		return openLocal(spec, options)
	}
	service, known := services[spec.Kind]
	if !known {
		return nil, fault.Invalid("no embedding provider is chosen. Set LOREGRAPH_EMBED, for example to local.")
	}
	client, err := service.Open(spec.Model, options.Env)
	if err != nil {
		return nil, err
	}
	return client, nil
}

// Check returns what would keep Open from working.
func Check(spec Spec, options Options) error {
	provider, err := Open(spec, options)
	if err != nil {
		return err
	}
	return provider.Close()
}
