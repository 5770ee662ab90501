package plans

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"pocketto/core/base/jsondoc"
)

// run is a plan under random commands, and what the test itself knows to be
// true of it. History is one line, so a commit is its position.
type run struct {
	fixture
	t        *rapid.T
	graph    graph
	commits  []string
	passedAt map[string]int // the commit of a task's verdict, if that passes
	fixedAt  map[string]int // the last correction for a task
	hasPass  map[int]bool
}

func (r *run) commit(id string) string {
	r.commits = append(r.commits, r.Commit("src/"+id, fmt.Sprintln(len(r.commits))))
	return r.commits[len(r.commits)-1]
}

func (r *run) audit(id, commit string) {
	r.approve(id, commit)
	r.passedAt[id] = slices.Index(r.commits, commit)
}

// try runs a command, and checks the log that it leaves against the one before.
func (r *run) try(args ...string) bool {
	text, before := r.Read(logFile), r.log()
	result := r.Run(args...)
	if result.Code == "INTERNAL_ERROR" || result.Code != "" && r.Read(logFile) != text {
		r.t.Fatalf("%q: %s", args, result.Stdout)
	}
	if r.Read(logFile) != text {
		r.check(before, r.log())
		r.unchanged("", args...)
	}
	return result.Code == ""
}

func (r *run) need(holds bool, rule string) {
	if !holds {
		r.t.Fatalf("broken: %s\n%s", rule, r.Read(logFile))
	}
}

func (r *run) check(before, after *jsondoc.Object) {
	r.need(before.Child("header").Text("status") != "DONE", "a closed plan never changes")
	owners, earlierDone := map[string]bool{r.commits[0]: true}, true
	for i, phase := range after.Children("phases") {
		old, status := before.Children("phases")[i], phase.Text("status")
		moved := old.Text("status") != status
		r.need(old.Text("status") != "DONE" || jsondoc.Compact(old) == jsondoc.Compact(phase), "a DONE phase never changes")
		r.need(!moved || status != "DONE" || old.Text("status") == "REVIEW", "DONE follows REVIEW")
		r.need(status != "REVIEW" || r.hasPass[i+1], "REVIEW follows the phase pass")
		kept := len(old.List("corrections"))
		r.need(jsondoc.Compact(phase.List("corrections")[:kept]) == jsondoc.Compact(old.List("corrections")), "corrections are only appended")
		for j, task := range phase.Children("tasks") {
			was, id, commit, done := old.Children("tasks")[j], task.Text("id"), task.Text("done_sha"), task.Text("status") == "DONE"
			r.need(task.Text("status") != "REVIEW", "a task is never REVIEW")
			r.need(done == (commit != ""), "DONE and done_sha go together")
			r.need(was.Text("done_sha") == "" || was.Text("done_sha") == commit, "done_sha never moves")
			r.need(done || status != "REVIEW" && status != "DONE", "a reviewed phase has every task DONE")
			if moved && status == "DONE" {
				r.need(r.passedAt[id] >= max(slices.Index(r.commits, commit), r.fixedAt[id]), "a phase closes on fresh passes")
			}
			if !done {
				continue
			}
			r.need(earlierDone && !owners[commit], "a task has a commit of its own, after the earlier phases")
			owners[commit] = true
			r.need(was.Has("done_sha") || r.commits[r.passedAt[id]] == commit, "DONE follows a pass for that commit")
			var number int
			_, _ = fmt.Sscanf(id, "T%d", &number)
			for _, dependency := range r.graph.depends[number-1] {
				needed, _ := r.task(fmt.Sprint("T", dependency+1))
				r.need(needed.Text("status") == "DONE", "a task follows its dependencies")
			}
		}
		earlierDone = earlierDone && status == "DONE"
	}
	r.need(earlierDone || after.Child("header").Text("status") != "DONE", "a closed plan has every phase DONE")
}

// meddle does one thing that a careless caller might.
func (r *run) meddle() {
	id := fmt.Sprint("T", rapid.IntRange(1, len(r.graph.level)).Draw(r.t, "task"))
	_, phaseFile := r.task(id)
	commit := r.commits[len(r.commits)-1-rapid.IntRange(0, len(r.commits)-1).Draw(r.t, "age")]
	status := rapid.SampledFrom([]string{"DONE", "REVIEW", "BLOCKED", "WAITING"}).Draw(r.t, "status")
	switch rapid.SampledFrom([]string{"phase", "correct", "done", "audited done", "fail", "task", "close", "restart"}).Draw(r.t, "action") {
	case "phase":
		r.try(update(phaseFile, status)...)
	case "correct":
		if r.try(correct(phaseFile, r.commit(id), id)...) {
			r.fixedAt[id] = len(r.commits) - 1
		}
	case "done":
		r.try(r.done(id, commit)...)
	case "audited done":
		r.audit(id, commit)
		r.try(r.done(id, commit)...)
	case "fail":
		r.audit(id, commit)
		r.edit(verdictFile(id), "REVIEW_PASS", "REVIEW_FAIL")
		delete(r.passedAt, id)
	case "task":
		r.try(update(phaseFile, status, "--task", id)...)
	case "close":
		r.try("log", "close", dir)
	case "restart":
		r.try("structure", planFile, "--force")
		r.try("log", "init", dir)
	}
}

// honestly meddles, and then requires that the honest way on is still open.
func (r *run) honestly(next func() []string) {
	for range rapid.IntRange(0, 3).Draw(r.t, "meddling") {
		r.meddle()
	}
	if args := next(); args != nil && !r.try(args...) {
		r.t.Fatalf("a dead end at %q: %s", args, r.Run(args...).Stdout)
	}
}

func TestPropertyNoSequenceOfCommandsReachesAForbiddenStateOrADeadEnd(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := drawGraph(t, rapid.SampledFrom([][]int{{1}, {1, 2}, {2, 1}, {1, 2, 1, 2, 1}}).Draw(t, "widths"))
		f := started(t, g.annotations...)
		r := &run{f, t, g, []string{f.Git("rev-parse", "HEAD")}, map[string]int{}, map[string]int{}, map[int]bool{}}
		for i, phase := range f.log().Children("phases") {
			for _, listed := range phase.Children("tasks") {
				r.honestly(func() []string {
					id := listed.Text("id")
					if task, _ := r.task(id); task.Has("done_sha") {
						return nil
					}
					r.audit(id, r.commit(id))
					return r.done(id, r.commits[len(r.commits)-1])
				})
			}
			closed := func() bool { return r.log().Children("phases")[i].Text("status") == "DONE" }
			r.honestly(func() []string {
				r.pass(i + 1)
				r.hasPass[i+1] = true
				return update(phase.Text("file"), "REVIEW")
			})
			r.honestly(func() []string {
				if r.try(update(phase.Text("file"), "DONE")...); closed() {
					return nil
				}
				for _, task := range r.log().Children("phases")[i].Children("tasks") {
					r.audit(task.Text("id"), r.commits[len(r.commits)-1])
				}
				r.tested(i + 1)
				r.Write(passFile(i+1), `{"status": "PHASE_PASS_RESOLVED", "reviewed_sha": "`+r.commits[len(r.commits)-1]+`"}`)
				r.try(update(phase.Text("file"), "REVIEW")...)
				return update(phase.Text("file"), "DONE")
			})
		}
		r.honestly(func() []string { return []string{"log", "close", dir} })
		r.meddle()
	})
}
