//go:build !core

package wasm

import _ "embed"

// Enterprise is enterprise.wasm. It must not be modified.
//
//go:embed enterprise.wasm
var Enterprise []byte
