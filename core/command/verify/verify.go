// Package verify runs the tests of a task or a phase, and records the results against the commit.
package verify

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/format/plan"
	"pocketto/core/format/review"
	"pocketto/core/model/checkout"
	"pocketto/core/model/load"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/gate"
)

// Run runs a task's test commands in its own tree, and records the results
// against the commit. The lock is free while they run.
func Run(w *world.World, planDir, id string, options Options) (*Verified, error) {
	s, work, err := load.OpenWork(w, planDir, id)
	if err != nil {
		return nil, err
	}
	if err := mayTest(s, work); err != nil {
		return nil, err
	}
	packet, err := plannedPacket(s, wholePlan(s), work.Task)
	if err != nil {
		return nil, err
	}
	inquiry, err := openInquiry(s, work, packet)
	if err != nil {
		return nil, err
	}
	tests, without, err := runTests(s, work, packet, options)
	if err != nil {
		return nil, err
	}
	if err := recordRun(s, work, tests, without.trial, inquiry); err != nil {
		return nil, err
	}
	status := statusOf(tests)
	result := &Verified{
		Outcome: diag.Outcome{Failed: status == review.RunFailed, Warnings: without.warnings},
		PlanDir: s.Typed,
		TaskID:  work.Task.ID,
		Commit:  work.Head,
		Dir:     s.WorkDir(work.Worktree),
		Status:  status,
		Passed:  status == review.RunPassed,
		Tests:   tests,
		Trial:   without.trial,
		LeftOut: leftOutOf(packet),
	}
	if status == review.NoCommand {
		const message = "no test command was found in the packet of %s, so nothing was checked"
		result.Warnings.Add(diag.Warn("no-test-command", message, work.Task.ID).
			At(packet.Place).
			Remedy("in the plan, put the command in backticks after `Verify:`"))
	}
	result.Warnings.Add(packet.NeverRun(), gate.OutOfScope(s.Snapshot, work))
	return result, nil
}

// mayTest refuses a tree that is not just the task's commit.
func mayTest(s *load.Plan, work *snapshot.Work) (err error) {
	var dirt []string
	if work.Worktree == nil || work.Worktree.Open {
		dirt, err = checkout.CodeDirt(s, work.Worktree)
		if err != nil {
			return err
		}
	}
	overlooked, err := checkout.Overlooked(s, work, dirt)
	if err != nil {
		return err
	}
	if refusal := gate.Overlooked(s.Snapshot, work, overlooked); refusal != nil {
		return refusal
	}
	return gate.Verify(s.Snapshot, work, dirt).Err()
}

// wholePlan is the plan that the task files were made from, or nil.
func wholePlan(s *load.Plan) (whole *plan.Plan) {
	if source := s.Texts.Plan; source != nil && s.Index != nil {
		whole, _ = plan.Parse(source)
	}
	return whole
}

// plannedPacket is the task as it stands in the plan. Its own file cannot tell whether it came last there.
func plannedPacket(s *load.Plan, whole *plan.Plan, task *execlog.Task) (*plan.Task, error) {
	packet, err := s.CurrentPacket(task)
	if err == nil && whole != nil && whole.Task(packet.ID) != nil {
		return whole.Task(packet.ID), nil
	}
	return packet, err
}

func statusOf(tests []TestResult) string {
	switch {
	case len(tests) == 0:
		return review.NoCommand
	case slices.ContainsFunc(tests, func(test TestResult) bool { return !test.Passed }):
		return review.RunFailed
	}
	return review.RunPassed
}

func recordRun(s *load.Plan, work *snapshot.Work, tests []TestResult, trial *review.Trial, inquiry *inquiry) error {
	id := work.Task.ID
	return record(s, id, work.Head, tests, func(run review.NewRun) (evidence *jsondoc.Object, err error) {
		failedBeforeStart := run.Status == review.RunFailed && gate.Unbegun(s.Snapshot, work)
		run.NoChanges = gate.Empty(work) || failedBeforeStart
		run.Trial = trial
		run.Questions, err = inquiry.questions(tests, run.Trial)
		if err != nil {
			return nil, err
		}
		return s.Evidence(work.Task).WithRun(id, s.Verdict(work.Task), work.Task.Stamp(jsondoc.From(run))), nil
	})
}
