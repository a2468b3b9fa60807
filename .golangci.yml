version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    # Imports point one way: cmd → server → tools → features → memory → graph, schema, datastore.
    depguard:
      rules:
        sql-only-in-datastore:
          files: ["!**/datastore/**", "!**/test/**", "!$test"]
          deny:
            - { pkg: database/sql, desc: only datastore holds SQL }
            - { pkg: github.com/duckdb, desc: only datastore holds SQL }
            - { pkg: github.com/jackc, desc: only datastore holds SQL }
        below-server:
          files: ["!**/cmd/**", "!**/internal/server/**", "!**/internal/httpserver/**", "!**/test/**"]
          deny:
            - { pkg: loregraph/internal/server, desc: only cmd imports server }
        below-tools:
          files: ["!**/cmd/**", "!**/internal/server/**", "!**/internal/httpserver/**", "!**/tools/**", "!**/test/**", "!**/packaging/pack/**"]
          deny:
            - { pkg: loregraph/tools, desc: only cmd and server import tools }
        below-features:
          files: ["**/internal/memory/**"]
          list-mode: lax
          allow:
            - loregraph/datastore
            - loregraph/schema
            - loregraph/internal/graph
            - loregraph/internal/fault
            - loregraph/internal/moment
            - loregraph/internal/rawjson
            - loregraph/internal/shell
            - loregraph/internal/disk
            - loregraph/internal/memory
          deny:
            - { pkg: loregraph/, desc: memory lies below the features }
        base:
          files:
            - "**/datastore/**"
            - "**/schema/**"
            - "**/internal/graph/**"
            - "**/internal/fault/**"
            - "**/internal/moment/**"
            - "**/internal/rawjson/**"
            - "**/internal/disk/**"
          list-mode: lax
          allow:
            - loregraph/internal/graph
            - loregraph/internal/fault
            - loregraph/internal/moment
            - loregraph/internal/rawjson
            - loregraph/internal/disk
          deny:
            - { pkg: loregraph/, desc: the base packages import nothing above them }
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
