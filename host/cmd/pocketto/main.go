// Pocketto takes a feature from idea to reviewed commits with a coding agent.
// This is its command line as one binary, with the core embedded.
package main

import (
	"os"

	"pocketto/host/command"
	"pocketto/wasm"
)

func main() {
	os.Exit(command.Run(wasm.Core, os.Args, os.Stdin, os.Stdout, os.Stderr))
}
