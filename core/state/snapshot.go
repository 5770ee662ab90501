package state

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/diag"
	"pocketto/core/execlog"
	"pocketto/core/layout"
	"pocketto/core/plan"
	"pocketto/core/review"
	"pocketto/core/store"
	"pocketto/core/world"
)

// Snapshot is a plan in execution. Load reads what every command needs, and
// Gather adds the evidence that the gates judge.
type Snapshot struct {
	*Site
	Log   *execlog.Log
	Index *layout.Index // nil when the plan was never structured
	Spec  Spec

	History *History // nil outside a repository

	declared  map[string][]plan.Reference // dependencies, as the index or the plan has them
	verdicts  map[string]*review.Verdict
	evidence  map[string]*review.Evidence
	passes    map[string]*review.Pass
	worktrees map[string]*Worktree
	source    *store.Source
	heights   map[*execlog.Task]int
	profiles  map[string]bool
	packets
}

// Open finds and loads a plan, for a command that only reads it.
func Open(w *world.World, planDir string) (*Snapshot, error) {
	site, err := Find(w, planDir)
	if err != nil {
		return nil, err
	}
	return site.Open()
}

// Open loads a plan that commands may work on.
func (s *Site) Open() (*Snapshot, error) {
	log, err := s.ReadLog()
	if err != nil {
		return nil, err
	}
	if err := s.Usable(log); err != nil {
		return nil, err
	}
	return s.Load(log)
}

// ReadLog reads a log of any pipeline, which must be there.
func (s *Site) ReadLog() (*execlog.Log, error) {
	log, err := execlog.Read(s.W, s.Dir)
	if log == nil && err == nil {
		if vanished := s.VanishedLog(); vanished != nil {
			return nil, vanished.Refusal
		}
		return nil, diag.Fail("NO_LOG", "this plan has no log").In(s.Dir).Remedy("%s", s.Command("log", "init", s.Arg()))
	}
	return log, err
}

// Usable refuses a log of another pipeline, a damaged one, and an abandoned plan.
func (s *Site) Usable(log *execlog.Log) error {
	if refusal := log.Current(); refusal != nil {
		return refusal
	}
	if log.Status() == execlog.Abandoned {
		return diag.Fail("PLAN_ABANDONED", "this plan was abandoned: %s", log.Header.Text("abandoned_reason")).At(log.Where(log.Header, "status")).
			Remedy("to take it up again: %s", s.Command("abandon", s.Arg(), "--undo"))
	}
	return nil
}

// Load reads the index and finds the spec. The log may be nil.
func (s *Site) Load(log *execlog.Log) (*Snapshot, error) {
	index, err := layout.ReadIndex(s.W, s.Dir)
	if err != nil {
		return nil, err
	}
	snapshot := &Snapshot{Site: s, Log: log, Index: index, Spec: Spec{Dir: s.Dir}, declared: map[string][]plan.Reference{}}
	snapshot.packets = packets{parsed: map[string]*plan.Plan{}, declares: map[string][]string{}}
	tasks := index.Tasks()
	if index == nil {
		if source := s.sourceIfReadable(log != nil); source != nil {
			tasks = source.Tasks
			// A journal beside a plan with no layout is where pocketto-pi looks.
			if beside, _ := s.W.Stat(s.Path("lifecycle.json")); !beside.Exists() {
				snapshot.Spec, err = s.FindSpec(source.Spec, source.SpecPlace)
			}
		}
	} else if index.Spec != "" {
		snapshot.Spec, err = s.FindSpec(index.Spec, index.SpecPlace)
	}
	for _, task := range tasks {
		snapshot.declared[task.ID] = task.Depends
	}
	return snapshot, err
}

func (s *Site) sourceIfReadable(withTasks bool) *plan.Plan {
	file, _ := s.SourcePlan(nil)
	if file == "" {
		return nil
	}
	source, _ := ReadPlan(s.W, file)
	if source == nil {
		return nil
	}
	if !withTasks {
		return plan.Header(source)
	}
	p, _ := plan.Parse(source)
	return p
}

// Depends lists what a task waits for. pocketto-pi's logs leave out some or
// all of it, so the index counts too.
func (s *Snapshot) Depends(task *execlog.Task) []*execlog.Task {
	ids := task.Depends()
	for _, reference := range s.declared[task.ID] {
		ids = append(ids, reference.ID)
	}
	var tasks []*execlog.Task
	seen := map[*execlog.Task]bool{task: true, nil: true}
	for _, id := range ids {
		if dependency := s.Log.Task(id); !seen[dependency] {
			seen[dependency], tasks = true, append(tasks, dependency)
		}
	}
	return tasks
}

