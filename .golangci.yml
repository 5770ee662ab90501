version: "2"
linters:
  default: standard
  enable:
    - durationcheck
    - errorlint
    - makezero
    - misspell
    - nilerr
    - unconvert
    - unparam
  exclusions:
    presets:
      - std-error-handling
    rules:
      # A guest starts at a go:wasmexport function, which this linter takes for dead code.
      - path: ^(wasm/guest/[^/]+|testdata/probe)/main\.go$
        linters: [unused]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
