package tools

import (
	"loregraph/internal/memory"
	"loregraph/internal/rawjson"
	"loregraph/internal/secrets"
)

// secretFilter returns a new filter for the call's input, or nil if its process keeps secrets.
func (e *env) secretFilter() *secrets.Filter {
	if e.call.KeepSecrets {
		return nil
	}
	return &secrets.Filter{}
}

// withoutSecrets cleans the arguments of a write before its handler sees them,
// so that no handler can store a credential. A read keeps its arguments: a
// search for a token is how a person finds out whether the memory holds it.
func (e *env) withoutSecrets(t *Tool, arguments rawjson.Value) rawjson.Value {
	filter := e.secretFilter()
	if filter == nil || !t.Writes || t.onlyDeletes || t.set == operatorSet {
		return arguments
	}
	filter.Spare = e.isStoredID
	arguments = filter.JSON(arguments)
	e.warnOfSecrets(filter)
	return arguments
}

// isStoredID lets a caller edit or delete an item that was stored with a credential in its id.
func (e *env) isStoredID(text string) (stored bool) {
	_ = e.memory.Read(func(s *memory.State) error { // a closed memory fails the write itself
		stored = s.Graph.Node(text) != nil || s.Graph.Edge(text) != nil
		return nil
	})
	return stored
}

func (e *env) warnOfSecrets(filter *secrets.Filter) {
	switch removed := filter.Removed(); {
	case removed == 1:
		e.warn("1 credential (a token, a private key or a password) was replaced by %s. Store where it is kept, not its value", secrets.Placeholder)
	case removed > 1:
		e.warn("%d credentials (tokens, private keys or passwords) were replaced by %s. Store where they are kept, not their values", removed, secrets.Placeholder)
	}
}
