package review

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
