package shell

import "testing"

func TestNoFallbackOrLauncherHidesTheSuite(t *testing.T) {
	t.Parallel()
	for _, command := range []string{
		`suite || node -e "console.log('failed')"`, `suite || python3 -c 'print("failed")'`,
		"git commit -m x || suite", "command -v nope >/dev/null && nope; suite", "which nope && nope; suite",
		"command -v suite && suite; echo done", `cp suite a.sh; find . -name a.sh -exec {} \;`,
	} {
		kept, _, err := WithoutPublishing(command)
		if err != nil || !passes(t, "bash", kept, "0") || passes(t, "bash", kept, "1") {
			t.Errorf("%s became %q (%v), which does not give the suite's status", command, kept, err)
		}
	}
	if passes(t, "bash", "command -v nope && nope; echo done", "0") {
		t.Error("a command passes whose only test is not installed")
	}
	for _, command := range []string{
		"npx -c './suite | tail'", "npm exec --call='suite; true'", "npx --call 'a || true'",
	} {
		if _, err := NewWatch(command); err == nil {
			t.Errorf("%s may run", command)
		}
	}
	for command, want := range map[string]string{
		`a && npx -c "git push origin main:h"`: "a", `a && npx --call="git push"`: "a",
		"git commit -m x || exit 1; a": ": || exit 1; a",
	} {
		if got, _, err := WithoutPublishing(command); got != want || err != nil {
			t.Errorf("%q: got %q, %v", command, got, err)
		}
	}
}
