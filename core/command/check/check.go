// Package check lints plans and audits their state. It uses the parser and the
// gates that the other commands do, and reports everything in one run.
package check

import (
	"slices"
	"strconv"
	"strings"

	"pocketto/core/base/diag"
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

// Run checks the given paths or, with none, the project.
func Run(w *world.World, paths []string, options Options) (*Checked, error) {
	r := &run{Options: options, w: w, specs: map[string]bool{}, commits: map[string][]recorded{}}
	if w.Sandbox {
		r.noGit = "the sandbox starts no program"
		if strings.Contains(w.Dir+"/", "/"+store.Artifacts+"/") {
			return nil, diag.Fail("USAGE",
				"the sandbox reads only below the working directory, and a plan needs its spec").
				Remedy("run it from the project's root")
		}
	}
	targets, err := r.find(paths)
	if err != nil {
		return nil, err
	}
	if len(targets) == 0 {
		r.report(diag.Warn("nothing-to-check", "no plan or spec was found").
			Remedy("run it in a project that has docs/pocket/, or name a plan"))
	}
	showProgress := w.Terminal && len(targets) >= 50
	for i, t := range targets {
		if showProgress && i%10 == 0 {
			w.Progress("\rChecking " + strconv.Itoa(i+1) + " of " + strconv.Itoa(len(targets)))
		}
		r.folder(t)
		if r.aborted != nil {
			return nil, r.aborted
		}
	}
	if showProgress {
		w.Progress("\r\x1b[K")
	}
	r.missingCommits()
	return r.result(), r.aborted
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
