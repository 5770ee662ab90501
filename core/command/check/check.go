// Package check lints plans and audits their state. It uses the parser and the
// gates that the other commands do, and reports everything in one run.
package check

import (
	"slices"
	"strconv"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/model/locate"
)

// Options are the flags of `check`.
type Options struct {
	Disabled []string
	Fix      bool
	Format   string
	Version  string // of the tool, for SARIF
}

// run is one check of many folders. It keeps only findings between them.
type run struct {
	Options
	w        *world.World
	findings diag.List
	fixed    []string
	plans    []string // their folders
	specs    map[string]bool
	commits  map[string][]recorded // by repository
	noGit    string                // why the rules that need git were skipped
	aborted  error
}

// recorded is the commits of one log, each under all its names.
type recorded struct {
	log     string
	labels  []string
	aliases [][]string
	running bool // so HEAD should hold them
}

// Run checks the given paths or, with none, the project.
func Run(w *world.World, paths []string, options Options) (*diag.Report, error) {
	r := &run{Options: options, w: w, specs: map[string]bool{}, commits: map[string][]recorded{}}
	if w.Sandbox {
		r.noGit = "the sandbox starts no program"
		if strings.Contains(w.Dir+"/", "/"+store.Artifacts+"/") {
			return nil, diag.Fail("USAGE", "the sandbox reads only below the working directory, and a plan needs its spec").Remedy("run it from the project's root")
		}
	}
	targets, err := r.find(paths)
	if err != nil {
		return nil, err
	}
	if len(targets) == 0 {
		r.report(diag.Warn("nothing-to-check", "no plan or spec was found").Remedy("run it in a project that has docs/pocket/, or name a plan"))
	}
	showProgress := w.Terminal && len(targets) >= 50
	for i, t := range targets {
		if showProgress && i%10 == 0 {
			w.Progress("\rChecking " + strconv.Itoa(i+1) + " of " + strconv.Itoa(len(targets)))
		}
		if r.folder(t); r.aborted != nil {
			return nil, r.aborted
		}
	}
	if showProgress {
		w.Progress("\r\x1b[K")
	}
	r.missingCommits()
	return r.render(), r.aborted
}

func (r *run) folder(t target) {
	site, err := locate.At(r.w, t.dir)
	switch {
	case err != nil:
		r.failed(err, "unreadable")
	case t.isPlan:
		if r.w.Sandbox {
			site.Git = nil
		}
		r.plans = append(r.plans, t.dir)
		r.plan(site, t.source)
	default:
		r.spec(site.Dir)
	}
}

// report keeps the findings of rules that are on.
func (r *run) report(findings ...*diag.Finding) {
	for _, f := range findings {
		if f != nil && !slices.Contains(r.Disabled, f.Rule) {
			// A line of a file would keep the whole file in memory.
			detach(&f.Place)
			for i := range f.Notes {
				detach(&f.Notes[i].Place)
			}
			r.findings = append(r.findings, f)
		}
	}
}

func detach(place *diag.Place) {
	if len(place.Source) <= 1000 {
		place.Source = strings.Clone(place.Source)
	}
}

// under reports other packages' findings, giving those that have no rule of the catalogue this one.
func (r *run) under(rule string, findings ...*diag.Finding) {
	for _, f := range findings {
		switch {
		case f == nil || IsRule(f.Rule):
		case f.Rule == "encoding" || f.Code == "NOT_A_FILE" || f.Code == "IO_ERROR":
			f.Named("unreadable")
		default:
			f.Named(rule)
		}
		r.report(f)
	}
}

// failed reports an error, if there is one, as findings. Only an abort ends the run.
func (r *run) failed(err error, rule string) bool {
	if world.Is(err, world.Aborted) {
		r.aborted = err
	} else if err != nil {
		r.under(rule, diag.Explain(err)...)
	}
	return err != nil
}

// missingCommits asks each repository once for the commits of all its logs.
func (r *run) missingCommits() {
	for _, dir := range r.plans {
		for top, logs := range r.commits {
			if world.Within(top, dir) {
				delete(r.commits, top)
				r.askFor(&git.Repo{W: r.w, Top: top}, logs)
			}
		}
	}
}

func (r *run) askFor(repo *git.Repo, logs []recorded) {
	asked := []string{"HEAD"}
	for _, log := range logs {
		asked = append(asked, slices.Concat(log.aliases...)...)
	}
	present, err := repo.Commits(asked...)
	if r.gitFailed(err) {
		return
	}
	var expected []string
	for _, log := range logs {
		for _, id := range slices.Concat(log.aliases...) {
			if log.running && present[id] != "" && present["HEAD"] != "" {
				expected = append(expected, present[id])
			}
		}
	}
	outside, err := repo.Graph(expected, []string{present["HEAD"]})
	if r.gitFailed(err) {
		return
	}
	for _, log := range logs {
		var gone, lost []string
		for i, aliases := range log.aliases {
			if !slices.ContainsFunc(aliases, func(id string) bool { return present[id] != "" }) {
				gone = append(gone, log.labels[i])
			} else if log.running && !slices.ContainsFunc(aliases, func(id string) bool { return present[id] != "" && outside.Get(present[id]) == nil }) {
				lost = append(lost, log.labels[i])
			}
		}
		if lost != nil {
			r.report(diag.Warn("cannot-verify", "cannot verify %s: the history of HEAD does not hold the commit", diag.Some(lost)).In(log.log).
				Remedy("check out the plan's branch, or see what `next` says"))
		}
		if gone != nil {
			r.report(diag.Warn("cannot-verify", "cannot verify %s: this clone lacks the commit, as after a squash merge or in a shallow clone", diag.Some(gone)).In(log.log).
				Remedy("fetch the whole history or, if the plan is still running, use `log relink`"))
		}
	}
}

// gitFailed skips the rules that need git, saying why, rather than let them pass in silence.
func (r *run) gitFailed(err error) bool {
	if world.Is(err, world.Aborted) {
		r.aborted = err
	} else if err != nil {
		r.noGit = err.Error()
	}
	return err != nil
}
