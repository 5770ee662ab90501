package execlog

import (
	"strings"

	"pocketto/core/base/jsondoc"
)

// SharedKey marks a task that the user accepted with no commit of its own.
const SharedKey = "duplicate_sha_allowed"

// StoredPhases is "phases" as the file has it, unknown keys included.
func (l *Log) StoredPhases() []*jsondoc.Object { return l.Children("phases") }

// PlanType is "flat" or "phased".
func (l *Log) PlanType() string { return l.Header.Text("plan_type") }

// DateStarted is the day on which the log was started.
func (l *Log) DateStarted() string { return l.Header.Text("date_started") }

// DateCompleted is empty until the plan is closed.
func (l *Log) DateCompleted() string { return l.Header.Text("date_completed") }

// AbandonedReason is empty unless the plan was given up.
func (l *Log) AbandonedReason() string { return l.Header.Text("abandoned_reason") }

// MarkDone closes the plan.
func (l *Log) MarkDone(today string) { l.Header.Set("status", Done, "date_completed", today) }

// Abandon gives the plan up.
func (l *Log) Abandon(today, reason string) {
	l.Header.Set("status", Abandoned, "date_abandoned", today, "abandoned_reason", reason)
}

// TakeUp undoes Abandon.
func (l *Log) TakeUp() {
	l.Header.Set("status", InProgress).Delete("date_abandoned").Delete("abandoned_reason")
}

// Rebuild replaces the phases with ones in which nothing has happened. The baseline stays.
func (l *Log) Rebuild(outlines []Outline) {
	l.Header.Set("status", InProgress, "pipeline", Pipeline).Delete("amendments")
	l.Set("phases", []any{})
	l.Refresh()
	l.Arrange(outlines, false)
}

// StartStack records that the first phase's branch grows from base, at the commit fork.
func (l *Log) StartStack(branch, base, fork string) {
	root := jsondoc.New("branch", base, "sha", fork)
	l.Stack(jsondoc.New("mode", "stacked", "root_base", root), branch)
}

// KeepStack gives a log that starts over the stack of the one before.
func (l *Log) KeepStack(before *Log, branch string) {
	l.Stack(before.Header.Child("phase_branches"), branch)
}

// Amendment is how the tasks of a plan in execution changed.
type Amendment struct {
	Added   []string `json:"added"`
	Dropped []string `json:"dropped"`
	Moved   []string `json:"moved"` // to another phase
	Rewired []string `json:"dependencies_changed"`
}

// AddAmendment appends to the header's list.
func (l *Log) AddAmendment(today string, amendment Amendment) {
	l.Header.Append("amendments", jsondoc.New("date", today).Merge(jsondoc.From(amendment)))
}

// Content tells whether a change changed anything.
func (p *Phase) Content() string { return jsondoc.Compact(p.Object) }

// Reason is why the phase is BLOCKED, or empty.
func (p *Phase) Reason() string { return p.Text(ReasonKey) }

// BaseBranch is the branch that the phase's own grows from.
func (p *Phase) BaseBranch() string { return p.Text("base_branch") }

// SetBranch gives a stacked phase its branch.
func (p *Phase) SetBranch(branch, base string) { p.Set("branch", branch, "base_branch", base) }

// MarkDone closes the phase.
func (p *Phase) MarkDone() { p.Set("status", Done) }

// Move gives the phase a status, and a reason unless that is empty.
func (p *Phase) Move(status, reason string) {
	inReview := p.Status() == Review
	switch {
	case !inReview && status == Review:
		p.Delete(LeftReviewKey).Set(proofKey, proofRules)
	case inReview && status == Blocked:
		p.Set(LeftReviewKey, true)
	}
	move(p.Object, status, reason)
}

// AddTask appends a task. The log's view shows it after Refresh.
func (p *Phase) AddTask(entry Entry, status string, fileLast bool) {
	p.Append("tasks", entry.Object(status, fileLast))
}

// Content tells whether a change changed anything.
func (t *Task) Content() string { return jsondoc.Compact(t.Object) }

// StoredID is the id in the letter case of the file.
func (t *Task) StoredID() string { return t.Text("id") }

// StoredCommit is the done_sha, whatever the status.
func (t *Task) StoredCommit() string { return t.Text("done_sha") }

// PacketFile is the task's own file, from the plan's folder, or empty.
func (t *Task) PacketFile() string { return t.Text("file") }

// Reason is why the task is BLOCKED, or empty.
func (t *Task) Reason() string { return t.Text(ReasonKey) }

// Move gives the task a status, and a reason unless that is empty.
func (t *Task) Move(status, reason string) { move(t.Object, status, reason) }

// SetCommit records where the task was finished. A shared commit is not the task's own.
func (t *Task) SetCommit(commit string, shared bool) {
	t.Set("done_sha", commit, proofKey, proofRules)
	if shared {
		t.Set(SharedKey, true)
	}
}

// move keeps the letter case and the reason of a status that stays.
func move(object *jsondoc.Object, status, reason string) {
	if !strings.EqualFold(object.Text("status"), status) {
		object.Set("status", status).Delete(ReasonKey)
	}
	if reason != "" {
		object.Set(ReasonKey, reason)
	}
}

// NewCorrection is a correction that is not yet in the log. The task may be nil.
func (p *Phase) NewCorrection(commit string, files []string, task *Task) *Correction {
	correction := &Correction{Object: jsondoc.New("sha", commit), Phase: p}
	correction.Merge(jsondoc.From(ListFiles(files)))
	if task != nil {
		correction.Set("for_task", task.ID)
	}
	return correction
}

// AddCorrection appends a correction, with the tasks that must be reviewed again.
func (p *Phase) AddCorrection(correction *Correction, affected []string) {
	p.Append("corrections", correction.Set("affected_tasks", affected, proofKey, proofRules))
}

// ListedFiles is the first files that the correction changed; see FileList.
func (c *Correction) ListedFiles() []string { return c.Texts("files") }
