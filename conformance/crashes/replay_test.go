package crashes

import (
	"slices"

	"pocketto/conformance/story"
	"pocketto/core/base/world"
)

// Most of a trial's time would go to git, doing in each run what it did in the
// last. While a run has made the same writes as the undisturbed one, its disk
// is the same, so a program's answer and changes can be taken from there. From
// the first write that differs or fails, every program really runs.

// write is a call of the undisturbed run that may have changed the disk.
type write struct {
	call, reply   []string
	before, after story.Tree
}

func mayWrite(call []string) bool {
	return slices.Contains([]string{"replace", "claim", "release", "remove", "move", "mkdir", "run"}, call[0])
}

// essence is a call less what differs by chance: a scratch file's name, and a lock's owner.
func essence(call []string) []string {
	switch call[0] {
	case "claim":
		return call[:2]
	case "replace":
		return slices.Concat(call[:2], call[3:])
	}
	return call
}

// replay follows one run along the undisturbed run's writes.
type replay struct {
	*trial
	ahead []write // empty once the run has gone its own way
}

func (r *replay) serve(real world.Host, call []string) []string {
	if !mayWrite(call) {
		return real(call...)
	}
	if len(r.ahead) == 0 || !slices.Equal(essence(r.ahead[0].call), essence(call)) {
		r.ahead = nil
		return real(call...)
	}
	known := r.ahead[0]
	r.ahead = r.ahead[1:]
	if call[0] != "run" {
		return real(call...)
	}
	known.after.Restore(r.T, r.base, known.before)
	return slices.Clone(known.reply)
}

func (r *replay) fail(call []string) []string {
	if mayWrite(call) {
		r.ahead = nil
	}
	return []string{"io", "input/output error"}
}
