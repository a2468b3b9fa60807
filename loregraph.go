// Package loregraph holds the version and the default schema.
package loregraph

import _ "embed"

// DefaultSchema is the YAML of the schema that a new memory starts with.
//
//go:embed schema.default.yaml
var DefaultSchema string

// Version is the release that this source builds.
const Version = "0.2.0"
