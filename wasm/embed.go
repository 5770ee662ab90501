// Package wasm embeds the built core. `go run ./wasm/build` rebuilds it.
package wasm

import _ "embed"

// Core is pocketto.wasm. It must not be modified.
//
//go:embed pocketto.wasm
var Core []byte
