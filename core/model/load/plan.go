// Package load opens a plan, and gathers its snapshot.
package load

import (
	"path"
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/format/layout"
	"pocketto/core/format/plan"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
	"pocketto/core/model/snapshot"
)

// Plan is a plan that a command has opened: its ledger, and the means to read the rest.
type Plan struct {
	*snapshot.Location // the site's and the ledger's, which are the same
	*locate.Site
	*snapshot.Ledger
	*snapshot.Snapshot // nil until it is gathered

	source *store.Source
	edits  *Edits // nil until they are asked for
}

// Open finds and loads a plan, for a command that only reads it.
func Open(w *world.World, planDir string) (*Plan, error) {
	site, err := locate.Find(w, planDir)
	if err != nil {
		return nil, err
	}
	return Usable(site)
}

// Usable loads a plan that commands may work on.
func Usable(s *locate.Site) (*Plan, error) {
	log, err := s.ReadLog()
	if err != nil {
		return nil, err
	}
	if err := s.Usable(log); err != nil {
		return nil, err
	}
	return WithLog(s, log)
}

// WithLog reads the index and finds the spec. The log may be nil.
func WithLog(s *locate.Site, log *execlog.Log) (*Plan, error) {
	index, err := read.Index(s.W, s.Dir)
	if err != nil {
		return nil, err
	}
	ledger := &snapshot.Ledger{Location: &s.Location, Log: log, Index: index, Spec: snapshot.Spec{Dir: s.Dir}}
	ledger.Dependencies = map[string][]plan.Reference{}
	tasks := index.Tasks()
	if index == nil {
		if source := sourceIfReadable(s, log != nil); source != nil {
			tasks = source.Tasks
			// A journal beside a plan with no layout is where pocketto-pi looks.
			if beside, _ := s.W.Stat(s.Path("lifecycle.json")); !beside.Exists() {
				ledger.Spec, err = s.FindSpec(source.Spec, source.SpecPlace)
			}
		}
	} else if index.Spec != "" {
		ledger.Spec, err = s.FindSpec(index.Spec, index.SpecPlace)
	}
	for _, task := range tasks {
		ledger.Dependencies[task.ID] = task.Depends
	}
	return &Plan{Location: &s.Location, Site: s, Ledger: ledger}, err
}

func sourceIfReadable(s *locate.Site, withTasks bool) *plan.Plan {
	file, _ := s.SourcePlan(nil)
	if file == "" {
		return nil
	}
	source, _ := locate.ReadPlan(s.W, file)
	if source == nil {
		return nil
	}
	if !withTasks {
		return plan.Header(source)
	}
	p, _ := plan.Parse(source)
	return p
}

// FindPhase resolves a phase argument, which must not lead into another plan.
func (s *Plan) FindPhase(typed string) (*execlog.Phase, error) {
	name := s.W.Below(typed, ".")
	abs, err := store.Argument(s.W, typed)
	if err != nil {
		return nil, err
	}
	if rel, inside := world.Rel(s.Dir, abs); inside {
		name = rel
	}
	// The same plan may be named from the project's root, or through a link.
	folder := s.W.Below(name, "..")
	if path.Base(folder) == layout.Dir {
		folder = s.W.Below(folder, "..")
	}
	if phase := s.Log.FindPhase(name); phase != nil && (folder == "." || s.sameFolder(folder)) {
		return phase, nil
	}
	var files []string
	for _, phase := range s.Log.Phases {
		files = append(files, phase.File())
	}
	return nil, diag.Fail("PHASE_NOT_FOUND", "%s is not a phase of this plan", diag.Quoted(typed)).In(s.Path(execlog.File)).
		Remedy("name one of: %s", diag.Some(files))
}

func (s *Plan) sameFolder(typed string) bool {
	own, _ := s.W.Resolve(s.Dir)
	candidates := []string{s.W.Abs(typed)}
	if !world.IsAbs(typed) {
		candidates = append(candidates, world.Join(s.Root, typed), s.Path(typed))
	}
	return slices.ContainsFunc(candidates, func(dir string) bool {
		resolved, err := s.W.Resolve(dir)
		return err == nil && resolved == own
	})
}
