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
  settings:
    errcheck:
      # A finding is an error, and these return the one that they change.
      exclude-functions:
        - (*pocketto/core/diag.Finding).AsWarning
        - (*pocketto/core/diag.Finding).At
        - (*pocketto/core/diag.Finding).In
        - (*pocketto/core/diag.Finding).Named
        - (*pocketto/core/diag.Finding).Remedy
        - (*pocketto/core/diag.Finding).See
        - (*pocketto/core/diag.Finding).With
  exclusions:
    presets:
      - std-error-handling
    rules:
      # A guest starts at a go:wasmexport function, which this linter takes for dead code.
      - path: ^(wasm/guest/.+|testdata/probe/main)\.go$
        linters: [unused]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
