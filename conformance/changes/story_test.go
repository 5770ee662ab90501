// Package changes tests plans that meet amendments, rewritten history, merges and an early end.
package changes

import (
	"fmt"
	"slices"
	"strings"

	"pocketto/conformance/native"
	example "pocketto/conformance/story"
	"pocketto/core/base/jsondoc"
)

const (
	planDir  = "docs/pocket/plans/2026-03-02-notes"
	planFile = planDir + "/execution-plan.md"
	logFile  = planDir + "/log.json"
	specFile = "docs/pocket/spec/2026-03-02-notes/notes.md"
	// shared is long enough for git to merge changes to its two ends.
	shared = "one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\n"
)

type task struct {
	number  int
	depends []int
	more    string // added to its objective
}

func id(number int) string   { return fmt.Sprintf("T%d", number) }
func file(number int) string { return fmt.Sprintf("src/%d.txt", number) }

// chain is tasks that each wait for the one before.
func chain(count int) []task {
	tasks := []task{{number: 1}}
	for number := 2; number <= count; number++ {
		tasks = append(tasks, task{number: number, depends: []int{number - 1}})
	}
	return tasks
}

func planText(tasks []task) string {
	text := fmt.Sprintf("# EXECUTION PLAN — Notes\n\n**Date:** 2026-03-02\n**Spec:** %s\n**Status:** approved\n**Total tasks:** %d\n\n## Pocket Packets\n", specFile, len(tasks))
	for _, t := range tasks {
		annotation := "prereq"
		if len(t.depends) > 0 {
			var ids []string
			for _, number := range t.depends {
				ids = append(ids, id(number))
			}
			annotation = "depends: " + strings.Join(ids, ", ")
		}
		text += fmt.Sprintf(`
---

### Task %[1]d: Note %[1]d [%[2]s]

## OBJECTIVE
Write the note.%[4]s

Steps:
1. Run test — verify FAIL: `+"`test -f %[3]s`"+`

## REFERENCES LOADED
The spec.

## WHY THIS APPROACH
It is short.

## SANDWICH CONTEXT
Files in scope: %[3]s

## DELIVERABLE
The note exists.

## QUALITY BAR
Plain text.

## STOP CONDITIONS
Done when it is committed.
`, t.number, annotation, file(t.number), t.more)
	}
	return text
}

// story is a project with one plan.
type story struct {
	*native.Project
	t native.T
}

// draft is a repository on main, with the plan not yet written.
func draft(t native.T) *story {
	s := &story{native.New(t), t}
	s.Write("shared.txt", shared)
	s.Write(specFile, "# Notes\n")
	s.Init()
	return s
}

// start runs a plan on a branch of its own.
func start(t native.T, tasks []task) *story {
	s := draft(t)
	s.Git("switch", "-qc", "notes")
	return s.begin(tasks)
}

func (s *story) begin(tasks []task, flags ...string) *story {
	s.Write(planFile, planText(tasks))
	s.Must("structure", planFile)
	s.Must(append([]string{"log", "init", planDir}, flags...)...)
	return s
}

