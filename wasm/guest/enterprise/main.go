//go:build wasip1

// The entry point of enterprise.wasm.
package main

import (
	"pocketto/enterprise"
	"pocketto/wasm/guest"
)

//go:wasmexport run
func run(size uint32) {
	guest.Serve(size, func(request []string) { enterprise.Serve(guest.Call, request) })
}

func main() {}
