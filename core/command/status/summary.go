package status

import (
	"pocketto/core/base/diag"
	"pocketto/core/format/execlog"
	"pocketto/core/format/plan"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
)

// summary is one plan, and what it was read from. It never fails: what cannot be read is its problem.
type summary struct {
	Plan
	site    *locate.Site
	opened  *load.Plan // nil when the log cannot be read
	problem *diag.Finding
}

func summariseAll(sites []*locate.Site) []*summary {
	summaries := make([]*summary, len(sites))
	for i, site := range sites {
		summaries[i] = summarise(site)
	}
	return summaries
}

func summarise(site *locate.Site) *summary {
	s := &summary{Plan: Plan{ID: site.ID(), Dir: site.Arg(), Stage: Damaged}, site: site}
	log, err := read.Log(site.W, site.Dir)
	if err == nil {
		s.opened, err = load.WithLog(site, log)
	}
	if err != nil {
		s.opened, s.problem = nil, diag.Explain(err).Lead()
		return s
	}
	if log == nil {
		s.Stage, s.TaskCount = unstarted(s.opened)
	} else {
		s.started(log)
	}
	j, _, err := s.opened.Journal()
	if err != nil {
		s.problem = diag.Explain(err).Lead()
	}
	// With no adapter, nothing waits for them.
	if waiting := len(j.Undelivered()); waiting > 0 && site.Registered() {
		s.PendingEvents = waiting
	}
	return s
}

func unstarted(s *load.Plan) (stage Stage, tasks int) {
	if s.Index != nil {
		return Structured, len(s.Index.Rows)
	}
	source, _ := s.Source()
	if source == nil {
		return Empty, 0
	}
	parsed, _ := plan.Parse(source)
	switch {
	case parsed == nil:
		return Draft, 0
	case s.Approved(source):
		return Approved, len(parsed.Tasks)
	}
	return Draft, len(parsed.Tasks)
}

func (s *summary) started(log *execlog.Log) {
	phases := len(log.Phases)
	s.TaskCount, s.PhaseCount = len(log.Tasks), &phases
	if open := log.Open(); open != nil {
		order := open.Order()
		s.Phase = &order
	}
	for _, phase := range log.Phases {
		if phase.Status() == execlog.Blocked {
			s.Blockers = append(s.Blockers, Blocker{phase.Key(), phase.BlockedReason()})
		}
		for _, task := range phase.Tasks {
			if task.Status() == execlog.Blocked {
				s.Blockers = append(s.Blockers, Blocker{task.ID, task.BlockedReason()})
			}
			if task.IsDone() {
				s.TasksDone++
			}
		}
	}
	s.Stage = stageOf(log)
	s.Active = s.Stage == Executing || s.Stage == InReview
	if s.Stage == Damaged {
		s.problem = log.Shape()
	}
}

func stageOf(log *execlog.Log) Stage {
	switch {
	case log.Status() == execlog.Abandoned:
		return Abandoned
	case log.Status() == execlog.Done:
		return Closed
	case log.Generation() < execlog.Pipeline:
		return OldPipeline
	case log.Generation() > execlog.Pipeline:
		return NewPipeline
	case log.Shape() != nil:
		return Damaged
	case log.Open() == nil || log.Open().Status() == execlog.Review:
		return InReview
	}
	return Executing
}
