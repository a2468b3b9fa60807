// Package llm gets checked JSON from a chat model behind an OpenAI-compatible endpoint.
package llm

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"loregraph/internal/endpoint"
	"loregraph/internal/fault"
)

const (
	shorthandVariable = "LOREGRAPH_LLM"
	urlVariable       = "LOREGRAPH_LLM_URL"
	modelVariable     = "LOREGRAPH_LLM_MODEL"
	keyVariable       = "LOREGRAPH_LLM_KEY"
	timeoutVariable   = "LOREGRAPH_LLM_TIMEOUT"
	contextVariable   = "LOREGRAPH_LLM_CONTEXT"

	chatPath  = "chat/completions"
	openAIURL = "https://api.openai.com/v1"
)

// Sizes of a model's context, in tokens.
const (
	// defaultContext is Ollama's, since any address may lead to Ollama. Its OpenAI-compatible
	// route can't be asked for a larger context, and silently cuts a prompt that does not fit.
	defaultContext = 4096
	// openAIContext is less than OpenAI's models hold, and keeps a question cheap.
	openAIContext   = 16_000
	smallestContext = 1024
	largestContext  = 1_000_000
)

// HowToEnlarge tells a user how to have the model shown more.
const HowToEnlarge = "give the model a larger context and set " + contextVariable + " to its size"

// AbridgedWarning tells a user that the whole schema did not fit in a prompt.
const AbridgedWarning = "the model was shown the schema in short; for all of it, " + HowToEnlarge

// HowToSetUp tells a user who has no model how to name one.
const HowToSetUp = "set " + urlVariable + " to an OpenAI-compatible server, or " + shorthandVariable + " to openai:MODEL or ollama:MODEL"

// Client talks to one model for one call of a tool, one request at a time.
type Client struct {
	// Usage is what all requests so far have cost, failed tries included.
	Usage Usage

	server  *endpoint.Endpoint
	model   string
	limits  endpoint.Limits
	dialect dialect
	ollama  bool
	// context is how many tokens a prompt and its reply may take together.
	context int
	// reasoning is the raised limit for replies, after one was cut off in the middle of its reasoning. Else it is 0.
	reasoning int
}

// Usage counts tokens as the server reports them.
type Usage struct {
	Prompt     int  `json:"prompt"`
	Completion int  `json:"completion"`
	Total      int  `json:"total"`
	Requests   int  `json:"requests"`
	Estimated  bool `json:"estimated,omitempty" doc:"The server gave no counts, so four bytes were taken for a token"`
}

// Open returns the client that the settings describe, and sends nothing. With
// no LOREGRAPH_LLM variable it returns nil: a key alone is not consent.
func Open(settings map[string]string) (*Client, error) {
	env := endpoint.Env(func(name string) string { return settings[name] })
	if !slices.ContainsFunc(slices.Collect(maps.Keys(settings)), func(name string) bool {
		return strings.HasPrefix(name, shorthandVariable) && env.Get(name) != ""
	}) {
		return nil, nil
	}
	retries := endpoint.Retries{Tries: 4, FirstPause: time.Second, LongestRetryAfter: time.Minute}
	c := &Client{context: defaultContext, limits: endpoint.Limits{Retries: retries, Timeout: 5 * time.Minute, ReplyBytes: 8 << 20}}
	if text := env.Get(timeoutVariable); text != "" {
		seconds, err := strconv.ParseFloat(strings.TrimSuffix(text, "s"), 64)
		if inRange := seconds > 0 && seconds <= 86_400; err != nil || !inRange {
			return nil, fault.Invalid("%s must be a number of seconds, such as 600", timeoutVariable)
		}
		c.limits.Timeout = time.Duration(seconds * float64(time.Second))
	}
	if err := c.locate(env); err != nil {
		return nil, err
	}
	if text := env.Get(contextVariable); text != "" {
		tokens, err := strconv.Atoi(text)
		if err != nil || tokens < smallestContext || tokens > largestContext {
			return nil, fault.Invalid("%s must be a number of tokens from %d to %d, such as 16000", contextVariable, smallestContext, largestContext)
		}
		c.context = tokens
	}
	return c, nil
}

// locate finds the server, the key and the model. The long variables win over the shorthand.
func (c *Client) locate(env endpoint.Env) (err error) {
	service, model, _ := strings.Cut(env.Get(shorthandVariable), ":")
	service = strings.ToLower(service)
	c.model = cmp.Or(env.Get(modelVariable), strings.TrimSpace(model))
	if service != "" && (c.model == "" || (service != "openai" && service != "ollama")) {
		return fault.Invalid("%s must be openai:MODEL or ollama:MODEL. For another server set %s and %s", shorthandVariable, urlVariable, modelVariable)
	}
	variable, key := "OPENAI_BASE_URL", cmp.Or(env.Get(keyVariable), env.Get("OPENAI_API_KEY"))
	address := env.Get(variable)
	if service == "ollama" {
		variable, key = "OLLAMA_HOST", env.Get(keyVariable)
		address = ollamaURL(env.Get(variable))
	}
	if own := env.Get(urlVariable); own != "" {
		variable, address = urlVariable, own
	}
	switch {
	case address != "":
	case service == "":
		return fault.Invalid("the model has no server: %s", HowToSetUp)
	case key == "":
		return fault.Invalid("openai needs a key. Set OPENAI_API_KEY, or set %s to a server that needs none", urlVariable)
	default:
		address = openAIURL
	}
	if strings.HasPrefix(address, openAIURL) {
		c.context = openAIContext
	}
	c.ollama = service == "ollama"
	c.server, err = endpoint.New(variable, strings.TrimSuffix(strings.TrimRight(address, "/"), "/"+chatPath), key)
	return err
}

// ollamaURL returns the OpenAI-compatible root of the server that OLLAMA_HOST names.
func ollamaURL(value string) string {
	return strings.TrimSuffix(strings.TrimRight(endpoint.OllamaAddress(value), "/"), "/v1") + "/v1"
}

// IsLocal reports whether the model's server is on this machine.
func (c *Client) IsLocal() bool { return c.server.IsLocal() }
