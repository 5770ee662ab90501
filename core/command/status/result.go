package status

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/format/execlog"
)

// Result is where one plan stands, or every plan of a project.
type Result struct {
	diag.Outcome
	Plans []*Plan `json:"plans"`
	Brief string  `json:"brief,omitempty"` // with --brief: enough to go on from
	// Resumable says, with --brief, that some plan is there to go on with.
	Resumable bool `json:"resumable,omitempty"`

	colours palette
}

// Plan is where a plan stands.
type Plan struct {
	ID            string    `json:"planId"`
	Dir           string    `json:"planDir"`
	Stage         Stage     `json:"stage"`
	Active        bool      `json:"active"`
	TasksDone     int       `json:"tasksDone"`
	TaskCount     int       `json:"taskCount"`
	Phase         *int      `json:"phase"`      // the order of the open phase
	PhaseCount    *int      `json:"phaseCount"` // null without a log
	Blockers      []Blocker `json:"blockers"`
	PendingEvents int       `json:"pendingEvents"`
	Phases        []Phase   `json:"phases,omitempty"` // only when this one plan was asked for

	abandonedFor string
}

// Blocker is a task or a phase that is BLOCKED.
type Blocker struct {
	Subject string `json:"subject"`
	Reason  string `json:"reason" empty:"null"`
}

// Phase is a phase in detail.
type Phase struct {
	Order       int               `json:"order"`
	File        string            `json:"file"`
	Status      string            `json:"status"`
	Pass        string            `json:"pass" empty:"null"`
	ByUser      string            `json:"byUser" empty:"null"` // why the user passed it
	Tasks       []Task            `json:"tasks"`
	Corrections []*jsondoc.Object `json:"corrections"` // as the log has them

	corrections []*execlog.Correction
}

// Task is a task in detail.
type Task struct {
	ID       string   `json:"id"`
	Name     string   `json:"name"`
	Status   string   `json:"status"`
	Commit   string   `json:"doneSha" empty:"null"`
	WaitsFor []string `json:"waitsFor"`
	Reason   string   `json:"reason" empty:"null"` // why it is BLOCKED
	Verdict  string   `json:"verdict" empty:"null"`
	ByUser   string   `json:"byUser" empty:"null"` // why the user passed it

	verdictIsNews  bool // it says more than the status does
	verdictInvalid bool
}

// Print gives the brief or else a line for each plan, and its details if it has them.
func (r *Result) Print(text *diag.Text) {
	if r.Brief != "" {
		text.Indented("", r.Brief)
		return
	}
	if len(r.Plans) == 0 {
		text.Line("There is no plan in %s/plans.", store.Artifacts)
	}
	const stageWidth = len(OldPipeline)
	idWidth := 0
	for _, plan := range r.Plans {
		idWidth = max(idWidth, utf8.RuneCountInString(plan.ID))
	}
	for _, plan := range r.Plans {
		stage := r.colours.paint(string(plan.Stage), plan.Stage.colour(), stageWidth)
		text.Line("%-*s  %s %s", idWidth, plan.ID, stage, plan.progress())
		if plan.abandonedFor != "" {
			text.Line("Abandoned: %s", plan.abandonedFor)
		}
		for _, phase := range plan.Phases {
			phase.print(text, r.colours)
		}
	}
}

// progress is the plan in words, after its name and stage.
func (p *Plan) progress() string {
	const longestReason = 80
	parts := []string{diag.Count(p.TaskCount, "task")}
	if p.PhaseCount != nil {
		parts[0] = fmt.Sprintf("%d/%s", p.TasksDone, parts[0])
	}
	if p.Active && p.Phase != nil && *p.PhaseCount > 1 {
		parts = append(parts, fmt.Sprintf("phase %d of %d", *p.Phase, *p.PhaseCount))
	}
	for _, blocker := range p.Blockers {
		blocked := blocker.Subject + " blocked"
		if blocker.Reason != "" {
			blocked += ": " + diag.Shorten(blocker.Reason, longestReason)
		}
		parts = append(parts, blocked)
	}
	if p.PendingEvents > 0 {
		parts = append(parts, diag.Count(p.PendingEvents, "event")+" pending")
	}
	return diag.Some(parts)
}

func (p Phase) print(text *diag.Text, colours palette) {
	const statusWidth = 8
	remark := ""
	if p.ByUser != "" {
		remark = "; passed by the user: " + p.ByUser
	}
	text.Line("\nPhase %d: %s (%s%s)", p.Order, colours.status(p.Status, 0), p.File, remark)
	for _, task := range p.Tasks {
		text.Line("  %-4s %s %s%s", task.ID, colours.status(task.Status, statusWidth), task.Name, task.remarks())
	}
	for _, correction := range p.corrections {
		text.Line("  correction %s", strings.TrimSpace(git.Short(correction.Commit())+" "+correction.ForTask()))
	}
}

// remarks is what follows the task's name, in brackets. It may be empty.
func (t Task) remarks() string {
	var remarks []string
	remark := func(applies bool, text string) {
		if applies {
			remarks = append(remarks, text)
		}
	}
	remark(t.Commit != "", git.Short(t.Commit))
	remark(t.WaitsFor != nil, "waits for "+diag.Some(t.WaitsFor))
	remark(t.Reason != "", t.Reason)
	remark(t.ByUser != "", "passed by the user: "+t.ByUser)
	remark(t.verdictIsNews, t.Verdict)
	remark(t.verdictInvalid, "verdict invalid")
	if remarks == nil {
		return ""
	}
	return " (" + strings.Join(remarks, "; ") + ")"
}
