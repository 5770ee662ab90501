// Package execlog is the format of log.json: a plan's phases, tasks and their states.
package execlog

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/format/plan"
)

// File is the log's name in a plan's folder.
const File = "log.json"

// Pipeline is the generation of rules that we write and enforce.
const Pipeline = 5

// States of tasks and phases, and of the whole plan.
const (
	Waiting    = "WAITING"
	Review     = "REVIEW"
	Done       = "DONE"
	Blocked    = "BLOCKED"
	InProgress = "IN_PROGRESS"
	Abandoned  = "ABANDONED"
)

// Statuses are those that a phase can have.
var Statuses = []string{Waiting, Review, Done, Blocked}

// Log is a view of the document; changes to its parts change the document.
type Log struct {
	*store.Document
	Header *jsondoc.Object
	Phases []*Phase
	Tasks  []*Task
	byID   map[string]*Task
}

// Phase is one element of "phases".
type Phase struct {
	*jsondoc.Object
	Position    int // in the log, from 0
	Tasks       []*Task
	Corrections []*Correction
}

// Task is one element of a phase's "tasks".
type Task struct {
	*jsondoc.Object
	ID    string // in capitals
	Phase *Phase
}

// Correction is a commit that fixed finished work.
type Correction struct {
	*jsondoc.Object
	Phase *Phase
}

// New is an empty log that starts today.
func New(planDir, today, baseline string) *Log {
	header := jsondoc.New(
		"plan_dir", planDir, "plan_type", "flat", "status", InProgress, "date_started", today,
		"date_completed", nil, "baseline_sha", jsondoc.OrNull(baseline), "pipeline", Pipeline,
	)
	return view(&store.Document{Object: jsondoc.New("header", header, "phases", []any{}), Source: &store.Source{}})
}

func view(document *store.Document) *Log {
	log := &Log{Document: document, Header: document.Child("header")}
	log.Refresh()
	return log
}

// Refresh rebuilds the view after phases or tasks were added to the document.
func (l *Log) Refresh() {
	l.Phases, l.Tasks, l.byID = nil, nil, map[string]*Task{}
	for i, object := range l.Children("phases") {
		phase := &Phase{Object: object, Position: i}
		for _, entry := range object.Children("tasks") {
			task := &Task{entry, strings.ToUpper(entry.Text("id")), phase}
			// pocketto-pi lists a task twice if the overview repeats its heading, and updates only the first.
			if l.byID[task.ID] == nil {
				l.byID[task.ID], l.Tasks, phase.Tasks = task, append(l.Tasks, task), append(phase.Tasks, task)
			}
		}
		for _, entry := range object.Children("corrections") {
			phase.Corrections = append(phase.Corrections, &Correction{entry, phase})
		}
		l.Phases = append(l.Phases, phase)
	}
}

// Encode is the file's content.
func (l *Log) Encode() string { return jsondoc.Pretty(l.Object) }

// Task finds a task by id, in any letter case.
func (l *Log) Task(id string) *Task { return l.byID[strings.ToUpper(strings.TrimSpace(id))] }

// Status is that of the whole plan.
func (l *Log) Status() string { return strings.ToUpper(l.Header.Text("status")) }

// Baseline is the commit at which the plan started, or empty.
func (l *Log) Baseline() string { return l.Header.Text("baseline_sha") }

// Stacked reports whether each phase has a branch of its own.
func (l *Log) Stacked() bool { return l.Header.Child("phase_branches").Text("mode") == "stacked" }

// Amended reports whether the log, not the plan's graph, decides the phases.
func (l *Log) Amended() bool { return l.Header.Has("amendments") }

// Open is the first phase with anything unfinished, or nil.
func (l *Log) Open() *Phase {
	for _, phase := range l.Phases {
		if phase.Status() != Done || len(phase.Unfinished()) > 0 {
			return phase
		}
	}
	return nil
}

// After is the next phase, or nil.
func (l *Log) After(phase *Phase) *Phase {
	if phase.Position+1 < len(l.Phases) {
		return l.Phases[phase.Position+1]
	}
	return nil
}

