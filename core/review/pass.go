package review

import (
	"pocketto/core/diag"
	"pocketto/core/git"
	"pocketto/core/world"
)

// A phase pass's "status". Any other means that the pass is unfinished.
const (
	PassClean    = "PHASE_PASS_CLEAN"
	PassResolved = "PHASE_PASS_RESOLVED"
	PassFindings = "PHASE_PASS_FINDINGS"
	Checkpoint   = "RECOVERY_CHECKPOINT"
	PassBlocked  = "PHASE_BLOCKED"
)

// PassFile is the path of a phase's pass, from the plan's folder.
func PassFile(phaseKey string) string { return Dir + "/phase-pass-" + phaseKey + ".json" }

// NotesFile is the path of a phase's notes.
func NotesFile(phaseKey string) string { return Dir + "/phase-notes-" + phaseKey + ".json" }

// Pass is the review of what crosses a phase's tasks.
type Pass struct{ Record }

// ReadPass reads a phase's pass, and checks that it agrees with itself.
func ReadPass(w *world.World, planDir, phaseKey string) (*Pass, error) {
	record, err := readRecord(w, world.Join(planDir, PassFile(phaseKey)), "PHASE_PASS_INVALID")
	p := &Pass{record}
	invalid := func(key, message string) {
		p.Problem = diag.Fail("PHASE_PASS_INVALID", "%s", message).At(p.Where(key)).Remedy("run the pass of %s again and write its record anew", phaseKey)
	}
	switch {
	case p.Object == nil:
	case p.Has("phase_key") && p.Text("phase_key") != phaseKey:
		invalid("phase_key", `"phase_key" must be `+phaseKey+", as in the file's name")
	case p.Get("reviewed_sha") != nil && !git.IsID(p.Commit()):
		invalid("reviewed_sha", `"reviewed_sha" must be the id of a commit`)
	case p.Status() == PassClean && len(Blocking(p.Findings())) > 0:
		invalid("findings", "this pass is clean, but it has a finding that is not Minor")
	}
	return p, err
}

// Status is in capitals.
func (p *Pass) Status() string { return word(p.Object, "status") }

// Passes reports a coherent pass that is clean or resolved.
func (p *Pass) Passes() bool {
	return p.Problem == nil && (p.Status() == PassClean || p.Status() == PassResolved)
}

// Findings lists what the pass found.
func (p *Pass) Findings() []Finding {
	return findingsOf(p.List("findings"), p.Status() != PassClean && p.Status() != PassResolved)
}

// ReadNotes reads a phase's narrative, which never blocks anything.
func ReadNotes(w *world.World, planDir, phaseKey string) (Record, error) {
	notes, err := readRecord(w, world.Join(planDir, NotesFile(phaseKey)), "PHASE_NOTES_INVALID")
	// The file may be written by hand, and is copied into the closeout.
	if notes.Object != nil {
		redactAll(notes.Object)
	}
	return notes, err
}