// FindTask resolves a task argument.
func (s *Snapshot) FindTask(id string) (*execlog.Task, error) {
	if task := s.Log.Task(id); task != nil {
		return task, nil
	}
	return nil, diag.Fail("UNKNOWN_TASK", "%s is not a task of this plan", diag.Quoted(id)).Remedy("name one of: %s", diag.Some(execlog.IDs(s.Log.Tasks)))
}

// PhaseNamed is the phase that an argument such as phase-2 names in place of a task, or nil.
func (s *Snapshot) PhaseNamed(name string) *execlog.Phase {
	for _, phase := range s.Log.Phases {
		if strings.EqualFold(name, phase.Key()) {
			return phase
		}
	}
	return s.Log.FindPhase(name)
}

// FindPhase resolves a phase argument, which must not lead into another plan.
func (s *Snapshot) FindPhase(typed string) (*execlog.Phase, error) {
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

func (s *Snapshot) sameFolder(typed string) bool {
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

// Gather reads the reviews of some phases, and the history in which they and
// the given revisions stand. The number of git processes is fixed.
func (s *Snapshot) Gather(phases []*execlog.Phase, revisions ...string) error {
	reviewed, err := s.ReadReviews(phases)
	if err != nil || s.Git == nil {
		return err
	}
	s.History, err = loadHistory(s, append(reviewed, revisions...))
	return err
}

// ReadReviews reads the reviews of some phases, and returns the commits that they name.
func (s *Snapshot) ReadReviews(phases []*execlog.Phase) (commits []string, err error) {
	s.verdicts, s.evidence, s.passes = map[string]*review.Verdict{}, map[string]*review.Evidence{}, map[string]*review.Pass{}
	entries, err := s.W.List(s.Path(review.Dir))
	if err != nil {
		return nil, err
	}
	present := map[string]bool{}
	for _, entry := range entries {
		present[review.Dir+"/"+entry.Name] = true
	}
	copies := map[string]string{}
	for _, lost := range s.LostFailures() {
		present[lost.File], copies[lost.Path()] = true, lost.Content
	}
	w := s.W.Showing(copies)
	for _, phase := range phases {
		// The pass before it says which earlier commits are accounted for.
		for _, passed := range s.Log.Phases[max(phase.Position-1, 0) : phase.Position+1] {
			if present[review.PassFile(passed.Key())] && s.passes[passed.Key()] == nil {
				if s.passes[passed.Key()], err = review.ReadPass(w, s.Dir, passed.Key()); err != nil {
					return nil, err
				}
				commits = append(commits, s.Pass(passed).Commit())
			}
		}
		tasks := phase.Tasks
		if len(phase.Corrections) > 0 {
			tasks = s.Log.Tasks // a correction may touch any of them
		}
		for _, task := range tasks {
			if present[review.VerdictFile(task.ID)] && s.verdicts[task.ID] == nil {
				if s.verdicts[task.ID], err = review.ReadVerdict(w, s.Dir, task.ID); err != nil {
					return nil, err
				}
				commits = append(commits, s.Verdict(task).Commit())
			}
			if present[review.EvidenceFile(task.ID)] && s.evidence[task.ID] == nil {
				if s.evidence[task.ID], err = review.ReadEvidence(w, s.Dir, task.ID); err != nil {
					return nil, err
				}
				commits = append(commits, s.Evidence(task).Commits()...)
			}
		}
	}
	return commits, nil
}

// Verdict is a task's verdict, which may be Missing.
func (s *Snapshot) Verdict(task *execlog.Task) *review.Verdict {
	if verdict := s.verdicts[task.ID]; verdict != nil {
		return verdict
	}
	return &review.Verdict{Record: review.Record{Path: s.Path(review.VerdictFile(task.ID))}}
}

// Evidence is a task's test runs, which may be Missing.
func (s *Snapshot) Evidence(task *execlog.Task) *review.Evidence {
	if evidence := s.evidence[task.ID]; evidence != nil {
		return evidence
	}
	return &review.Evidence{Record: review.Record{Path: s.Path(review.EvidenceFile(task.ID))}}
}

// Pass is a phase's pass, which may be Missing.
func (s *Snapshot) Pass(phase *execlog.Phase) *review.Pass {
	if pass := s.passes[phase.Key()]; pass != nil {
		return pass
	}
	return &review.Pass{Record: review.Record{Path: s.Path(review.PassFile(phase.Key()))}}
}

// Update is the `log update` command for a phase.
func (s *Snapshot) Update(phase *execlog.Phase, args ...string) []string {
	return append([]string{"log", "update", s.Arg(), phase.File()}, args...)
}
