version: "2"
linters:
  default: standard
  enable:
    - durationcheck
    - errorlint
    - exhaustive
    - lll
    - makezero
    - misspell
    - nilerr
    - unconvert
    - unparam
  settings:
    # A switch over a declared set, such as the kinds of step, names every member or has a default.
    exhaustive:
      default-signifies-exhaustive: true
    lll:
      line-length: 130
      tab-width: 2
    errcheck:
      # A finding is an error, and these return the one that they change.
      exclude-functions:
        - (*pocketto/core/base/diag.Finding).AsWarning
        - (*pocketto/core/base/diag.Finding).At
        - (*pocketto/core/base/diag.Finding).In
        - (*pocketto/core/base/diag.Finding).Named
        - (*pocketto/core/base/diag.Finding).Remedy
        - (*pocketto/core/base/diag.Finding).See
        - (*pocketto/core/base/diag.Finding).With
  exclusions:
    presets:
      - std-error-handling
    rules:
      # A table's row and a fixture read best on one line.
      - path: _test\.go$|^conformance/
        linters: [lll]
      # A guest starts at a go:wasmexport function, which this linter takes for dead code.
      - path: ^(wasm/guest/.+|testdata/probe/main)\.go$
        linters: [unused]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
