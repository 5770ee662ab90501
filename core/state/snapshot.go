package state

import (
	"maps"
	"path"
	"slices"
	"strings"

	"pocketto/core/diag"
	"pocketto/core/execlog"
	"pocketto/core/git"
	"pocketto/core/guide"
	"pocketto/core/layout"
	"pocketto/core/plan"
	"pocketto/core/review"
	"pocketto/core/store"
	"pocketto/core/world"
)

// Ledger is a plan as its log and its index have it.
type Ledger struct {
	*Location
	Log   *execlog.Log  // nil before the plan starts
	Index *layout.Index // nil when the plan was never structured
	Spec  Spec
	// Dependencies are those of each task, as the index or the plan has them.
	Dependencies map[string][]plan.Reference

	heights map[*execlog.Task]int
}

// Snapshot is all that the gates judge a plan by. It is read whole, and cannot read more.
type Snapshot struct {
	*Ledger
	*Reviews
	Texts    Texts
	Profiles []string // the files that hold an Education profile, from the repository's top

	// These are nil outside a repository, and where git may not run.
	History *History
	Trees   map[string]*Worktree    // by task
	Stopped map[string]git.Underway // what git has half done in each task's worktree

	packets
}

// Reviews is what a plan's reviews/ holds, for every phase.
type Reviews struct {
	PlanDir   string
	Verdicts  map[string]*review.Verdict  // by task
	Evidences map[string]*review.Evidence // by task
	Passes    map[string]*review.Pass     // by phase key
}

// Commits lists those that the reviews name.
func (s *Reviews) Commits() (commits []string) {
	for _, pass := range s.Passes {
		commits = append(commits, pass.Commit())
	}
	for _, verdict := range s.Verdicts {
		commits = append(commits, verdict.Commit())
	}
	for _, evidence := range s.Evidences {
		commits = append(commits, evidence.Commits()...)
	}
	slices.Sort(commits)
	return slices.Compact(commits)
}

// Plan is a plan that a command has opened: its ledger, and the means to read the rest.
type Plan struct {
	*Location // the site's and the ledger's, which are the same
	*Site
	*Ledger
	*Snapshot // nil until it is gathered

	source *store.Source
}

// Open finds and loads a plan, for a command that only reads it.
func Open(w *world.World, planDir string) (*Plan, error) {
	site, err := Find(w, planDir)
	if err != nil {
		return nil, err
	}
	return site.Open()
}

