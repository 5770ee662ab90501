package review

import "pocketto/core/base/jsondoc"

// Cycle counts the audits of the task, from 1.
func (v *Verdict) Cycle() int { return v.Int("cycle") }

// MarkLearner says that the work was a learner's; see LearnerKey.
func (v *Verdict) MarkLearner() { v.Set(LearnerKey, true) }

// TaskNote is the verdict as an entry of "tasks" in a phase's notes.
func (v *Verdict) TaskNote(id, name, commit string) *jsondoc.Object {
	return jsondoc.New("task_id", id, "name", name, "done_sha", commit, "verdict", v.Overall())
}

// Skipped reports a pass that was given with no reviewer.
func (p *Pass) Skipped() bool { return p.Has("skip_reason") }
