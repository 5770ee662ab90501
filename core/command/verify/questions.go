package verify

// Gathers the plain values from which package question works out what to ask the auditor.

import (
	"path"
	"slices"
	"time"

	"pocketto/core/base/git"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/format/pathrole"
	"pocketto/core/format/plan"
	"pocketto/core/format/review"
	"pocketto/core/model/load"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/gate"
	"pocketto/core/rules/question"
)

// An existing test that is past these is itself a question.
const largestText, allTexts, mostIgnored = 1 << 20, 8 << 20, 50

// inquiry is opened before the tests run, to tell the files that they write from those that they read.
type inquiry struct {
	*load.Plan
	work    *snapshot.Work
	packet  *plan.Task
	tree    *git.Repo
	ignored map[string]time.Time // made during the task, with when each was last written
}

// openInquiry is nil for work that no auditor will see.
func openInquiry(s *load.Plan, work *snapshot.Work, packet *plan.Task) (*inquiry, error) {
	if !gate.RaisesQuestions(s.Snapshot, work) {
		return nil, nil
	}
	q := &inquiry{Plan: s, work: work, packet: packet, tree: s.Git, ignored: map[string]time.Time{}}
	// The log was last written when the task before this one ended.
	log, _ := s.W.Stat(s.Path(execlog.File))
	began, setUp := log.Modified, map[string]string{}
	if tree := work.Worktree; tree != nil {
		q.tree = &git.Repo{W: s.W, Top: tree.Path}
		link, _ := s.W.Stat(world.Join(tree.Path, ".git"))
		began, setUp = link.Modified, tree.Made()
	}
	names, err := q.tree.OutsideCommits()
	for _, name := range names {
		isTools := gate.Cache(name) || gate.BuildName(name) || path.Base(name) == modulesDir
		if isTools || setUp[name] != "" || !s.IsCode(name+"/") || len(q.ignored) == mostIgnored {
			continue
		}
		if written := q.stat(name).Modified; !written.Before(began) {
			q.ignored[name] = written
		}
	}
	return q, err
}

func (q *inquiry) stat(name string) world.Info {
	info, _ := q.W.Stat(world.Join(q.tree.Top, name))
	return info
}

// questions is empty for a run that failed, since that goes back to the implementer.
func (q *inquiry) questions(tests []TestResult, trial *review.Trial) ([]review.Question, error) {
	if q == nil || statusOf(tests) == review.RunFailed {
		return nil, nil
	}
	changes, err := q.changes()
	if err != nil {
		return nil, err
	}
	work := question.Work{Trial: trial, IsManual: q.packet.Manual, Missing: q.missing()}
	work.Files = question.WithoutMoves(q.filesOf(changes))
	work.Earlier = q.earlier(work.Files)
	for name, written := range q.ignored {
		if q.stat(name).Modified.Equal(written) {
			work.Ignored = append(work.Ignored, name)
		}
	}
	slices.Sort(work.Ignored)
	failed := gate.FailedOnSameCode(q.Snapshot, q.Evidence(q.work.Task), q.work.Head)
	for _, test := range tests {
		command := question.Command{Text: test.Command, Report: test.Report, AlsoFailed: failed[test.Command]}
		work.Commands = append(work.Commands, command)
	}
	texts, err := q.Git.BlobTexts(work.Wanted(), largestText, allTexts)
	work.Fill(texts)
	return question.Of(work), err
}

// changes takes a branch that has merged the others' work against that work, which a resolution may have dropped.
func (q *inquiry) changes() ([]git.Change, error) {
	for _, commit := range q.work.Commits {
		if q.work.Worktree != nil && commit.IsMerge() && q.History.Live(commit.Parents[1]) {
			changes, err := q.Git.ChangesBetween(commit.Parents[1], q.work.Tip)
			return slices.DeleteFunc(changes, func(change git.Change) bool { return !q.IsCode(change.Path) }), err
		}
	}
	return q.History.NetChanges(q.work.Commits), nil
}

func (q *inquiry) filesOf(changes []git.Change) (files []question.File) {
	declared := pathrole.Declared(q.packet, q.FromTop(q.Home))
	for _, change := range changes {
		file := question.File{Path: change.Path, Role: pathrole.Of(change.Path, declared)}
		file.Before.ID, file.After.ID = git.BlobOf(change.Before), git.BlobOf(change.After)
		if file.Before.ID != file.After.ID {
			files = append(files, file)
		}
	}
	return files
}

// earlier leaves out the tests, which have questions of their own.
func (q *inquiry) earlier(files []question.File) (earlier []question.Earlier) {
	touched := map[string]bool{}
	for _, file := range files {
		touched[file.Path] = file.Role == pathrole.Code
	}
	isUntouched := func(change git.Change) bool { return !touched[change.Path] }
	for _, task := range q.Log.Tasks {
		if !task.IsDone() || task == q.work.Task {
			continue
		}
		changes := slices.DeleteFunc(q.History.NetChanges(q.History.Range(task)), isUntouched)
		for _, file := range q.filesOf(changes) {
			earlier = append(earlier, question.Earlier{Task: task.ID, File: file})
		}
	}
	return earlier
}

// missing passes over a finished task, whose files later work may have moved.
func (q *inquiry) missing() (names []string) {
	files := q.packet.Files()
	if q.Texts.Plan != nil {
		files = append(files, plan.MappedFiles(q.Texts.Plan)[q.work.Task.ID]...)
	}
	for _, file := range files {
		name := q.FromTop(world.Join(q.Home, file.Path))
		isPromised := file.Action == "create" && !plan.IsPattern(name) && !q.work.Task.IsDone()
		if isPromised && name != "" && q.IsCode(name) && !q.stat(name).Exists() {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
