package github

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pocketto/conformance/testbed"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
)

// These run the built modules, so `npm run build` comes first.
func TestBothHostsDeliverAPlanAlike(t *testing.T) {
	t.Parallel()
	start := finished(t, "stacked")
	start.fail("T2", "src/T2.sh:1 Fold it")
	binary := filepath.Join(t.TempDir(), "pocketto")
	build := exec.Command("go", "build", "-buildvcs=false", "-o", binary, "../../host/cmd/pocketto")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	node, err := filepath.Abs("../../pi-extension/cli.js")
	must(t, err)
	// go test must see these, or it would reuse a result from before they changed.
	for _, module := range []string{"pocketto", "enterprise"} {
		_, err := os.Stat("../../wasm/" + module + ".wasm")
		must(t, err)
	}
	var outcomes []string
	for _, program := range []string{binary, node} {
		s := start.fork(t)
		pocketto := func(args ...string) string {
			t.Helper()
			s.now = s.now.Add(time.Hour)
			s.setEnv("POCKETTO_LIFECYCLE_NOW", store.Timestamp(s.now))
			command := exec.Command(program, args...)
			// Not the root, which is where the adapter must run.
			command.Dir, command.Env = s.Path("docs"), append(s.Env, testbed.CacheSetting())
			output, err := command.CombinedOutput()
			if err != nil {
				t.Fatalf("%s %v: %v\n%s", program, args, err, output)
			}
			return string(output)
		}
		drain := []string{"lifecycle", "drain", s.Path(specDir)}
		contains(t, pocketto("enterprise", "preflight"), "logged in as "+Viewer)

		// The registration's time limit ends the module and its gh, though GitHub never answers.
		const registration = ".pocket/lifecycle-adapter.json"
		usual := s.Read(registration)
		s.Write(registration, jsondoc.Pretty(s.parse(registration).Set("timeout_ms", 500)))
		pocketto("lifecycle", "trust", "..")
		s.hub.Pause(func() {
			s.hub.Intercept = func(r *http.Request) *Answer { <-r.Context().Done(); return Refusal(502, "Too late") }
		})
		contains(t, pocketto(drain...), "ADAPTER_TIMEOUT")
		s.hub.Pause(func() { s.hub.Intercept = nil })
		s.Write(registration, usual)
		pocketto("lifecycle", "trust", "..")

		// The suggested command works as printed.
		_, suggested, _ := strings.Cut(pocketto(drain...), " enterprise consent-push ")
		line, _, _ := strings.Cut(suggested, "\n")
		pocketto(append([]string{"enterprise", "consent-push"}, strings.Fields(line)...)...)
		pocketto("enterprise", "install", "--push-consent", "phase-branches")
		contains(t, pocketto(drain...), "4 events delivered, 0 waiting.")
		s.holds(append(append(wholeStack[:3:3], "on #2 src/T2.sh:1 Fold it"), wholeStack[3:]...)...)
		outcomes = append(outcomes, s.Read(metaFile)+s.hub.Issue(1).Body+s.hub.Issue(3).Body)
	}
	equal(t, outcomes[0], outcomes[1])
}
