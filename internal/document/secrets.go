package document

import (
	"context"
	"strings"

	"loregraph/internal/rawjson"
	"loregraph/internal/secrets"
)

// ParseWithout is Parse, less the credentials that the filter finds.
func ParseWithout(ctx context.Context, filter *secrets.Filter, name, text string) (*Document, error) {
	// A private key must go before it can be cut into passages.
	d, err := Parse(ctx, name, filter.Lines(text))
	if err != nil {
		return nil, err
	}
	// A token may show only once tags, entities and escapes are gone.
	d.Title, d.Properties = filter.Text(d.Title), filter.Object(d.Properties)
	// In front matter, YAML has taken the placeholder's brackets for a list.
	d.Properties = rawjson.Object(strings.ReplaceAll(string(d.Properties), `:["secret removed"]`, `:"`+secrets.Placeholder+`"`))
	for i := range d.Passages {
		p := &d.Passages[i]
		p.Text, p.Heading = filter.Text(p.Text), filter.Text(p.Heading)
	}
	return d, nil
}
