version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - gocritic
    - misspell
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    forbidigo:
      analyze-types: true
      forbid:
        - { pattern: '^testing\.(T|B|F|TB)\.Skip(f|Now)?$', msg: use skip.Without so that test.sh lists the skip }
    # Imports point down the table of layers in docs/development.md.
    depguard:
      rules:
        sql-only-in-datastore:
          files: ["!${base-path}/{datastore,test}/**", "!$test"]
          deny:
            - { pkg: database/sql, desc: only datastore holds SQL }
            - { pkg: github.com/duckdb, desc: only datastore holds SQL }
            - { pkg: github.com/jackc, desc: only datastore holds SQL }
        one-place-picks-postgres:
          files: ["!${base-path}/{datastore,internal/location,test}/**", "!$test"]
          deny: [{ pkg: loregraph/datastore/postgres, desc: use the datastore.Store that location opens }]

        # Each of these rules names a layer, from the top down. It exempts that layer and those above it.
        httpserver:
          files:
            - "!${base-path}/{cmd,packaging,test}/**"
            - "!${base-path}/internal/httpserver/**"
          deny: [{ pkg: loregraph/internal/httpserver }]
        mcpserver:
          files:
            - "!${base-path}/{cmd,packaging,test}/**"
            - "!${base-path}/internal/{httpserver,mcpserver}/**"
          deny: [{ pkg: loregraph/internal/mcpserver }]
        tools:
          files:
            - "!${base-path}/{cmd,packaging,test,tools}/**"
            - "!${base-path}/internal/{httpserver,mcpserver}/**"
          deny: [{ pkg: loregraph/tools }]
        toolkit:
          files:
            - "!${base-path}/{cmd,packaging,test,tools}/**"
            - "!${base-path}/internal/{httpserver,mcpserver,toolkit}/**"
          deny: [{ pkg: loregraph/internal/toolkit }]
        owner:
          files:
            - "!${base-path}/{cmd,packaging,test,tools}/**"
            - "!${base-path}/internal/{hooks,httpserver,mcpserver,toolkit,owner}/**"
          deny: [{ pkg: loregraph/internal/owner }]
        engine:
          files:
            - "!${base-path}/{cmd,packaging,test,tools}/**"
            - "!${base-path}/internal/{hooks,httpserver,mcpserver,toolkit,owner,engine}/**"
          deny: [{ pkg: loregraph/internal/engine }]
        features-4:
          files:
            - "!${base-path}/{cmd,packaging,test,tools}/**"
            - "!${base-path}/internal/{hooks,httpserver,mcpserver,toolkit,owner,engine,activity,compat,dream,effects,exporter,purge}/**"
          deny:
            - { pkg: loregraph/internal/activity }
            - { pkg: loregraph/internal/compat }
            - { pkg: loregraph/internal/dream }
            - { pkg: loregraph/internal/effects }
            - { pkg: loregraph/internal/exporter }
            - { pkg: loregraph/internal/purge }
        features-3:
          files:
            - "!${base-path}/{cmd,packaging,test,tools}/**"
            - "!${base-path}/internal/{discover,hooks,httpserver,mcpserver,toolkit,owner,engine,activity,compat,dream,effects,exporter,purge,extract,importer,recall,briefing,markdown}/**"
          deny:
            - { pkg: loregraph/internal/briefing }
            - { pkg: loregraph/internal/extract }
            - { pkg: loregraph/internal/importer }
            - { pkg: loregraph/internal/markdown }
            - { pkg: loregraph/internal/recall }
        features-2:
          files:
            - "!${base-path}/{cmd,packaging,test,tools}/**"
            - "!${base-path}/internal/{discover,hooks,httpserver,mcpserver,toolkit,owner,engine,activity,compat,dream,effects,exporter,purge,extract,importer,recall,briefing,markdown,chat,display,document,entity,facts}/**"
          deny:
            - { pkg: loregraph/internal/chat }
            - { pkg: loregraph/internal/display }
            - { pkg: loregraph/internal/document }
            - { pkg: loregraph/internal/entity }
            - { pkg: loregraph/internal/facts }
        features-1:
          files:
            - "!${base-path}/{cmd,packaging,test,tools}/**"
            - "!${base-path}/internal/{hooks,httpserver,mcpserver,toolkit,owner,engine,activity,compat,dream,effects,exporter,purge,extract,importer,recall,briefing,markdown,chat,display,document,entity,facts,community,edit,embed,llm}/**"
          deny:
            - { pkg: loregraph/internal/community }
            - { pkg: loregraph/internal/edit }
            - { pkg: loregraph/internal/embed }
            - { pkg: loregraph/internal/llm }

        # Each of these rules names the lowest layers, and denies them the rest of the project.
        project:
          files: ["${base-path}/internal/{capture,project}/**", "!$test"]
          list-mode: lax
          allow:
            - loregraph/internal/project
            - loregraph/schema
            - loregraph/internal/graph
            - loregraph/internal/location
            - loregraph/internal/memory
            - loregraph/internal/disk
            - loregraph/internal/fault
            - loregraph/internal/lists
            - loregraph/internal/rawjson
            - loregraph/internal/moment
            - loregraph/internal/secrets
            - loregraph/internal/wording
          deny: [{ pkg: loregraph/ }]
        memory:
          files: ["${base-path}/internal/memory/**", "!$test"]
          list-mode: lax
          allow:
            - loregraph/datastore
            - loregraph/schema
            - loregraph/internal/backup
            - loregraph/internal/graph
            - loregraph/internal/location
            - loregraph/internal/memory
            - loregraph/internal/schemafile
            - loregraph/internal/caller
            - loregraph/internal/disk
            - loregraph/internal/fault
            - loregraph/internal/lists
            - loregraph/internal/moment
            - loregraph/internal/period
            - loregraph/internal/rawjson
            - loregraph/internal/shell
            - loregraph/internal/wording
          deny: [{ pkg: loregraph/ }]
        storage:
          files: ["${base-path}/{datastore,schema}/**", "${base-path}/internal/{backup,graph,location,schemafile}/**", "!$test"]
          list-mode: lax
          allow:
            - loregraph/datastore
            - loregraph/schema
            - loregraph/internal/graph
            - loregraph/internal/location
            - loregraph/internal/schemafile
            - loregraph/internal/caller
            - loregraph/internal/disk
            - loregraph/internal/fault
            - loregraph/internal/lists
            - loregraph/internal/moment
            - loregraph/internal/period
            - loregraph/internal/rawjson
            - loregraph/internal/shell
            - loregraph/internal/textfile
            - loregraph/internal/wording
          deny: [{ pkg: loregraph/ }]
        base:
          files: ["${base-path}/internal/{caller,disk,fault,gcpace,jobcontrol,lists,moment,period,rawjson,secrets,shell,textfile,wording}/**", "!$test"]
          list-mode: lax
          allow:
            - loregraph/internal/fault
            - loregraph/internal/period
            - loregraph/internal/rawjson
            - loregraph/internal/wording
          deny: [{ pkg: loregraph/ }]
  exclusions:
    presets: [std-error-handling]
    rules:
      - { path: test/skip/skip.go, linters: [forbidigo] }
      # The check does not know this option of the JSON library.
      - { text: 'SA5008: .*unknown `embed`', linters: [staticcheck] }

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