func (s *story) equal(what string, got, want any) {
	s.t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		s.t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func (s *story) log() *jsondoc.Object {
	s.t.Helper()
	value, err := jsondoc.Parse(s.Read(logFile))
	if err != nil {
		s.t.Fatalf("%s: %v", logFile, err)
	}
	return value.(*jsondoc.Object)
}

func (s *story) phases() []*jsondoc.Object { return s.log().Children("phases") }

// shape is the log's phases, as in "index.md:T1,T2 phase-2.md:T3".
func (s *story) shape() string {
	var phases []string
	for _, phase := range s.phases() {
		phases = append(phases, strings.TrimPrefix(phase.Text("file"), "execution-plan/")+":"+strings.Join(values(phase.Children("tasks"), "id"), ","))
	}
	return strings.Join(phases, " ")
}

func values(objects []*jsondoc.Object, key string) []string {
	var texts []string
	for _, object := range objects {
		texts = append(texts, object.Text(key))
	}
	return texts
}

// update is `log update` in the phase of a task.
func (s *story) update(number int, args ...string) *jsondoc.Object {
	s.t.Helper()
	for _, phase := range s.phases() {
		if slices.Contains(values(phase.Children("tasks"), "id"), id(number)) {
			return s.Must(append([]string{"log", "update", planDir, phase.Text("file")}, args...)...)
		}
	}
	s.t.Fatalf("the log lacks %s", id(number))
	return nil
}

func (s *story) head() string { return s.Git("rev-parse", "HEAD") }

func (s *story) work(number int) string { return s.Commit(file(number), id(number)+"\n") }

// pass records a passing test run of a task or a phase at HEAD, and a review that found nothing.
func (s *story) pass(subject string) {
	s.t.Helper()
	example.Tested(s.Project, planDir, subject, "HEAD")
	s.Pass(planDir, subject)
}

// accept audits a task and logs it at HEAD.
func (s *story) accept(number int) {
	s.t.Helper()
	s.pass(id(number))
	s.update(number, "DONE", "--task", id(number), "--sha", "HEAD")
}

func (s *story) do(numbers ...int) {
	s.t.Helper()
	for _, number := range numbers {
		s.work(number)
		s.accept(number)
	}
}

// correct commits and records a fix, and returns the tasks that it affects.
func (s *story) correct(number int, name string) []string {
	s.t.Helper()
	s.Commit(name, "fixed\n")
	return s.update(number, "--correction", "HEAD", "--for-task", id(number)).Child("correction").Texts("affectedTasks")
}

func (s *story) review(order int) {
	s.t.Helper()
	s.pass(fmt.Sprintf("phase-%d", order))
	s.Must("log", "update", planDir, s.phases()[order-1].Text("file"), "REVIEW")
}

// close requires that no commit is lost or unaccounted for.
func (s *story) close(result string) {
	s.t.Helper()
	closed := s.Must("close", planDir)
	s.equal("close", closed.Text("result"), result)
	for _, warning := range closed.Children("warnings") {
		if strings.Contains(warning.Text("rule"), "commit") {
			s.t.Fatalf("close warned: %s", warning.Text("message"))
		}
	}
}

// retest takes the run of the phase that is due, and requires it to pass.
func (s *story) retest() {
	s.t.Helper()
	s.equal("the phase's run", s.Must(s.offers("verify").Texts("args")...).Text("status"), "passed")
}

func (s *story) finish(order int) {
	s.t.Helper()
	s.review(order)
	s.close("CLOSED")
}

func (s *story) step() *jsondoc.Object {
	s.t.Helper()
	steps := s.Must("next", planDir, "--serial").Children("steps")
	// The records' commit goes beside the work.
	if steps[0].Text("kind") == "commit" {
		return steps[1]
	}
	return steps[0]
}

// offers requires a kind of first step, and returns it.
func (s *story) offers(kind string) *jsondoc.Object {
	s.t.Helper()
	step := s.step()
	if step.Text("kind") != kind {
		s.t.Fatalf("next offers %s, not %s", jsondoc.Compact(step), kind)
	}
	return step
}

// refused requires a code and some words, and that the log stays as it is.
func (s *story) refused(code, words string, args ...string) {
	s.t.Helper()
	before := s.Read(logFile)
	if result := s.Run(args...); result.Code != code || !strings.Contains(result.Stdout, words) {
		s.t.Fatalf("%v: want %s with %q, got %s", args, code, words, result.Stdout)
	}
	s.equal("the log after a refusal", s.Read(logFile), before)
}

// on commits a file on another branch, as someone else would.
func (s *story) on(branch, name, content string) {
	s.Git("switch", "-q", branch)
	s.Commit(name, content)
	s.Git("switch", "-q", "-")
}

func (s *story) commitRecords() {
	s.Git("add", "docs")
	s.Git("commit", "-qm", "Record progress")
}

// clone has only the commits that a branch reaches.
func (s *story) clone(flags ...string) *story {
	s.Git(append(append([]string{"clone", "-q", "--template="}, flags...), "file://"+s.Dir, "../clone")...)
	return &story{s.In("../clone"), s.t}
}

func (s *story) prune() {
	s.Git("reflog", "expire", "--expire=now", "--all")
	s.Git("gc", "-q", "--prune=now")
}

// audited lists the files of a task's audit.
func (s *story) audited(number int) []string {
	s.t.Helper()
	return s.Must("packet", planDir, id(number), "--role", "auditor").Child("range").Texts("files")
}
