//go:build core

package wasm

// Enterprise is absent from a build of Core alone.
var Enterprise []byte
