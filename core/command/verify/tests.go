package verify

import (
	"fmt"
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/shell"
	"pocketto/core/base/world"
	"pocketto/core/command/usershell"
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

// runTests goes on after a failure, but not after a command that changed the code.
func runTests(s *load.Plan, work *snapshot.Work, packet *plan.Task, runner usershell.Runner) ([]TestResult, error) {
	ignored, err := checkout.DeclaredButIgnored(s, work.Task, work.Worktree)
	if err != nil {
		return nil, err
	}
	if len(ignored) > 0 {
		return []TestResult{declaredButIgnored(s, ignored)}, nil
	}
	tests := slices.DeleteFunc(packet.Tests(), func(test plan.Test) bool { return test.LeftOut != "" })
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
	var results []TestResult
	for _, test := range tests {
		result, output, err := site.run(test, runner)
		if err != nil {
			return nil, err
		}
		altered, err := site.altered()
		if err != nil {
			return nil, err
		}
		if len(altered) > 0 {
			// The files are left as they are: one may be an edit that someone made meanwhile.
			result.Passed = false
			result.Summary = "changed " + diag.Some(altered) + ", so the commit is not what was tested. " +
				"Run it and commit what it changes, or stop tracking a file that it generates"
			return append(results, withOutput(result, output)), nil
		}
		if !result.Passed {
			result.Summary += site.withheldNote()
		}
		results = append(results, withOutput(result, output))
	}
	return results, nil
}

func withOutput(result review.CommandResult, output string) TestResult {
	if result.Passed {
		return TestResult{CommandResult: result}
	}
	return TestResult{CommandResult: result, Output: &output}
}

// declaredButIgnored fails the run with the command that shows the cause.
func declaredButIgnored(s *load.Plan, files []string) TestResult {
	return withOutput(review.CommandResult{
		Command: s.Words(append([]string{"git", "check-ignore", "-v", "--"}, files...)...),
		Outcome: ignoredFiles,
		Summary: "names the rule by which git ignores " + diag.Some(files) +
			", which the task declares and no commit holds. Correct the rule and commit the file; " +
			"one that must stay out of git must not be declared in the plan",
	}, "")
}

// run runs one test command, which also fails by a failure that its exit status hides.
func (t *testSite) run(test plan.Test, runner usershell.Runner) (result review.CommandResult, output string, err error) {
	if test.Problem != nil {
		//nolint:nilerr // A command that cannot be read fails its test, and not the whole run.
		return notRun(test, "was not run, and must be corrected in the plan", test.Problem), "", nil
	}
	watch, err := shell.NewWatch(shell.Relocate(test.Command, t.moved))
	if err != nil {
		return notRun(test, "was not run", err), "", nil
	}
	outcome, err := runner.Run(t.W, t.dir(), test.Command, t.confinement()+watch.Script)
	result = review.CommandResult{
		Command: test.Command,
		Passed:  outcome.Succeeded(),
		Outcome: outcome.Ending,
		Summary: outcome.Describe(),
	}
	if outcome.Ending == world.Exited {
		result.Exit = &outcome.Status
	}
	if hidden := watch.Failure(outcome.Stderr); hidden != nil && result.Passed {
		command := diag.Shorten(hidden.Command, 200)
		result.Passed, result.Exit = false, &hidden.Status
		result.Summary = fmt.Sprintf("hid a failure: `%s` exited with status %d", command, hidden.Status)
	}
	return result, diag.WithoutColour(outcome.Stdout), err
}

// notRun is the result of a command that cannot be read, which fails its test and not the whole run.
func notRun(test plan.Test, summary string, problem error) review.CommandResult {
	summary += ": " + problem.Error()
	return review.CommandResult{Command: test.Command, Outcome: invalidCommand, Summary: summary}
}
