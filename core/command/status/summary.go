// Package status shows where plans stand: as a list, in detail, in brief and as a graph.
package status

import (
	"strconv"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/format/execlog"
	"pocketto/core/format/plan"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
)

// summary is one plan. It never fails: what cannot be read is its problem.
type summary struct {
	*locate.Site
	snapshot *load.Plan // nil when the log cannot be read
	stage    string
	active   bool
	done     int
	total    int
	blockers []*jsondoc.Object
	events   int // undelivered
	problem  *diag.Finding
}

func summarise(site *locate.Site) *summary {
	s := &summary{Site: site, stage: "damaged"}
	log, err := read.Log(site.W, site.Dir)
	if err == nil {
		s.snapshot, err = load.WithLog(site, log)
	}
	if err != nil {
		s.snapshot, s.problem = nil, diag.Explain(err).Lead()
		return s
	}
	if log == nil {
		s.unstarted()
	} else {
		s.started(log)
	}
	j, _, err := s.snapshot.Journal()
	if err != nil {
		s.problem = diag.Explain(err).Lead()
	}
	// With no adapter, nothing waits for them.
	if waiting := len(j.Undelivered()); waiting > 0 && s.Registered() {
		s.events = waiting
	}
	return s
}

func (s *summary) unstarted() {
	if index := s.snapshot.Index; index != nil {
		s.stage, s.total = "structured", len(index.Rows)
		return
	}
	s.stage = "empty"
	if source, _ := s.snapshot.Source(); source != nil {
		s.stage = "draft"
		if p, _ := plan.Parse(source); p != nil {
			if s.total = len(p.Tasks); s.Approved(source) {
				s.stage = "approved"
			}
		}
	}
}

func (s *summary) started(log *execlog.Log) {
	blocked := func(subject string, object *jsondoc.Object) {
		if strings.EqualFold(object.Text("status"), execlog.Blocked) {
			s.blockers = append(s.blockers, jsondoc.New("subject", subject, "reason", object.Get("blocked_reason")))
		}
	}
	for _, phase := range log.Phases {
		blocked(phase.Key(), phase.Object)
		for _, task := range phase.Tasks {
			if blocked(task.ID, task.Object); task.IsDone() {
				s.done++
			}
		}
	}
	s.total = len(log.Tasks)
	switch open := log.Open(); {
	case log.Status() == execlog.Abandoned:
		s.stage = "abandoned"
	case log.Status() == execlog.Done:
		s.stage = "closed"
	case log.Generation() < execlog.Pipeline:
		s.stage = "old-pipeline"
	case log.Generation() > execlog.Pipeline:
		s.stage = "new-pipeline"
	case log.Shape() != nil:
		s.problem = log.Shape()
	case open == nil || open.Status() == execlog.Review:
		s.stage, s.active = "review", true
	default:
		s.stage, s.active = "executing", true
	}
}

func (s *summary) log() *execlog.Log {
	if s.snapshot == nil {
		return nil
	}
	return s.snapshot.Log
}

func (s *summary) json() *jsondoc.Object {
	object := jsondoc.New(
		"planId", s.ID(), "planDir", s.Arg(), "stage", s.stage, "active", s.active, "tasksDone", s.done, "taskCount", s.total,
		"phase", nil, "phaseCount", nil, "blockers", s.blockers, "pendingEvents", s.events,
	)
	if log := s.log(); log != nil {
		if object.Set("phaseCount", len(log.Phases)); log.Open() != nil {
			object.Set("phase", log.Open().Order())
		}
	}
	return object
}

// progress is the summary in words, after the plan's name and stage.
func (s *summary) progress() string {
	parts := []string{diag.Count(s.total, "task")}
	if log := s.log(); log != nil {
		parts[0] = strconv.Itoa(s.done) + "/" + parts[0]
		if s.active && log.Open() != nil && len(log.Phases) > 1 {
			parts = append(parts, "phase "+strconv.Itoa(log.Open().Order())+" of "+strconv.Itoa(len(log.Phases)))
		}
	}
	for _, blocker := range s.blockers {
		parts = append(parts, strings.TrimSuffix(blocker.Text("subject")+" blocked: "+diag.Shorten(blocker.Text("reason"), 80), ": "))
	}
	if s.events > 0 {
		parts = append(parts, diag.Count(s.events, "event")+" pending")
	}
	return diag.Some(parts)
}
