//go:build wasip1

// A guest for testing hosts. Its arguments are primitives separated by ";",
// and it prints each reply as a line of quoted fields. Some words are its own:
// "request" prints the request, "trap" panics, "grow" exhausts memory, "loop"
// never ends, "poll" asks the time until it is refused and "doze" sleeps through WASI.
package main

import (
	"strconv"
	"strings"
	"time"

	"pocketto/wasm/guest"
)

var hoard [][]byte

//go:wasmexport run
func run(size uint32) { guest.Serve(size, serve) }

func serve(request []string) {
	steps := [][]string{nil}
	for i := 0; i+1 < len(request); i += 2 {
		switch {
		case request[i] != "arg":
		case request[i+1] == ";":
			steps = append(steps, nil)
		default:
			steps[len(steps)-1] = append(steps[len(steps)-1], request[i+1])
		}
	}
	var out strings.Builder
	for _, step := range steps {
		for i, field := range perform(step, request) {
			if i > 0 {
				out.WriteByte(' ')
			}
			out.WriteString(strconv.Quote(field))
		}
		out.WriteByte('\n')
	}
	guest.Call("finish", "0", out.String(), "")
}

func perform(step, request []string) []string {
	switch step[0] {
	case "request":
		return request
	case "trap":
		panic("asked to trap")
	case "loop":
		for turns := 0; turns >= 0; turns = (turns + 1) % 1000 {
		}
	case "poll":
		for {
			if reply := guest.Call("now"); reply[0] != "" {
				return reply
			}
		}
	case "doze":
		time.Sleep(time.Hour)
	case "grow":
		for {
			hoard = append(hoard, make([]byte, 32<<20))
		}
	}
	return guest.Call(step...)
}

func main() {}
