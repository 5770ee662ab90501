package verify

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/format/plan"
	"pocketto/core/format/review"
	"pocketto/core/model/checkout"
	"pocketto/core/model/load"
	"pocketto/core/model/snapshot"
)

// The outcomes of a command for which no process was started.
const (
	invalidCommand = "invalid"
	ignoredFiles   = "ignored-files"
)

// runTests runs the commands of a task on its commit.
func runTests(s *load.Plan, work *snapshot.Work, packet *plan.Task, options Options) ([]TestResult, error) {
	ignored, err := checkout.DeclaredButIgnored(s, work.Task, work.Worktree)
	if err != nil {
		return nil, err
	}
	if len(ignored) > 0 {
		return []TestResult{declaredButIgnored(s, ignored)}, nil
	}
	isLeftOut := func(test plan.Test) bool { return test.LeftOut != "" || s.Retired(work.Task, test.Command) }
	return runCommands(s, work, slices.DeleteFunc(packet.Tests(), isLeftOut), options)
}

// runCommands runs some commands on the commit of some work.
func runCommands(s *load.Plan, work *snapshot.Work, tests []plan.Test, options Options) ([]TestResult, error) {
	if len(tests) == 0 {
		return nil, nil
	}
	site, err := openTestSite(s, work)
	defer site.close()
	if err != nil {
		return nil, err
	}
	if err := site.linkOwnPackages(); err != nil {
		return nil, err
	}
	return site.runAll(work.Head, tests, options)
}

// declaredButIgnored fails the run with the command that shows the cause.
func declaredButIgnored(s *load.Plan, files []string) TestResult {
	return TestResult{Output: new(string), CommandResult: review.CommandResult{
		Command: s.Words(append([]string{"git", "check-ignore", "-v", "--"}, files...)...),
		Outcome: ignoredFiles,
		Summary: "names the rule by which git ignores " + diag.Some(files) +
			", which the task declares and no commit holds. Correct the rule and commit the file; " +
			"one that must stay out of git must not be declared in the plan",
	}}
}
