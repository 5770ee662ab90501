package gate

import (
	"pocketto/core/base/diag"
	"pocketto/core/format/execlog"
	"pocketto/core/model/snapshot"
)

// provedAsWorded refuses a pass, or a test run, from before the user changed the task's packet.
func provedAsWorded(d done) diag.List { return listOf(provedOnOldText(d.Snapshot, d.task)) }

func provedOnOldText(s *snapshot.Snapshot, task *execlog.Task) *diag.Finding {
	verdict, run := s.Verdict(task), s.Evidence(task).Latest()
	stale := func(what string) *diag.Finding {
		return diag.Fail("VERDICT_STALE", "the packet of %s has changed since %s", task.ID, what).In(verdict.Path)
	}
	switch {
	case !verdict.Passes():
	case task.RewordedSince(verdict.Object):
		return stale("its audit").Remedy("test and audit it against the new text: %s", s.Command("next", s.Arg()))
	case run.Object != nil && task.RewordedSince(run.Object):
		return stale("its tests ran").Remedy("%s", s.Command("verify", s.Arg(), task.ID))
	}
	return nil
}

// passOutworded reports a pass that is of an earlier text of the packet.
func passOutworded(s *snapshot.Snapshot, task *execlog.Task) bool {
	return s.Verdict(task).Passes() && task.RewordedSince(s.Verdict(task).Object)
}

// phaseIsOpen excuses a finished task that is on its way through a new audit.
func phaseIsOpen(d done) bool { return d.task.Phase.Status() != execlog.Done }

// tasksProvedAsWorded keeps a phase out of REVIEW until then.
func tasksProvedAsWorded(r reviewed) diag.List {
	var findings diag.List
	for _, task := range r.phase.Tasks {
		if r.entering(execlog.Review) && task.IsDone() && task.Revision() > 0 {
			findings.Add(passing(r.Snapshot, task), provedOnOldText(r.Snapshot, task))
		}
	}
	return findings
}
