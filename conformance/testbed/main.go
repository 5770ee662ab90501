// Package testbed gives the tests of every package the same surroundings: a
// quick and fenced temporary folder, seeded properties, one cache of compiled
// modules, and the few reasons for which a test may be left out.
package testbed

import (
	"flag"
	"fmt"
	"hash/crc32"
	"log"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// Settings are what differs between packages.
type Settings struct {
	// Checks is how many cases a property tries, unless -rapid.checks says otherwise.
	Checks int
	// ShortOneIn makes -short run about one test in so many, unless -run names the tests.
	ShortOneIn int
}

// Main runs a package's tests, and returns their exit status.
func Main(m *testing.M, settings Settings) int {
	if settings.Checks > 0 {
		setFlag("rapid.checks", strconv.Itoa(settings.Checks))
		setFlag("rapid.seed", "1")
		setFlag("rapid.nofailfile", "true")
		setFlag("rapid.shrinktime", "10s")
	}
	flag.Parse()
	chosen := flag.Lookup("test.run").Value.String() != "" || flag.Lookup("test.list").Value.String() != ""
	if testing.Short() && settings.ShortOneIn > 1 && !chosen {
		setFlag("test.run", sample(settings.ShortOneIn))
	}
	dir, err := NewScratch()
	must(err)
	defer func() { _ = os.RemoveAll(dir) }()
	must(os.Setenv("TMPDIR", dir))
	return m.Run()
}

// sample is a pattern for some of this program's tests. It goes by each name
// alone, so that a new test does not change which others run.
func sample(oneIn int) string {
	listed, err := exec.Command(os.Args[0], "-test.list", ".").Output()
	must(err)
	names := slices.DeleteFunc(strings.Fields(string(listed)), func(name string) bool {
		return crc32.ChecksumIEEE([]byte(name))%uint32(oneIn) != 0
	})
	return fmt.Sprintf("^(%s)$", strings.Join(names, "|"))
}

func setFlag(name, value string) { must(flag.Set(name, value)) }

func must(err error) {
	if err != nil {
		log.Panic(err)
	}
}
