// Package remote gets embeddings from Ollama, Voyage, and servers that speak
// OpenAI's protocol.
package remote

import (
	"cmp"
	"time"

	"loregraph/internal/endpoint"
	"loregraph/internal/fault"
)

// Service is what sets one kind of server apart.
type Service struct {
	name                     string
	urlVariable, keyVariable string
	defaultURL, path         string
	batchInputs, batchBytes  int
	// namesVary is set if a model's name means little without its server.
	namesVary bool
	// address, if set, completes the value of urlVariable.
	address func(value string) string
	// adapt adds the service's own fields to a request.
	adapt func(r *request, role role)
}

// A token is at least a byte, so a limit in bytes keeps to the same limit in tokens.
var (
	// Ollama states no limits. Small batches keep a slow machine within the timeout.
	Ollama = Service{
		name: "ollama", urlVariable: "OLLAMA_HOST", defaultURL: "127.0.0.1", path: "api/embed",
		batchInputs: 32, batchBytes: 16_000, address: endpoint.OllamaAddress,
		adapt: func(r *request, _ role) { r.Truncate = new(false) },
	}
	// OpenAI allows 2,048 inputs and 300,000 tokens, and servers that copy it often less.
	OpenAI = Service{
		name: "openai", urlVariable: "OPENAI_BASE_URL", keyVariable: "OPENAI_API_KEY",
		defaultURL: "https://api.openai.com/v1", path: "embeddings",
		batchInputs: 32, batchBytes: 64_000, namesVary: true,
		adapt: func(r *request, _ role) { r.Format = "float" },
	}
	// Voyage allows at least 128 inputs and 120,000 tokens, its own prompts included.
	Voyage = Service{
		name: "voyage", urlVariable: "VOYAGE_BASE_URL", keyVariable: "VOYAGE_API_KEY",
		defaultURL: "https://api.voyageai.com/v1", path: "embeddings",
		batchInputs: 128, batchBytes: 100_000,
		adapt: func(r *request, role role) { r.InputType = role },
	}
)

// role is what a text is for, in Voyage's words.
type role string

const (
	document role = "document"
	query    role = "query"
)

type request struct {
	Model     string   `json:"model"`
	Input     []string `json:"input"`
	Truncate  *bool    `json:"truncate,omitempty"`
	Format    string   `json:"encoding_format,omitempty"`
	InputType role     `json:"input_type,omitempty"`
}

// Open returns a client for a model. It sends nothing.
func (s Service) Open(model string, env endpoint.Env) (*Client, error) {
	address, key := cmp.Or(env.Get(s.urlVariable), s.defaultURL), ""
	if s.keyVariable != "" {
		// A server of one's own may need no key.
		key = env.Get(s.keyVariable)
		if key == "" && address == s.defaultURL {
			return nil, fault.Invalid("%s needs a key. Set %s, or set %s to a server that needs none.", s.name, s.keyVariable, s.urlVariable)
		}
	}
	if s.address != nil {
		address = s.address(address)
	}
	server, err := endpoint.New(s.urlVariable, address, key)
	if err != nil {
		return nil, err
	}
	id := s.name + ":" + model
	if s.namesVary {
		id += "@" + server.String()
	}
	patient := endpoint.Retries{Tries: 5, FirstPause: time.Second, LongestRetryAfter: time.Minute}
	// Someone waits for a query, and search can go on without it.
	quick := endpoint.Retries{Tries: 2, FirstPause: 200 * time.Millisecond, LongestRetryAfter: time.Second}
	limits := map[role]endpoint.Limits{
		document: {Retries: patient, Timeout: 2 * time.Minute, ReplyBytes: largestReply},
		query:    {Retries: quick, Timeout: 10 * time.Second, ReplyBytes: largestReply},
	}
	return &Client{service: s, server: server, model: model, id: id, limits: limits, batchSize: batchSize{room: s.batchBytes}}, nil
}
