package gate

import (
	"pocketto/core/base/diag"
	"pocketto/core/format/execlog"
	"pocketto/core/model/snapshot"
)

// PhaseStatus judges a move of a phase. Staying where it is always passes.
func PhaseStatus(s *snapshot.Snapshot, phase *execlog.Phase, status string) diag.List {
	from := phase.Status()
	if from == status {
		return nil
	}
	invalid := diag.Fail("INVALID_PHASE_TRANSITION", "phase %d cannot go from %s to %s", phase.Order(), from, status).
		At(s.Log.Where(phase.Object, "status"))
	var findings diag.List
	switch {
	case from == execlog.Done:
		findings.Add(invalid.Remedy(
			"DONE is final; record a fix as a --correction of the open phase, or put it in a new plan"))
	case from == execlog.Review && status == execlog.Waiting:
		findings.Add(invalid.Remedy("record a fix with --correction; the phase stays in REVIEW"))
	case status == execlog.Done && from != execlog.Review:
		findings.Add(invalid.Remedy("it must be in REVIEW first; %s says what is left", s.Command("next", s.Arg())))
		findings.Add(unfinished(s, phase))
	case status == execlog.Review || status == execlog.Done:
		proposed := reviewed{claim: claim{Snapshot: s}, phase: phase, status: status}
		findings = judge(phaseRules, proposed)
	}
	findings.Add(PlanOpen(s.Ledger))
	return findings
}

// HasTasks refuses a phase that lists none, as one of pocketto-pi's may.
func HasTasks(s *snapshot.Ledger, phase *execlog.Phase) *diag.Finding {
	if len(phase.Tasks) > 0 {
		return nil
	}
	return diag.Fail("NO_TASKS", "phase %d lists no tasks", phase.Order()).
		At(s.Log.Where(phase.Object, "tasks")).Remedy("fill them in: %s", s.Command("log", "init", s.Arg()))
}

func unfinished(s *snapshot.Snapshot, phase *execlog.Phase) *diag.Finding {
	if tasks := phase.Unfinished(); len(tasks) > 0 {
		ids := diag.Some(execlog.IDs(tasks))
		return diag.Fail("TASKS_NOT_DONE", "phase %d has unfinished tasks: %s", phase.Order(), ids).
			At(s.Log.Where(tasks[0].Object, "status")).Remedy("finish them: %s", s.Command("next", s.Arg()))
	}
	if phase.Status() == execlog.Done {
		return nil
	}
	return HasTasks(s.Ledger, phase)
}

// PlanClose judges closing the plan. Awaiting is the phase whose handoff is due, or nil.
func PlanClose(s *snapshot.Ledger, awaiting *execlog.Phase) diag.List {
	if s.Log.Status() == execlog.Done {
		return nil
	}
	if open := s.Log.Open(); open != nil {
		refusal := diag.Fail("PHASES_NOT_DONE", "phase %d is %s", open.Order(), open.Status())
		if open.Status() == execlog.Done {
			refusal.Message += ", but has unfinished tasks: " + diag.Some(execlog.IDs(open.Unfinished()))
		}
		return listOf(refusal.At(s.Log.Where(open.Object, "status")).
			Remedy("go on with it: %s", s.Command("next", s.Arg())))
	}
	if awaiting == nil {
		return nil
	}
	refusal := diag.Fail("HANDOFF_REQUIRED", "phase %d is not handed off, which must come before the plan closes",
		awaiting.Order())
	return listOf(refusal.Remedy("%s", s.Command("log", "handoff", s.Arg(), awaiting.File())))
}

// Abandon refuses to give up, or take up again, a plan that is closed.
func Abandon(log *execlog.Log) *diag.Finding {
	if log.Status() != execlog.Done {
		return nil
	}
	return diag.Fail("PLAN_CLOSED", "this plan is closed, so it is not active anyway").
		At(log.Where(log.Header, "status")).Remedy("leave it as it is")
}
