// Runmodule is the Go command line on another module: runmodule MODULE.wasm args...
package main

import (
	"log"
	"os"
	"slices"

	"pocketto/host/command"
)

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: runmodule MODULE.wasm args...")
	}
	module, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	os.Exit(command.Run(module, slices.Delete(os.Args, 1, 2), os.Stdin, os.Stdout, os.Stderr))
}
