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

// runTests runs the commands of a task on its commit and, if they pass, without its change.
func runTests(s *load.Plan, work *snapshot.Work, packet *plan.Task, options Options) ([]TestResult, tried, error) {
	ignored, err := checkout.DeclaredButIgnored(s, work.Task, work.Worktree)
	if err != nil {
		return nil, tried{}, err
	}
	if len(ignored) > 0 {
		return []TestResult{declaredButIgnored(s, ignored)}, tried{}, nil
	}
	isLeftOut := func(test plan.Test) bool { return test.LeftOut != "" || s.Retired(work.Task, test.Command) }
	tests := slices.DeleteFunc(packet.Tests(), isLeftOut)
	if len(tests) == 0 {
		return nil, tried{}, nil
	}
	site, err := openTestSite(s, work)
	defer site.close()
	if err != nil {
		return nil, tried{}, err
	}
	results, err := site.runAlone(work.Head, tests, options)
	if err != nil || statusOf(results) != review.RunPassed {
		return results, tried{}, err
	}
	without := &trialSite{testSite: site}
	trial, err := without.try(work, packet, results, options)
	return results, tried{trial, without.warnings}, err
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
	return site.runAlone(work.Head, tests, options)
}

// runAlone runs commands while no trial can change the tree.
func (t *testSite) runAlone(commit string, tests []plan.Test, options Options) ([]TestResult, error) {
	lock, err := holdTree(t.repo())
	if err != nil {
		return nil, err
	}
	defer lock.Unlock()
	if err := t.linkOwnPackages(); err != nil {
		return nil, err
	}
	return t.runAll(commit, tests, options)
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
