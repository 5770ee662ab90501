package check

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/markdown"
	"pocketto/core/base/store"
	"pocketto/core/command/structure"
	"pocketto/core/format/closeout"
	"pocketto/core/format/execlog"
	"pocketto/core/format/layout"
	"pocketto/core/format/plan"
	"pocketto/core/format/schedule"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
)

// plan checks a plan's folder; file is its text, if that was named.
func (r *run) plan(site *locate.Site, file string) {
	log, err := read.Log(r.w, site.Dir)
	unsound := r.failed(err, "log-shape")
	if log != nil && log.Generation() <= execlog.Pipeline {
		if refusal := log.Shape(); refusal != nil {
			r.under("log-shape", refusal)
			log, unsound = nil, true
		}
	}
	index, err := read.Index(r.w, site.Dir)
	r.failed(err, "unreadable")
	own, err := site.SourcePlan(index)
	if file == "" {
		r.failed(err, "unreadable")
		file = own
	}
	// A second plan in the folder has nothing to do with its log.
	if file != own && own != "" {
		log, index, unsound = nil, nil, false
	}
	if file != "" {
		r.source(site, file, planState{log, index, unsound})
	} else if log == nil && index == nil && !unsound && err == nil {
		r.report(diag.Warn("nothing-to-check", "this folder holds no plan").In(site.Dir).
			Remedy("write execution-plan.md here, or remove the folder"))
	}
	if log != nil {
		r.state(site, log)
		r.markdownFile(site.Path(closeout.File))
	}
}

// planState is what stands beside a plan's text.
type planState struct {
	log     *execlog.Log
	index   *layout.Index
	unsound bool // there is a log, which cannot be read
}

// finished reports a plan whose text no command will read again.
func (s planState) finished() bool {
	if s.log == nil {
		return false
	}
	oldAndDone := s.log.Open() == nil && s.log.Generation() < execlog.Pipeline
	return s.log.Status() != execlog.InProgress || oldAndDone
}

func (r *run) source(site *locate.Site, file string, beside planState) {
	source, err := locate.ReadPlan(r.w, file)
	if r.failed(err, "unreadable") {
		return
	}
	if r.Fix && beside.log == nil && !beside.unsound {
		if source, err = r.fix(site, source); r.failed(err, "unreadable") {
			return
		}
	}
	p, graph, findings := schedule.Read(source, true)
	if beside.finished() {
		// Its form is history: what was an error is worth a word, and the rest nothing.
		abandoned := beside.log.Status() == execlog.Abandoned
		findings = slices.DeleteFunc(findings, func(f *diag.Finding) bool { return f.Warning || abandoned })
		for _, finding := range findings {
			finding.AsWarning()
		}
	}
	r.under("plan-shape", findings...)
	if p == nil {
		return
	}
	r.report(conflictMarkers(p.Doc))
	var disagreed *diag.Finding
	if beside.log != nil && beside.log.Status() != execlog.Abandoned && len(p.Tasks) > 0 && len(p.Refused) == 0 {
		disagreed = disagreement(p, beside.log)
		r.report(disagreed)
	}
	if beside.finished() {
		return
	}
	r.specOf(site, p)
	stopsLayout := func(f *diag.Finding) bool { return !f.Warning && f.Code != "PACKET_INCOMPLETE" }
	if graph == nil {
		graph = &schedule.Schedule{}
	} else if beside.index != nil && !beside.unsound && !slices.ContainsFunc(findings, stopsLayout) {
		r.drift(site, p, graph, beside.log, disagreed)
	}
	r.report(lint(p, graph)...)
}

// disagreement compares the tasks alone, which any pipeline's log has.
func disagreement(p *plan.Plan, log *execlog.Log) *diag.Finding {
	var unlogged, unplanned []string
	planned := map[string]bool{}
	for _, task := range p.Tasks {
		planned[task.ID] = true
		if log.Task(task.ID) == nil {
			unlogged = append(unlogged, task.ID)
		}
	}
	for _, task := range log.Tasks {
		if !planned[task.ID] {
			unplanned = append(unplanned, task.ID)
		}
	}
	finding := diag.Fail("LOG_PLAN", "").In(log.Source.Path).Remedy("undo the edit to the plan")
	switch {
	case slices.ContainsFunc(log.Phases, func(phase *execlog.Phase) bool { return len(phase.Tasks) == 0 }):
		return nil
	case unplanned != nil:
		finding.Message = "the log has " + diag.Some(unplanned) + ", which the plan does not"
	case unlogged != nil:
		finding.Message = "the log lacks " + diag.Some(unlogged) + ", which the plan has"
	default:
		return nil
	}
	finding.Warning = log.Generation() != execlog.Pipeline
	return finding
}

// drift reports what `structure` would change or refuse. It also knows the fix for a disagreement, if there was one.
func (r *run) drift(
	site *locate.Site, p *plan.Plan, graph *schedule.Schedule, log *execlog.Log, disagreed *diag.Finding,
) {
	// `structure` does not touch a plan of another pipeline.
	if log != nil && log.Generation() != execlog.Pipeline {
		return
	}
	drift, err := structure.Drift(site, p, graph, log)
	if r.failed(err, "unreadable") {
		return
	}
	restructure := site.Command("structure", r.w.Show(p.Source.Path))
	if drift.Difference != "" {
		if disagreed == nil {
			disagreed = diag.Fail("LOG_PLAN", "the log does not match the plan: %s", drift.Difference).In(log.Source.Path)
			r.report(disagreed)
		}
		disagreed.Remedy("%s --amend", restructure)
		if refusal := drift.Unamendable; refusal != nil {
			disagreed.Remedy("%s: %s", refusal.Message, refusal.Fix)
		}
	}
	if len(drift.Files) > 0 {
		r.report(diag.Fail("LAYOUT_OUT_OF_DATE", "these are missing, or behind the plan: %s", diag.Some(drift.Files)).
			In(site.Path(layout.IndexFile)).Remedy("%s", restructure))
	}
	r.under("layout-edited", drift.Edited...)
}

// markdownFile reads a file that may be absent, and checks it for conflict markers.
func (r *run) markdownFile(file string) *markdown.Document {
	source, err := store.Read(r.w, file, "FILE_NOT_UTF8")
	if r.failed(err, "unreadable") || source == nil {
		return nil
	}
	doc, err := markdown.Parse(file, source.Text)
	if r.failed(err, "unreadable") {
		return nil
	}
	r.report(conflictMarkers(doc))
	return doc
}

// conflictMarkers passes over a conflict that is quoted whole in one fence.
func conflictMarkers(doc *markdown.Document) *diag.Finding {
	start := -1
	for i, line := range doc.Lines {
		if strings.HasPrefix(line.Text, "<<<<<<< ") {
			start = i
		}
		if start < 0 || !strings.HasPrefix(line.Text, ">>>>>>> ") {
			continue
		}
		quoted := line.Kind == markdown.Fenced && doc.Lines[start].Kind == markdown.Fenced && line.Opener <= start
		if !quoted {
			return diag.Fail("CONFLICT_MARKERS", "the file holds git conflict markers").At(doc.At(start, 0)).
				Remedy("resolve the conflict")
		}
		start = -1
	}
	return nil
}
