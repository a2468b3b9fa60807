package secrets

import (
	"testing"

	"loregraph/test/internal/harness"
)

func TestAnErrorOfAWriteQuotesNoCredential(t *testing.T) {
	u := harness.NewUser(t)
	token := "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3kL6"
	for tool, arguments := range map[string]string{
		"remember":        `{"text":"x","valid_from":"` + token + `"}`,
		"add_node":        `{"type":"note","properties":"` + token + `"}`,
		"update_node":     `{"id":"a","after_change":"` + token + `"}`,
		"batch":           `{"ops":["` + token + `"]}`,
		"create_entities": `{"entities":"` + token + `"}`,
	} {
		u.Refused("[secret removed]", "call", tool, arguments)
	}
}