// Open loads a plan that commands may work on.
func (s *Site) Open() (*Plan, error) {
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
func (s *Site) Load(log *execlog.Log) (*Plan, error) {
	index, err := layout.ReadIndex(s.W, s.Dir)
	if err != nil {
		return nil, err
	}
	ledger := &Ledger{Location: &s.Location, Log: log, Index: index, Spec: Spec{Dir: s.Dir}}
	ledger.Dependencies = map[string][]plan.Reference{}
	tasks := index.Tasks()
	if index == nil {
		if source := s.sourceIfReadable(log != nil); source != nil {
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
func (s *Ledger) Depends(task *execlog.Task) []*execlog.Task {
	ids := task.Depends()
	for _, reference := range s.Dependencies[task.ID] {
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
func (s *Ledger) FindTask(id string) (*execlog.Task, error) {
	if task := s.Log.Task(id); task != nil {
		return task, nil
	}
	return nil, diag.Fail("UNKNOWN_TASK", "%s is not a task of this plan", diag.Quoted(id)).Remedy("name one of: %s", diag.Some(execlog.IDs(s.Log.Tasks)))
}

// PhaseNamed is the phase that an argument such as phase-2 names in place of a task, or nil.
func (s *Ledger) PhaseNamed(name string) *execlog.Phase {
	for _, phase := range s.Log.Phases {
		if strings.EqualFold(name, phase.Key()) {
			return phase
		}
	}
	return s.Log.FindPhase(name)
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

// Gather takes the plan's snapshot. Its history holds the given revisions too,
// and comes from a fixed number of git processes.
func (s *Plan) Gather(revisions ...string) error {
	if err := s.GatherFiles(); err != nil || s.Git == nil {
		return err
	}
	if err := s.findWorktrees(); err != nil {
		return err
	}
	revisions = slices.Concat(s.Commits(), revisions)
	for _, id := range slices.Sorted(maps.Keys(s.Trees)) {
		revisions = append(revisions, git.BranchRef(s.Trees[id].Branch))
	}
	subject := Subject{Log: s.Log, LogFile: s.FromTop(s.Path(execlog.File)), IsCode: s.IsCode, Reviews: s.Reviews}
	loaded, err := loadHistory(s.Git, subject, revisions)
	if err != nil {
		return err
	}
	s.History = loaded
	return s.findCheckouts()
}

// GatherWork is Gather for a command that cannot do without git.
func (s *Plan) GatherWork(revisions ...string) error {
	if refusal := s.NeedGit(); refusal != nil {
		return refusal
	}
	return s.Gather(revisions...)
}

// GatherFiles takes a snapshot that has no history, and so starts no program.
func (s *Plan) GatherFiles() error {
	reviews, err := s.ReadReviews()
	if err != nil {
		return err
	}
	s.Snapshot = &Snapshot{Ledger: s.Ledger, Reviews: reviews, Texts: s.readTexts()}
	_, sections, _ := guide.Nearest(s.W, s.Home)
	for _, section := range sections {
		s.Profiles = append(s.Profiles, s.FromTop(section.File))
	}
	return nil
}

// readTexts keeps each failure with its file, so that it stops only what needs that packet.
func (s *Plan) readTexts() Texts {
	texts := Texts{Packets: map[string]PacketFile{}}
	texts.Plan, _ = s.Source()
	for _, task := range s.Log.Tasks {
		file := s.PacketFile(task)
		if _, read := texts.Packets[file]; !read {
			raw, found, err := store.ReadBytes(s.W, s.Path(file))
			texts.Packets[file] = PacketFile{Raw: raw, Found: found, Failure: err}
		}
	}
	return texts
}

// ReadReviews reads the reviews of every phase. A failure that the work tree has lost is read from its copy.
func (s *Plan) ReadReviews() (*Reviews, error) {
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
	reviews := NoReviews(s.Dir)
	for _, phase := range s.Log.Phases {
		if present[review.PassFile(phase.Key())] {
			if reviews.Passes[phase.Key()], err = review.ReadPass(w, s.Dir, phase.Key()); err != nil {
				return nil, err
			}
		}
	}
	for _, task := range s.Log.Tasks {
		if present[review.VerdictFile(task.ID)] {
			if reviews.Verdicts[task.ID], err = review.ReadVerdict(w, s.Dir, task.ID); err != nil {
				return nil, err
			}
		}
		if present[review.EvidenceFile(task.ID)] {
			if reviews.Evidences[task.ID], err = review.ReadEvidence(w, s.Dir, task.ID); err != nil {
				return nil, err
			}
		}
	}
	return reviews, nil
}

// NoReviews is those of a plan that has none.
func NoReviews(planDir string) *Reviews {
	return &Reviews{
		PlanDir:   planDir,
		Verdicts:  map[string]*review.Verdict{},
		Evidences: map[string]*review.Evidence{},
		Passes:    map[string]*review.Pass{},
	}
}

// Verdict is a task's verdict, which may be Missing.
func (s *Reviews) Verdict(task *execlog.Task) *review.Verdict {
	if verdict := s.Verdicts[task.ID]; verdict != nil {
		return verdict
	}
	return &review.Verdict{Record: review.Record{Path: world.Join(s.PlanDir, review.VerdictFile(task.ID))}}
}

// Evidence is a task's test runs, which may be Missing.
func (s *Reviews) Evidence(task *execlog.Task) *review.Evidence {
	if evidence := s.Evidences[task.ID]; evidence != nil {
		return evidence
	}
	return &review.Evidence{Record: review.Record{Path: world.Join(s.PlanDir, review.EvidenceFile(task.ID))}}
}

// Pass is a phase's pass, which may be Missing.
func (s *Reviews) Pass(phase *execlog.Phase) *review.Pass {
	if pass := s.Passes[phase.Key()]; pass != nil {
		return pass
	}
	return &review.Pass{Record: review.Record{Path: world.Join(s.PlanDir, review.PassFile(phase.Key()))}}
}

// Update is the `log update` command for a phase.
func (s *Ledger) Update(phase *execlog.Phase, args ...string) []string {
	return append([]string{"log", "update", s.Arg(), phase.File()}, args...)
}
