// Package wasm embeds the built modules. `go run ./wasm/build` rebuilds them.
package wasm

import _ "embed"

// Core is pocketto.wasm. It must not be modified.
//
//go:embed pocketto.wasm
var Core []byte
