package guard

import (
	"strings"
	"testing"

	"pocketto/host"
)

func TestUnblockingIsTheUsersDecision(t *testing.T) {
	for _, subject := range []string{" --task T1", ""} {
		p := started(t)
		update := func(status string) string { return "log update " + planDir + " phase-1.md " + status + subject }
		asAgent := func(status string, grants ...string) string {
			args := strings.Fields(update(status) + " --json")
			return p.Call(host.Request{Args: args, Agent: true, Grants: grants}, nil).Code
		}
		expect(t, p, "allow", "", "bash", "command", "pocketto "+update("WAITING"))
		for range 2 {
			if code := asAgent("BLOCKED --reason key"); code != "" {
				t.Fatalf("blocking%s: %s", subject, code)
			}
		}
		expect(t, p, "ask", "", "bash", "command", "pocketto "+update("waiting"))
		if code := asAgent("WAITING"); code != "DECISION_REQUIRED" {
			t.Errorf("unblocking%s unasked: %q", subject, code)
		}
		if code := asAgent("WAITING", "unblock"); code != "" || strings.Contains(p.Read(logFile), "BLOCKED") {
			t.Errorf("unblocking%s with a grant: %q", subject, code)
		}
	}
}
