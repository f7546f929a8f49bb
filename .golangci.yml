version: "2"

run:
  timeout: 20m
  allow-parallel-runners: true

formatters:
  enable: [gofmt]

linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errname, intrange, misspell, nolintlint, revive, unconvert, usestdlibvars, wastedassign]
  exclusions:
    presets: [std-error-handling]
    rules:
      # MCP is retiring roots, but they are how today's clients say where they work.
      - {linters: [staticcheck], text: the roots feature is deprecated}
  settings:
    revive:
      rules:
        - {name: context-as-argument, arguments: [{allowTypesBefore: "*testing.T,testing.TB"}]}
        - {name: error-naming}
        - {name: error-return}
        - {name: error-strings}
        - {name: indent-error-flow}
        - {name: package-comments}
        - {name: receiver-naming}
        - {name: unreachable-code}
        - {name: unused-parameter}
        - {name: var-naming}
    # The layering of docs/architecture.md: imports run one way, and each library has one home.
    depguard:
      rules:
        markdown:
          files: ["$all", "!**/internal/markdown/*.go", "!**/cmd/recall/docs_page_test.go"]
          deny: [{pkg: github.com/yuin/goldmark, desc: only markdown parses Markdown}]
        frontmatter:
          files: ["**/corpus/*.go", "**/internal/edit/**", "!$test"]
          deny:
            - {pkg: go.yaml.in/yaml, desc: only markdown reads and writes frontmatter}
            - {pkg: github.com/pelletier/go-toml, desc: only markdown reads and writes frontmatter}
        encodings:
          files: ["$all", "!$test", "!**/internal/charset/*.go", "!**/internal/analysis/gen_*.go"]
          deny: [{pkg: golang.org/x/text/encoding/, desc: only charset knows how a note is encoded}]
        readers:
          files: ["**/internal/markdown/*.go", "**/internal/charset/*.go", "!$test"]
          deny: [{pkg: github.com/recall/recall, desc: markdown and charset know nothing of memory}]
        bleve:
          files: ["$all", "!**/internal/store/local/*.go", "!**/internal/analysis/**", "!**/internal/encoder/open.go", "!**/internal/vectors/table.go"]
          deny: [{pkg: github.com/blevesearch, desc: "only store/local knows Bleve, analysis its stemmers, and encoder and vectors its mmap"}]
        opensearch:
          files: ["$all", "!**/internal/store/opensearch/*.go"]
          deny: [{pkg: github.com/opensearch-project, desc: only store/opensearch knows OpenSearch}]
        back-ends:
          files: ["$all", "!$test", "!**/index/*.go"]
          deny:
            - {pkg: github.com/recall/recall/internal/store/, desc: only index opens a back end}
        cobra:
          files: ["$all", "!**/internal/cli/*.go"]
          deny: [{pkg: github.com/spf13, desc: only cli knows cobra}]
        mcp:
          files: ["$all", "!$test", "!**/internal/serve/*.go", "!**/cmd/bench/*.go"]
          deny: [{pkg: github.com/modelcontextprotocol, desc: only serve knows MCP}]
        words:
          files: ["**/internal/analysis/*.go", "**/internal/calendar/*.go", "**/internal/lexicon/*.go", "**/internal/notation/*.go", "**/internal/conflict/*.go", "**/internal/gate/*.go", "**/internal/model/*.go", "**/route/*.go", "**/corpus/*.go", "!$test"]
          list-mode: lax
          allow:
            - github.com/recall/recall/internal/analysis
            - github.com/recall/recall/internal/calendar
            - github.com/recall/recall/internal/charset
            - github.com/recall/recall/internal/gate
            - github.com/recall/recall/internal/lexicon
            - github.com/recall/recall/internal/markdown
            - github.com/recall/recall/internal/model
            - github.com/recall/recall/internal/notation
          deny: [{pkg: github.com/recall/recall, desc: the lowest layer imports only itself}]
        vectors:
          files: ["**/internal/vectors/*.go", "!$test"]
          deny: [{pkg: github.com/recall/recall, desc: vectors knows nothing of memory}]
        pure:
          files: ["**/route/*.go", "!$test"]
          deny:
            - {pkg: os, desc: route has no disk}
            - {pkg: time, desc: route has no clock}
        below-retrieve:
          files: ["**/index/*.go", "**/internal/store/**", "**/internal/rank/*.go", "**/internal/meaning/*.go", "!$test"]
          deny:
            - {pkg: github.com/recall/recall/retrieve, desc: retrieve lies above}
            - {pkg: github.com/recall/recall/route, desc: ranking and indexing do not route}
        stages:
          files: ["**/internal/query/*.go", "**/internal/gather/*.go", "**/internal/policy/*.go", "**/internal/rivals/*.go", "**/internal/render/*.go", "!$test"]
          deny:
            - {pkg: github.com/recall/recall/retrieve, desc: retrieve lies above}
            - {pkg: github.com/recall/recall/internal/search, desc: a stage does not run the others}
            - {pkg: github.com/recall/recall/index, desc: a stage is given its view}
        fitting:
          files: ["$all", "!**/cmd/fit/*.go"]
          deny: [{pkg: gonum.org, desc: the product only applies weights}]
        writes:
          files: ["**/internal/edit/**", "!$test"]
          deny:
            - {pkg: github.com/recall/recall/retrieve, desc: edit works on files alone}
            - {pkg: github.com/recall/recall/index, desc: edit works on files alone}
            - {pkg: github.com/recall/recall/internal/store, desc: edit works on files alone}
        below-ops:
          files: ["$all", "!$test", "!**/cmd/**", "!**/internal/cli/*.go", "!**/internal/serve/*.go", "!**/internal/hook/*.go", "!**/internal/eval/*.go"]
          deny: [{pkg: github.com/recall/recall/internal/ops, desc: only the faces call the table}]
        below-cli:
          files: ["$all", "!$test", "!**/cmd/**", "!**/internal/cli/*.go"]
          deny:
            - {pkg: github.com/recall/recall/internal/cli, desc: only cmd starts the CLI}
            - {pkg: github.com/recall/recall/internal/serve, desc: only cli starts a face}
        below-hook:
          files: ["$all", "!$test", "!**/cmd/**", "!**/internal/cli/*.go", "!**/internal/eval/*.go"]
          deny: [{pkg: github.com/recall/recall/internal/hook, desc: only cli starts the hook and only eval scores it}]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
