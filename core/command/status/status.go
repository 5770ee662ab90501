// Package status shows where plans stand: as a list, in detail, in brief and as a graph.
package status

import (
	"path"
	"strings"

	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
	"pocketto/core/model/snapshot"
)

// Show describes one plan task by task or, for any other path, every plan of its project.
func Show(w *world.World, typed string, brief bool) (*Result, error) {
	site, err := locate.Find(w, typed)
	if err != nil {
		return nil, err
	}
	sites, single := []*locate.Site{site}, isPlan(site)
	if !single {
		sites, err = locate.Plans(w, site.Dir)
		if err != nil {
			return nil, err
		}
	}
	result, summaries := &Result{colours: paletteOf(w)}, summariseAll(sites)
	for _, s := range summaries {
		result.Plans = append(result.Plans, &s.Plan)
		if s.problem != nil && !brief {
			result.Warnings.Add(s.problem.AsWarning())
		}
	}
	result.Resumable = brief && resumable(summaries) != nil
	switch {
	case brief && single:
		result.Brief = resume(summaries)
	case brief:
		result.Brief = resume(resumable(summaries))
	case single && summaries[0].opened != nil && summaries[0].opened.Log != nil:
		err = summaries[0].addDetails()
	}
	return result, err
}

func isPlan(site *locate.Site) bool {
	for _, name := range []string{execlog.File, "execution-plan", "execution-plan.md"} {
		if info, _ := site.W.Stat(site.Path(name)); info.Exists() {
			return true
		}
	}
	return strings.HasSuffix(path.Dir(site.Dir), "/"+store.Artifacts+"/plans")
}

func (s *summary) addDetails() (err error) {
	log, reviews := s.opened.Log, snapshot.NoReviews(s.site.Dir)
	// Ids become file names, so only a sound log leads to reviews.
	if log.Shape() == nil {
		reviews, err = s.opened.ReadReviews()
		if err != nil {
			return err
		}
	}
	s.abandonedFor = log.AbandonedReason()
	for _, phase := range log.Phases {
		s.Phases = append(s.Phases, phaseDetails(s.opened, phase, reviews))
	}
	return nil
}

func phaseDetails(s *load.Plan, phase *execlog.Phase, reviews *snapshot.Reviews) Phase {
	pass := reviews.Pass(phase)
	details := Phase{
		Order:       phase.Order(),
		File:        phase.File(),
		Status:      phase.Status(),
		Pass:        pass.Status(),
		ByUser:      pass.ByUser(),
		corrections: phase.Corrections,
	}
	for _, task := range phase.Tasks {
		details.Tasks = append(details.Tasks, taskDetails(s, task, reviews.Verdict(task)))
	}
	for _, correction := range phase.Corrections {
		details.Corrections = append(details.Corrections, correction.Object)
	}
	return details
}

func taskDetails(s *load.Plan, task *execlog.Task, verdict *review.Verdict) Task {
	details := Task{
		ID:             task.ID,
		Name:           task.Name(),
		Status:         task.Status(),
		Commit:         task.Commit(),
		Reason:         task.BlockedReason(),
		Verdict:        verdict.Overall(),
		ByUser:         verdict.ByUser(),
		verdictIsNews:  verdict.Fails() || verdict.Passes() && !task.IsDone(),
		verdictInvalid: verdict.Problem != nil && s.Log.Generation() == execlog.Pipeline,
	}
	for _, dependency := range s.Depends(task) {
		if !dependency.IsDone() && !task.IsDone() {
			details.WaitsFor = append(details.WaitsFor, dependency.ID)
		}
	}
	return details
}
