//go:build unix

// Bench times Pocketto's commands through each interface, beside baselines from
// the same run. docs/performance.md describes the method.
//
// Usage, from the project's root:
//
//	go run ./host/cmd/bench [-sections small,medium,large,growth,check,pi,sandbox,worst]
//		[-rounds N] [-match REGEXP] [-cpu] [-keep]
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"strings"
)

var sections = map[string]func(*bench){
	"small":  func(b *bench) { b.timeCommands(shape{tasks: 4}) },
	"medium": func(b *bench) { b.timeCommands(shape{tasks: 10, bytes: 60_000}) },
	"large":  func(b *bench) { b.timeCommands(shape{tasks: 25, bytes: 300_000}) },
	"growth": (*bench).timeGrowth,
	"pi":     (*bench).timeLongSession,
	"check":  func(b *bench) { b.timeCheck(b.interfaces[:2]) },
	// Apart, because it takes as long as two other sections.
	"sandbox": func(b *bench) { b.timeCheck(b.interfaces[:1], "--sandbox") },
	"worst":   (*bench).timeWorstCases,
}

type options struct {
	rounds int
	match  *regexp.Regexp
	cpu    bool
}

// failure ends the run. Every step needs the ones before it, so none is worth recovering from.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func main() {
	log.SetFlags(0)
	if err := run(); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run() (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = cause
		default:
			panic(cause)
		}
	}()
	names := flag.String("sections", "small,medium,large,growth,check,pi", "the sections to run; there are also sandbox and worst")
	rounds := flag.Int("rounds", 3, "timed runs of each command through each interface")
	match := flag.String("match", "", "time only the commands whose names match this regular expression")
	cpu := flag.Bool("cpu", false, "report processor time in place of elapsed time, for a busy machine")
	keep := flag.Bool("keep", false, "keep the binary and the generated projects, for profiling")
	flag.Parse()
	if *rounds < 1 || flag.NArg() > 0 {
		return fmt.Errorf("give only flags, and at least one round; see -help")
	}
	for name := range strings.SplitSeq(*names, ",") {
		if sections[name] == nil {
			return fmt.Errorf("no section is named %q; see -help", name)
		}
	}

	scratch := must(os.MkdirTemp("", "pocketto-bench-"))
	if *keep {
		fmt.Println("Files are kept in", scratch)
	} else {
		defer func() { _ = os.RemoveAll(scratch) }()
	}
	b := newBench(scratch, options{rounds: *rounds, match: must(regexp.Compile(*match)), cpu: *cpu})
	defer b.close()
	for name := range strings.SplitSeq(*names, ",") {
		sections[name](b)
	}
	return nil
}