// HasProgress reports whether starting over would lose anything.
func (l *Log) HasProgress() bool { return slices.ContainsFunc(l.Phases, (*Phase).Started) }

// FindPhase matches a path, relative to the plan's folder, with a phase.
func (l *Log) FindPhase(name string) *Phase {
	base := path.Base(name)
	renamed := strings.Replace(base, "execution-plan-phase-", "phase-", 1)
	for _, matches := range []func(file string) bool{
		func(file string) bool { return file == name },
		func(file string) bool { return path.Base(file) == base },
		func(file string) bool { return file == "execution-plan/"+renamed },
		func(file string) bool {
			return (len(l.Phases) == 1 || file == "execution-plan/index.md") && (base == "execution-plan.md" || base == "index.md")
		},
	} {
		for _, phase := range l.Phases {
			if matches(phase.File()) {
				return phase
			}
		}
	}
	return nil
}

// Order is the phase's number.
func (p *Phase) Order() int { return p.Int("order") }

// Key names the phase in reviews, events and branches.
func (p *Phase) Key() string { return "phase-" + strconv.Itoa(p.Order()) }

// File is relative to the plan's folder.
func (p *Phase) File() string { return p.Text("file") }

// Status is in capitals.
func (p *Phase) Status() string { return strings.ToUpper(p.Text("status")) }

// Branch is empty unless the plan is stacked and has come this far.
func (p *Phase) Branch() string { return p.Text("branch") }

// Reviewed reports whether the phase has got as far as REVIEW.
func (p *Phase) Reviewed() bool { return p.Status() == Review || p.Status() == Done }

// Started reports whether anything has happened in the phase.
func (p *Phase) Started() bool {
	return p.Status() != Waiting || len(p.Corrections) > 0 ||
		slices.ContainsFunc(p.Tasks, func(t *Task) bool { return t.Status() != Waiting || t.Get("done_sha") != nil })
}

// Unfinished lists the tasks that are not DONE.
func (p *Phase) Unfinished() []*Task {
	return slices.DeleteFunc(slices.Clone(p.Tasks), (*Task).IsDone)
}

// Name is the task's name.
func (t *Task) Name() string { return diag.Name(t.Text("name")) }

// Status is in capitals.
func (t *Task) Status() string { return strings.ToUpper(t.Text("status")) }

// IsDone reports whether the task is DONE.
func (t *Task) IsDone() bool { return t.Status() == Done }

// Commit is the done_sha of a DONE task, as stored.
func (t *Task) Commit() string {
	if !t.IsDone() {
		return ""
	}
	return t.Text("done_sha")
}

// Depends reads "T1, T2" or an array of ids.
func (t *Task) Depends() []string {
	return plan.MentionedIDs(strings.ToUpper(t.Text("depends") + " " + strings.Join(t.Texts("depends"), " ")))
}

// IDs lists the tasks' ids.
func IDs(tasks []*Task) []string {
	ids := make([]string, len(tasks))
	for i, task := range tasks {
		ids[i] = task.ID
	}
	return ids
}

// Commit is as stored.
func (c *Correction) Commit() string { return c.Text("sha") }

// ForTask is empty when the correction named none.
func (c *Correction) ForTask() string { return strings.ToUpper(c.Text("for_task")) }

// Relinks lists the mappings from rewritten commits to their successors.
func (l *Log) Relinks() []*jsondoc.Object { return l.Header.Children("relinks") }

const (
	ReasonKey = "blocked_reason"
	// LeftReviewKey tells `lifecycle repair` that the log has seen the phase's event.
	LeftReviewKey = "left_review"
)

// BlockedReason is why the phase is BLOCKED. It may be empty.
func (p *Phase) BlockedReason() string { return p.Text(ReasonKey) }

// BlockedReason is why the task is BLOCKED. It may be empty.
func (t *Task) BlockedReason() string { return t.Text(ReasonKey) }
