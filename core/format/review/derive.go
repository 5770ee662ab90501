package review

import (
	"slices"
	"strings"

	"pocketto/core/base/jsondoc"
)

// Subject is what was reviewed, and when.
type Subject struct {
	ID, Name  string // a task's; or a phase's key and file
	Commit    string
	Timestamp string
	Unchanged bool // the task changed no file
}

// Repeats reports whether the record already holds this judgement of this commit, in this window.
func (r Record) Repeats(j *Judgement, commit string, b Budget) bool {
	sameWindow := r.Child("loop_info").Int("recovery_window") == b.Window
	return r.Problem == nil && r.Commit() == commit && r.Text("judgement") == j.Fingerprint() && sameWindow
}

// history is the earlier rounds, the newest last, for the record that replaces this one.
func (r Record) history() []any {
	if r.Object == nil {
		return nil
	}
	round := &jsondoc.Object{Members: slices.Clone(r.Members)}
	return append(r.List("history"), round.Delete("history").Delete("windows").Delete("answers"))
}

func reviewerMode(j *Judgement) string {
	if j == nil || j.ByUser != "" {
		return "main-agent"
	}
	return "read-only"
}

// Next is the verdict that follows this one, which may be missing.
func (v *Verdict) Next(subject Subject, j *Judgement, b Budget) *jsondoc.Object {
	var compliance, quality []Finding
	var instructions []string
	for _, f := range j.withCarried(v.Findings()) {
		if f.Type != "" && f.Severity != Minor {
			compliance = append(compliance, f)
		} else {
			quality = append(quality, f)
		}
		if f.Severity != Minor {
			instructions = append(instructions, f.Summary())
		}
	}
	first := jsondoc.New("status", "PASS", "issues", objects(compliance), "concerns_addressed", []any{})
	second := jsondoc.New("status", "PASS", "strengths", j.Strengths, "issues", objects(quality), "assessment", "Approved")
	overall := Passed
	if compliance != nil {
		overall = Failed
		first.Set("status", "FAIL")
		second.Set("status", "SKIPPED", "assessment", "N/A")
	}
	if len(Blocking(quality)) > 0 {
		overall = Failed
		second.Set("status", "FAIL", "assessment", "Request Changes")
	}
	verdict := jsondoc.New(
		"task_id", subject.ID, "task_name", subject.Name, "cycle", v.Int("cycle")+1, "timestamp", subject.Timestamp,
		"reviewer_mode", reviewerMode(j), "reviewer_config", "batch-parallel", "stage_1", first, "stage_2", second,
		"overall", overall, "fix_instructions", strings.Join(instructions, "\n"), "loop_info", b.loop(),
	)
	if subject.Unchanged && overall == Passed {
		verdict.Set("skip_reason", "no_file_changes")
		verdict.Child("loop_info").Set("current_cycle", 1, "max_cycles", 1, "cycles_remaining", 0)
	}
	if len(j.Notes.Members) > 0 {
		verdict.Set("notes", j.Notes)
	}
	return v.sign(verdict, subject, j)
}

func (r Record) sign(next *jsondoc.Object, subject Subject, j *Judgement) *jsondoc.Object {
	next.Set("reviewed_sha", subject.Commit)
	if j != nil {
		next.SetText("by_user", j.ByUser).Set("judgement", j.Fingerprint())
	}
	if answers := r.answersAfter(j); answers != nil {
		next.Set("answers", answers)
	}
	if r.Has("windows") {
		next.Set("windows", r.Get("windows"))
	}
	if history := r.history(); history != nil {
		next.Set("history", history)
	}
	return next
}

// Next is the pass that follows this one, which may be missing. With no
// judgement it is the skipped pass of a phase with one task.
func (p *Pass) Next(subject Subject, j *Judgement) *jsondoc.Object {
	b := p.Budget()
	pass := jsondoc.New(
		"phase_key", subject.ID, "phase_file", subject.Name, "timestamp", subject.Timestamp,
		"reviewer_mode", reviewerMode(j), "findings", []any{}, "loop_info", b.loop(),
	)
	status := PassClean
	switch {
	case j == nil:
		pass.Set("skip_reason", "single_task_phase").Child("loop_info").Set("max_cycles", 1, "cycles_remaining", 0)
	case !j.Passes() && b.Failures >= MaxRounds:
		status = Checkpoint
	case !j.Passes():
		status = PassFindings
	case p.Object != nil && p.Status() != PassClean:
		status = PassResolved
	}
	if j != nil {
		pass.Set("findings", objects(j.withCarried(p.Findings())))
		if len(j.Notes.Members) > 0 {
			pass.Set("notes", j.Notes)
		}
	}
	return p.sign(pass.Set("status", status), subject, j)
}

// Rounds lists a review's earlier rounds and then itself.
func Rounds(review *jsondoc.Object) []*jsondoc.Object {
	if review == nil {
		return nil
	}
	return append(review.Children("history"), review)
}

// Settled lists the blocking findings of a passing review's earlier rounds: those that a
// later reviewer no longer found, and those that were open when the user gave a pass.
func (r Record) Settled() (cleared, overridden []Finding) {
	rounds, seen := Rounds(r.Object), map[string]bool{}
	for i := len(rounds) - 2; i >= 0; i-- {
		round := Record{Object: rounds[i]}
		for _, f := range Blocking(append((&Verdict{round}).Findings(), (&Pass{round}).Findings()...)) {
			switch {
			case seen[f.Description]:
			case rounds[i+1].Text("by_user") != "":
				overridden = append(overridden, f)
			default:
				cleared = append(cleared, f)
			}
			seen[f.Description] = true
		}
	}
	return cleared, overridden
}

// Notes is a phase's notes: the facts given, and every note of the existing
// file and of the reviews, once each.
func Notes(existing Record, subject Subject, status string, tasks, verification, reviews []*jsondoc.Object) *jsondoc.Object {
	notes := jsondoc.New("contract", 1, "phase_key", subject.ID, "phase_file", subject.Name).Merge(existing.Object).
		Set("recorded_at", subject.Timestamp, "phase_verdict", status, "tasks", tasks)
	add := func(list, key string, note *jsondoc.Object) {
		kept := slices.DeleteFunc(notes.Children(list), func(other *jsondoc.Object) bool { return other.Text(key) == note.Text(key) })
		notes.Set(list, append(kept, note))
	}
	notes.Set("verification", notes.List("verification"))
	for _, check := range verification {
		add("verification", "check", check)
	}
	defaults := map[string][]any{
		"obstacles":       {"summary", "", "resolution", "", "evidence", []any{}},
		"decisions":       {"kind", "implementation", "decision", "", "rationale", "", "source", "review"},
		"recommendations": {"suggestion", "", "evidence", ""},
	}
	for _, kind := range NoteKinds {
		notes.Set(kind[0], notes.List(kind[0]))
		for _, review := range reviews {
			for _, note := range review.Child("notes").Children(kind[0]) {
				add(kind[0], kind[1], jsondoc.New(defaults[kind[0]]...).Merge(note))
			}
		}
	}
	return notes
}
