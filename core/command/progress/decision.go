package progress

import (
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
	"pocketto/core/rules/decision"
)

// InitDecision is the question that Init stands for. There is none once the plan has a log.
func InitDecision(w *world.World, planDir string) decision.Decision {
	site, err := locate.Find(w, planDir)
	if err != nil {
		return decision.Start(planDir)
	}
	log, _ := w.Stat(site.Path(execlog.File))
	if log.Exists() {
		return decision.None
	}
	s, err := load.WithLog(site, nil)
	if err != nil {
		return decision.Start(planDir)
	}
	return decision.Starting(s.Arg(), s.Unapproved())
}

// UpdateDecision is the question that Update stands for, if any.
func UpdateDecision(w *world.World, planDir, phaseFile string, move Move) decision.Decision {
	switch {
	case move.AllowDuplicate:
		return decision.NoCommit(move.Task)
	case move.Status == execlog.Done && move.Task == "":
		return CloseDecision(w, planDir, phaseFile)
	case move.Status == execlog.Blocked || move.Status == "":
		return decision.None
	}
	return unblockDecision(w, planDir, phaseFile, move.Task)
}

// CloseDecision is the question that closes a phase. What cannot be read is for the command to refuse.
func CloseDecision(w *world.World, planDir, phaseFile string) decision.Decision {
	bare := decision.Close(phaseFile, planDir)
	s, err := load.Open(w, planDir)
	if err != nil {
		return bare
	}
	phase, err := s.FindPhase(phaseFile)
	if err != nil {
		return bare
	}
	reviews, err := s.ReadReviews()
	if err != nil {
		return bare
	}
	return decision.ClosePhase(phase, planDir, reviews)
}

// unblockDecision leaves it to Update to refuse a plan, phase or task that is not there.
func unblockDecision(w *world.World, planDir, phaseFile, taskID string) decision.Decision {
	site, err := locate.Find(w, planDir)
	if err != nil {
		return decision.None
	}
	log, _ := read.Log(w, site.Dir)
	if log == nil {
		return decision.None
	}
	if task := log.Task(taskID); task != nil {
		if task.Status() != execlog.Blocked {
			return decision.None
		}
		return decision.Unblock(task.ID, task.Reason())
	}
	s, err := load.WithLog(site, log)
	if err != nil {
		return decision.None
	}
	phase, err := s.FindPhase(phaseFile)
	if err != nil || phase.Status() != execlog.Blocked {
		return decision.None
	}
	return decision.Unblock(phase.Key(), phase.Reason())
}
