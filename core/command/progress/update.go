// Package progress starts a plan's log, and moves its tasks and phases.
package progress

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/format/execlog"
	"pocketto/core/format/journal"
	"pocketto/core/model/history"
	"pocketto/core/rules/gate"
)

// Move is a change of status asked of `log update`.
type Move struct {
	Status         string // in capitals
	Task           string // empty for the phase itself
	Commit         string
	Reason         string
	AllowDuplicate bool
}

// Update moves a task or a phase through its gate.
func Update(w *world.World, planDir, phaseFile string, move Move) (*diag.Report, error) {
	return change.Plan(w, planDir, func(p *change.Locked) (*diag.Report, error) {
		phase, err := p.FindPhase(phaseFile)
		if err != nil {
			return nil, err
		}
		if move.Task == "" {
			return movePhase(p, phase, move)
		}
		task := p.Log.Task(move.Task)
		switch {
		case len(phase.Tasks) == 0:
			return nil, diag.Fail("NO_TASKS", "phase %d lists no tasks", phase.Order()).Remedy("fill them in: %s", p.Command("log", "init", p.Arg()))
		case task == nil || task.Phase != phase:
			refusal := diag.Fail("TASK_NOT_FOUND", "%s is not a task of phase %d", diag.Quoted(move.Task), phase.Order())
			if task != nil {
				return nil, refusal.Remedy("it is in %s", task.Phase.File())
			}
			return nil, refusal.Remedy("name one of: %s", diag.Some(execlog.IDs(phase.Tasks)))
		case move.Status == execlog.Done:
			if err := p.Gather(move.Commit); err != nil {
				return nil, err
			}
		}
		return MoveTask(p, task, move)
	})
}

// MoveTask needs the task's phase and the commit gathered for a move to DONE.
func MoveTask(p *change.Locked, task *execlog.Task, move Move) (*diag.Report, error) {
	findings := gate.TaskStatus(p.Ledger, task, move.Status)
	if move.Status == execlog.Done {
		findings = gate.TaskDone(p.Snapshot, task, move.Commit, move.AllowDuplicate)
	}
	if err := findings.Err(); err != nil {
		return nil, err
	}
	old, before := task.Status(), jsondoc.Compact(task.Object)
	var collision any
	if move.Status == execlog.Done && task.Commit() == "" {
		commit := p.History.Resolve(move.Commit)
		if others := gate.Sharers(p.Snapshot, task, commit); len(others) > 0 {
			collision = others
		}
		borrowed := gate.Borrowed(p.Snapshot, task, commit)
		if task.Set("done_sha", commit); borrowed {
			task.Set(history.SharedKey, true)
		}
	}
	setStatus(task.Object, move)
	if jsondoc.Compact(task.Object) != before {
		if err := p.SaveLog(); err != nil {
			return nil, err
		}
	}
	report := &diag.Report{Warnings: findings, Data: jsondoc.New(
		"planDir", p.Typed, "phaseFile", task.Phase.File(), "level", "task", "taskId", task.Text("id"), "name", task.Name(),
		"oldStatus", old, "newStatus", move.Status, "doneSha", jsondoc.OrNull(task.Text("done_sha")), "shaCollision", collision,
		"phases", p.Log.Get("phases"),
	)}
	describeMove(&report.Text, task.ID+" "+task.Name(), old, move.Status, git.Short(task.Commit())+task.Text(execlog.ReasonKey))
	return report, nil
}

func setStatus(object *jsondoc.Object, move Move) {
	if !strings.EqualFold(object.Text("status"), move.Status) {
		object.Set("status", move.Status).Delete(execlog.ReasonKey)
	}
	if move.Reason != "" {
		object.Set(execlog.ReasonKey, move.Reason)
	}
}

func describeMove(text *diag.Text, subject, from, to, detail string) {
	if detail != "" {
		detail = " (" + detail + ")"
	}
	if from == to {
		text.Line("%s: already %s%s", subject, to, detail)
	} else {
		text.Line("%s: %s → %s%s", subject, from, to, detail)
	}
}

