// Package given builds snapshots for the tests of rules, with no git and no files.
//
//	s := given.Plan("T1 T2", "T3").Finished("T1").Commit("b", given.File("T2")).Passed("T2", "b").Snapshot()
//
// Commits go by short names; ID turns one into the id that records hold.
package given

import (
	"fmt"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/format/execlog"
	"pocketto/core/model/history"
	"pocketto/core/model/snapshot"
)

// Where the plan lies, and the name of the commit at which it started.
const (
	Top      = "/project"
	PlanDir  = "docs/pocket/plans/demo"
	Baseline = "baseline"
)

// Builder is a plan in the making. Each method changes it, and returns it.
type Builder struct {
	Log     *execlog.Log
	Reviews *snapshot.Reviews
	Trees   map[string]*snapshot.Worktree

	repo   *repository
	manual map[string]bool
}

// Plan is a plan that has just started. Each argument lists the tasks of a phase.
func Plan(phases ...string) *Builder {
	log := execlog.New(PlanDir, "2026-03-02", ID(Baseline))
	for i, ids := range phases {
		var tasks []*jsondoc.Object
		for _, id := range strings.Fields(ids) {
			tasks = append(tasks, jsondoc.New("id", id, "name", "Part "+id, "status", execlog.Waiting))
		}
		file := fmt.Sprintf("execution-plan-phase-%d.md", i+1)
		log.Append("phases", jsondoc.New("order", i+1, "file", file, "status", execlog.Waiting, "tasks", tasks))
	}
	log.Refresh()
	return &Builder{
		Log:     log,
		Reviews: snapshot.NoReviews(Top + "/" + PlanDir),
		Trees:   map[string]*snapshot.Worktree{},
		repo:    newRepository(),
		manual:  map[string]bool{},
	}
}

// File is the one file that a task declares.
func File(task string) string { return "src/" + task + ".txt" }

// Depends makes a task wait for others.
func (b *Builder) Depends(task string, on ...string) *Builder {
	b.Log.Task(task).Set("depends", strings.Join(on, ", "))
	return b
}

// Manual makes a task the user's own.
func (b *Builder) Manual(task string) *Builder {
	b.manual[task] = true
	return b
}

// Status sets the status of a task, whatever the gates would say.
func (b *Builder) Status(task, status string) *Builder {
	b.Log.Task(task).Set("status", status)
	return b
}

// PhaseStatus sets the status of a phase, counted from 1.
func (b *Builder) PhaseStatus(phase int, status string) *Builder {
	b.Log.Phases[phase-1].Set("status", status)
	return b
}

// Header sets members of the log's header, as alternating keys and values.
func (b *Builder) Header(pairs ...any) *Builder {
	b.Log.Header.Set(pairs...)
	return b
}

// Stacked puts the first phase on a branch of its own, without checking that out.
func (b *Builder) Stacked(branch string) *Builder {
	b.Log.Phases[0].Set("branch", branch)
	return b.Header("phase_branches", jsondoc.New("mode", "stacked"))
}

// Done logs a task as DONE at a commit.
func (b *Builder) Done(task, commit string) *Builder {
	b.Log.Task(task).Set("status", execlog.Done, "done_sha", ID(commit))
	return b
}

// Corrected logs a commit as a phase's correction to a task.
func (b *Builder) Corrected(phase int, commit, task string) *Builder {
	entry := jsondoc.New("sha", ID(commit), "for_task", task, "affected_tasks", []string{task})
	b.Log.Phases[phase-1].Append("corrections", entry)
	b.Log.Refresh()
	return b
}

// Audited commits a task's work under the task's own name, and passes its tests and its audit.
func (b *Builder) Audited(task string) *Builder {
	return b.Commit(task, File(task)).TestsPassed(task, task).Passed(task, task)
}

// Finished is Audited and then Done, for each task in turn.
func (b *Builder) Finished(tasks ...string) *Builder {
	for _, task := range tasks {
		b.Audited(task).Done(task, task)
	}
	return b
}

// Files is the snapshot with no history, as the sandbox has it.
func (b *Builder) Files() *snapshot.Snapshot {
	location := &snapshot.Location{
		Project:    store.Project{Top: Top, Root: Top, Home: Top},
		Shell:      diag.Shell{Program: []string{"pocketto"}},
		Dir:        Top + "/" + PlanDir,
		Typed:      PlanDir,
		WorkingDir: Top,
	}
	ledger := &snapshot.Ledger{Location: location, Log: b.Log, Spec: snapshot.Spec{Dir: location.Dir}}
	return &snapshot.Snapshot{Ledger: ledger, Reviews: b.Reviews, Texts: b.texts()}
}

// Snapshot is the whole snapshot.
func (b *Builder) Snapshot() *snapshot.Snapshot {
	s := b.Files()
	s.Trees, s.Stopped = map[string]*snapshot.Worktree{}, map[string]git.Underway{}
	for _, task := range b.Log.Tasks {
		s.Trees[task.ID] = worktreeOf(task.ID)
		if tree := b.Trees[task.ID]; tree != nil {
			s.Trees[task.ID] = tree
		}
	}
	subject := history.Subject{Log: b.Log, LogFile: PlanDir + "/" + execlog.File, IsCode: s.IsCode, Reviews: b.Reviews}
	loaded, err := history.Load(b.repo, subject, b.repo.ids())
	if err != nil {
		panic(err) // the repository is a list, which cannot fail
	}
	s.History = loaded
	return s
}

const packetForm = `### Task %s: Part %s [prereq]%s

## OBJECTIVE
Write the part.

Steps:
1. Run test — verify FAIL: ` + "`make test`" + `

## REFERENCES LOADED
The spec.

## WHY THIS APPROACH
Complexity: lightweight

## SANDWICH CONTEXT
Files in scope: %s

## DELIVERABLE
Given the file, When it is read, Then it is good.

## QUALITY BAR
Must-have: plain text.

## STOP CONDITIONS
Done when: the work is committed.

`

func (b *Builder) texts() snapshot.Texts {
	packets := map[string]snapshot.PacketFile{}
	for _, task := range b.Log.Tasks {
		annotation := ""
		if b.manual[task.ID] {
			annotation = " [manual]"
		}
		packet := fmt.Sprintf(packetForm, task.ID[1:], task.ID, annotation, File(task.ID))
		file := task.Phase.File()
		packets[file] = snapshot.PacketFile{Raw: packets[file].Raw + packet, Found: true}
	}
	return snapshot.Texts{Packets: packets}
}
