// Package verify runs a task's tests, and records the results against its commit.
package verify

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/plan"
	"pocketto/core/format/review"
	"pocketto/core/model/checkout"
	"pocketto/core/model/load"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/gate"
)

// Run runs a task's test commands in its own tree, and records the results
// against the commit. The lock is free while they run.
func Run(w *world.World, planDir, id string, shell Shell) (*diag.Report, error) {
	s, work, err := load.OpenWork(w, planDir, id)
	if err != nil {
		return nil, err
	}
	var dirt []string
	if work.Worktree == nil || work.Worktree.Open {
		if dirt, err = checkout.CodeDirt(s, work.Worktree); err != nil {
			return nil, err
		}
	}
	overlooked, err := checkout.Overlooked(s, work, dirt)
	if err != nil {
		return nil, err
	}
	if refusal := gate.Overlooked(s.Snapshot, work, overlooked); refusal != nil {
		return nil, refusal
	}
	if err := gate.Verify(s.Snapshot, work, dirt).Err(); err != nil {
		return nil, err
	}
	packet, err := testedPacket(s, work)
	if err != nil {
		return nil, err
	}
	run := &testRun{report: &diag.Report{Data: jsondoc.New("leftOut", []any{})}}
	if err := run.all(s, work, packet, shell); err != nil {
		return nil, err
	}
	report, results, status := run.report, run.results, review.RunPassed
	showLeftOut(report, packet)
	if report.Failed {
		status = review.RunFailed
	}
	if results == nil {
		status = review.NoCommand
		report.Warnings.Add(diag.Warn("no-test-command", "no test command was found in the packet of %s, so nothing was checked", work.Task.ID).At(packet.Place).
			Remedy("in the plan, put the command in backticks after `Verify:`"))
	}
	if err := recordRun(s, work, jsondoc.New("sha", work.Head, "timestamp", nil, "status", status, "commands", results)); err != nil {
		return nil, err
	}
	report.Warnings.Add(packet.NeverRun(), gate.OutOfScope(s.Snapshot, work))
	report.Text.Line("%s at %s: %s", work.Task.ID, git.Short(work.Head), strings.ReplaceAll(status, "-", " "))
	report.Data = jsondoc.New(
		"planDir", s.Typed, "taskId", work.Task.ID, "sha", work.Head, "dir", s.WorkDir(work.Worktree),
		"status", status, "passed", status == review.RunPassed, "commands", run.shown,
	).Merge(report.Data)
	return report, nil
}

// testedPacket is the task as it stands in the plan. Its own file cannot tell whether it came last there.
func testedPacket(s *load.Plan, work *snapshot.Work) (*plan.Task, error) {
	packet, err := s.CurrentPacket(work.Task)
	if err != nil {
		return nil, err
	}
	if source, _ := s.Source(); source != nil && s.Index != nil {
		if p, _ := plan.Parse(source); p != nil && p.Task(packet.ID) != nil {
			return p.Task(packet.ID), nil
		}
	}
	return packet, nil
}

// testRun collects the results of a task's commands.
type testRun struct {
	report         *diag.Report
	results, shown []*jsondoc.Object
}

func (r *testRun) all(s *load.Plan, work *snapshot.Work, packet *plan.Task, shell Shell) error {
	ignored, err := checkout.DeclaredButIgnored(s, work.Task, work.Worktree)
	if err != nil {
		return err
	}
	if len(ignored) > 0 {
		r.add(fault(s.Words(append([]string{"git", "check-ignore", "-v", "--"}, ignored...)...), "ignored-files",
			"names the rule by which git ignores "+diag.Some(ignored)+", which the task declares and no commit holds. "+
				"Correct the rule and commit the file; one that must stay out of git must not be declared in the plan"), "")
		return nil
	}
	tests := slices.DeleteFunc(packet.Tests(), func(test plan.Test) bool { return test.LeftOut != "" })
	if len(tests) == 0 {
		return nil
	}
	site, err := openTestSite(s, work)
	defer site.close()
	if err != nil {
		return err
	}
	if err := site.linkOwnPackages(); err != nil {
		return err
	}
	for _, test := range tests {
		result, output, err := shell.test(site, test)
		if err != nil {
			return err
		}
		altered, err := site.altered()
		if err != nil {
			return err
		}
		if len(altered) > 0 {
			// The files are left as they are: one may be an edit that someone made meanwhile.
			summary := "changed " + diag.Some(altered) + ", so the commit is not what was tested. " +
				"Run it and commit what it changes, or stop tracking a file that it generates"
			r.add(result.Set("passed", false, "summary", summary), output)
			return nil
		}
		if !result.Bool("passed") {
			result.Set("summary", result.Text("summary")+site.withheldNote())
		}
		r.add(result, output)
	}
	return nil
}

func (r *testRun) add(result *jsondoc.Object, output string) {
	shown := jsondoc.New().Merge(result)
	r.results, r.shown = append(r.results, result), append(r.shown, shown)
	r.report.Text.Indented("$ ", result.Text("command"))
	if result.Bool("passed") {
		r.report.Text.Line("  passed")
		return
	}
	// Output may hold secrets, so it is shown but never stored.
	shown.Set("output", output)
	r.report.Failed = true
	r.report.Text.Indented("  | ", output)
	r.report.Text.Line("  FAILED: it %s", result.Text("summary"))
}

func recordRun(s *load.Plan, work *snapshot.Work, run *jsondoc.Object) error {
	tree, id := s.Git, work.Task.ID
	if work.Worktree != nil {
		tree = &git.Repo{W: s.W, Top: work.Worktree.Path}
	}
	head, err := tree.Commits("HEAD")
	if err != nil {
		return err
	}
	if head["HEAD"] != work.Head {
		return diag.Fail("COMMIT_MOVED", "HEAD moved while the tests ran, so the results belong to no commit").Remedy("run them again")
	}
	folder, err := s.Lock()
	if err != nil {
		return err
	}
	defer folder.Unlock()
	// Another run may have been recorded while these tests ran.
	if s.Reviews, err = s.ReadReviews(); err != nil {
		return err
	}
	_, now, err := store.Clock(s.W)
	if err != nil {
		return err
	}
	if run.Set("timestamp", now); gate.Empty(work) || run.Text("status") == review.RunFailed && gate.Unbegun(s.Snapshot, work) {
		run.Set("no_changes", true)
	}
	if s.ByLearner() {
		run.Set(review.LearnerKey, true)
	}
	return folder.Write(review.EvidenceFile(id), jsondoc.Pretty(s.Evidence(work.Task).WithRun(id, s.Verdict(work.Task), run)))
}