func movePhase(p *change.Locked, phase *execlog.Phase, move Move) (*diag.Report, error) {
	old, before := phase.Status(), jsondoc.Compact(phase.Object)
	gather := p.GatherFiles
	if needsHistory := old != move.Status && (move.Status == execlog.Review || move.Status == execlog.Done); needsHistory {
		gather = func() error { return p.Gather() }
	}
	if err := gather(); err != nil {
		return nil, err
	}
	report := &diag.Report{Warnings: gate.PhaseStatus(p.Snapshot, phase, move.Status)}
	if err := report.Warnings.Err(); err != nil {
		return nil, err
	}
	var event *journal.Event
	if move.Status == execlog.Review && old != execlog.Review {
		var err error
		if event, err = p.Raise(report, p.Completion(phase)); err != nil {
			return nil, err
		}
		phase.Delete(execlog.LeftReviewKey)
	} else if old == execlog.Review && move.Status == execlog.Blocked {
		phase.Set(execlog.LeftReviewKey, true)
	}
	if setStatus(phase.Object, move); jsondoc.Compact(phase.Object) != before {
		if err := p.SaveAfter(event); err != nil {
			return nil, err
		}
	}
	report.Data = jsondoc.New(
		"planDir", p.Typed, "phaseFile", phase.File(), "level", "phase", "oldStatus", old, "newStatus", move.Status,
		"event", event.Summary(), "dispatch", change.Dispatch(p.Site, event), "phases", p.Log.Get("phases"),
	)
	describeMove(&report.Text, "Phase "+strings.TrimPrefix(phase.Key(), "phase-"), old, move.Status, phase.Text(execlog.ReasonKey))
	if event != nil {
		report.Data.Set("next_actions", p.NextActions(&report.Text))
	}
	return report, nil
}

// Correct records a commit that fixes finished work. ForTask may be empty.
func Correct(w *world.World, planDir, phaseFile, revision, forTask string) (*diag.Report, error) {
	return change.Plan(w, planDir, func(p *change.Locked) (*diag.Report, error) {
		phase, err := p.FindPhase(phaseFile)
		if err != nil {
			return nil, err
		}
		task, err := p.FindTask(forTask)
		if forTask != "" && err != nil {
			return nil, err
		}
		if err := p.Gather(revision); err != nil {
			return nil, err
		}
		report := &diag.Report{}
		result, err := correct(p, phase, revision, task, &report.Text)
		report.Data = jsondoc.New("planDir", p.Typed, "phaseFile", phase.File(), "level", "correction", "correction", result)
		return report, err
	})
}

func correct(p *change.Locked, phase *execlog.Phase, revision string, task *execlog.Task, text *diag.Text) (*jsondoc.Object, error) {
	if refusal := p.NeedGit(); refusal != nil {
		return nil, refusal
	}
	h := p.History
	commit := h.Resolve(revision)
	for _, record := range history.Records(p.Log) {
		if record.Correction != nil && commit != "" && (h.Stored(record.Stored) == commit || h.Current(record.Stored) == commit) {
			text.Line("Correction %s is already recorded.", git.Short(commit))
			return describeCorrection(p, record.Correction, commit).Set("idempotent", true), nil
		}
	}
	files := h.Changed(commit)
	if h.Live(commit) && !h.BeforePlan(commit) && len(files) == 0 {
		text.Line("%s changes no file, so nothing was recorded.", git.Short(commit))
		return jsondoc.New("sha", commit, "files", files, "affectedTasks", files, "bleed", files, "skipped", true), nil
	}
	if err := gate.Correction(p.Snapshot, phase, revision, task).Err(); err != nil {
		return nil, err
	}
	correction := &execlog.Correction{Object: jsondoc.New("sha", commit), Phase: phase}
	execlog.SetFiles(correction.Object, files)
	if task != nil {
		correction.Set("for_task", task.ID)
	}
	correction.Set("affected_tasks", h.Affected(correction))
	phase.Append("corrections", correction.Object)
	text.Line("Recorded correction %s (%s). To be reviewed again: %s", git.Short(commit), diag.Count(len(files), "file"), strings.Join(h.Affected(correction), ", "))
	return describeCorrection(p, correction, commit).Set("idempotent", false), p.SaveLog()
}

func describeCorrection(p *change.Locked, correction *execlog.Correction, commit string) *jsondoc.Object {
	affected := p.History.Affected(correction)
	bleed := slices.DeleteFunc(slices.Clone(affected), func(id string) bool { return correction.ForTask() == "" || id == correction.ForTask() })
	return jsondoc.New("sha", commit, "files", correction.Texts("files"), "affectedTasks", affected, "bleed", bleed)
}
