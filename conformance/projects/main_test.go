package projects

import (
	"flag"
	"testing"
)

// The property tests are seeded and short; -rapid.seed and -rapid.checks widen them.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "40", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}
