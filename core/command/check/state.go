package check

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/format/execlog"
	"pocketto/core/format/journal"
	"pocketto/core/model/history"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
	"pocketto/core/rules/gate"
)

// state audits a log against the gates, its reviews and its journal.
func (r *run) state(site *locate.Site, log *execlog.Log) {
	if log.Status() == execlog.Abandoned {
		return
	}
	if log.Generation() > execlog.Pipeline {
		r.under("pipeline", log.Current())
		return
	}
	if log.Generation() < execlog.Pipeline && log.Status() != execlog.Done && log.Open() != nil {
		r.under("pipeline", log.Current().AsWarning())
	}
	s, err := load.WithLog(site, log)
	if r.failed(err, "unreadable") {
		return
	}
	if r.failed(s.GatherFiles(), "unreadable") {
		return
	}
	edit, err := s.UnapprovedEdit()
	r.failed(err, "unreadable")
	r.report(edit)
	r.claims(s)
	if log.Generation() == execlog.Pipeline {
		r.noteCommits(s)
		if j, _, _ := s.Journal(); j != nil {
			r.againstJournal(s, j)
		}
	}
	if s.Spec.Dir != "" && s.Spec.Dir != s.Dir && s.Own(s.FromTop(s.Spec.Dir)+"/"+journal.File) {
		r.journalOf(s.Spec.Dir)
	}
}

// journalOf checks a plan's spec folder too, if it has a journal.
func (r *run) journalOf(specDir string) {
	if j, err := read.Journal(r.w, specDir); j != nil || err != nil {
		r.spec(specDir)
	}
}

// claims puts what the log says to the gates. It starts git only if one of them can use it.
func (r *run) claims(s *load.Plan) {
	breaches, wantsHistory := gate.Logged(s.Snapshot)
	if wantsHistory && s.Git != nil && !r.gitFailed(s.Gather()) {
		breaches, _ = gate.Logged(s.Snapshot)
	}
	for _, breach := range breaches {
		r.under(breach.Under, breach.Finding)
	}
}

// noteCommits keeps the log's commits, so that each repository is asked once for those of all its plans.
func (r *run) noteCommits(s *load.Plan) {
	commits := recorded{log: s.Log.Source.Path, running: locate.Active(s.Log)}
	for _, record := range history.Records(s.Log) {
		if git.IsID(record.Stored) && (record.Task != nil || record.Correction != nil) {
			aliases := []string{record.Stored}
			for _, link := range s.Log.Relinks() {
				if slices.Contains(aliases, link.Text("from")) {
					aliases = append(aliases, link.Text("to"))
				}
			}
			commits.labels = append(commits.labels, record.Label())
			commits.aliases = append(commits.aliases, aliases)
		}
	}
	switch {
	case commits.labels == nil:
		return
	case s.Git == nil:
		if r.noGit == "" {
			r.noGit = "a plan is not in a git repository"
		}
		return
	}
	r.commits[s.Top] = append(r.commits[s.Top], commits)
}

func (r *run) againstJournal(s *load.Plan, j *journal.Journal) {
	log := s.Log
	repair := s.Command("lifecycle", "repair", r.w.Show(s.Spec.Dir))
	for _, phase := range log.Phases {
		completion, closing := j.Completion(phase.File()), j.Closing(phase.Key())
		place := log.Where(phase.Object, "status")
		switch {
		case phase.Status() != execlog.Done && (closing != nil || j.Closed()):
			r.report(diag.Fail("LOG_JOURNAL", "the journal has closed %s, which the log has as %s",
				phase.Key(), phase.Status()).
				At(place).
				Remedy("%s", repair))
		case completion != nil && phase.Status() == execlog.Waiting && !phase.Bool(execlog.LeftReviewKey):
			finding := diag.Fail("LOG_JOURNAL",
				"the journal has %s as complete, which the log has as WAITING", phase.Key()).
				At(place).
				Remedy("%s", repair)
			// A log that was reset is behind its journal until it catches up.
			finding.Warning = len(phase.Unfinished()) > 0
			r.report(finding)
		case completion == nil && phase.Reviewed() && !j.Closed():
			r.report(diag.Warn("log-journal", "%s is %s, but the journal has no event for it",
				phase.Key(), phase.Status()).
				At(place).
				Remedy("if the event was lost, recover the journal from git"))
		}
		if closing != nil {
			completion = closing
		}
		// Only an adapter ever reads the file that an event vouches for.
		if completion != nil && s.Registered() {
			for _, finding := range locate.StaleArtifacts(r.w, j, completion, s.Dir) {
				r.report(finding.AsWarning().
					Remedy("restore the file from git, if an adapter is still to receive the event"))
			}
		}
	}
	place := log.Where(log.Header, "status")
	if j.Closed() && log.Status() != execlog.Done {
		r.report(diag.Fail("LOG_JOURNAL", "the journal has closed the plan, and the log has not").At(place).
			Remedy("%s", repair))
	} else if !j.Closed() && log.Status() == execlog.Done {
		r.report(diag.Warn("log-journal", "the log is closed, but the journal has no plan-closed").At(place).
			Remedy("if the event was lost, recover the journal from git"))
	}
}
