package github

import (
	"testing"
	"time"

	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
)

func TestAKilledDrainsClaimLastsOnlyForARequestUnderWay(t *testing.T) {
	t.Parallel()
	const claimFile, journalFile, deadPID = specDir + "/.lifecycle.lock", specDir + "/lifecycle.json", 1 << 30
	for name, c := range map[string]struct {
		change func(claim *jsondoc.Object)
		status string
	}{
		"dead":                 {func(claim *jsondoc.Object) { claim.Set("owner_pid", deadPID) }, "succeeded"},
		"alive":                {func(*jsondoc.Object) {}, "claimed"},
		"dead, with a program": {func(claim *jsondoc.Object) { claim.Set("owner_pid", deadPID).Delete("adapter_in_process") }, "claimed"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := withSpec(t, "")
			var claim *jsondoc.Object
			var journal string
			// These two files are what a drain leaves when it is killed at this point.
			s.around = func(world.Host, []string) []string {
				claim, journal = s.parse(claimFile), s.Read(journalFile)
				panic(killed{})
			}
			s.drain(approved)
			c.change(claim)
			s.Write(claimFile, jsondoc.Compact(claim))
			s.Write(journalFile, journal)
			s.around = nil

			after := func(wait time.Duration) *jsondoc.Object {
				s.now = s.now.Add(wait)
				return s.must("lifecycle", "drain", specDir).Children("deliveries")[0]
			}
			end := after(time.Second).Text("lease_expires_at")
			equal(t, end == store.Timestamp(s.now.Add(30*time.Second)), c.status == "succeeded")
			equal(t, after(29*time.Second).Text("reason"), "claim-held")
			equal(t, after(time.Second).Text("status"), c.status)
		})
	}
}
