package engine

import (
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
	"loregraph/internal/secrets"
)

// removeSecrets cleans the request of a write before its operation sees it, so
// that no operation can store a credential. A read keeps its request: a search
// for a token is how a person finds out whether the memory holds it.
func removeSecrets[Request any](c *call, req *Request) error {
	filter := c.secretFilter()
	if filter == nil || !c.traits.Writes || c.traits.StoresNoText || c.traits.Operator {
		return nil
	}
	text, err := EncodeRequest(req)
	if err != nil {
		return err
	}
	filter.Spare = c.isStoredID
	cleaned := filter.JSON(rawjson.Value(text))
	if filter.Removed() == 0 {
		return nil
	}
	c.warnOfSecrets(filter)
	*req, err = decodeRequest[Request]([]byte(cleaned))
	return err
}

// secretFilter returns a new filter for the caller's text, or nil if the caller keeps secrets.
func (c *call) secretFilter() *secrets.Filter {
	if c.who.KeepSecrets {
		return nil
	}
	return &secrets.Filter{}
}

// isStoredID lets a caller edit or delete an item that was stored with a credential in its id.
func (c *call) isStoredID(text string) (stored bool) {
	_ = c.memory.Read(func(s *memory.State) error { // a closed memory fails the write itself
		stored = s.Graph.Node(text) != nil || s.Graph.Edge(text) != nil
		return nil
	})
	return stored
}

func (c *call) warnOfSecrets(filter *secrets.Filter) {
	switch removed := filter.Removed(); {
	case removed == 1:
		c.warnAs("What looked like a password or a key was replaced by "+secrets.Placeholder+".",
			"1 credential (a token, a private key or a password) was replaced by %s. Store where it is kept, not its value", secrets.Placeholder)
	case removed > 1:
		c.warnAs("What looked like passwords or keys was replaced by "+secrets.Placeholder+".",
			"%d credentials (tokens, private keys or passwords) were replaced by %s. Store where they are kept, not their values", removed, secrets.Placeholder)
	}
}
