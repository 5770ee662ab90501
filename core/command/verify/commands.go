package verify

import (
	"fmt"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/shell"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/testmemory"
	"pocketto/core/command/usershell"
	"pocketto/core/format/plan"
	"pocketto/core/format/review"
	"pocketto/core/format/testoutput"
	"pocketto/core/model/checkout"
)

// Options says how test commands are run.
type Options struct {
	usershell.Runner
	Reuse bool // take an earlier pass on the same code in place of a run
}

// runAll tests the commit that the site holds, and stops at the first failure.
func (t *testSite) runAll(commit string, tests []plan.Test, options Options) (results []TestResult, err error) {
	contents, err := t.Git.Contents(commit, t.IsCode)
	if err != nil {
		return nil, err
	}
	memory := testmemory.Of(t.Git)
	folder, _ := world.Rel(t.top(), t.dir())
	subject := testmemory.Subject{Code: store.Hash(contents), Folder: folder}
	for _, test := range tests {
		subject.Command = test.Command
		if report, passed := memory.Pass(subject); passed && options.Reuse && test.Problem == nil {
			results = append(results, reused(test, report))
			continue
		}
		result, err := t.runOnCommit(test, options.Runner)
		if err != nil {
			return nil, err
		}
		if err := t.stillAt(commit); err != nil {
			return nil, err
		}
		results = append(results, result)
		if !result.Passed {
			return results, memory.NoteFailure(subject, commit, *result.Output)
		}
		if err := memory.NotePass(subject, result.Report); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// stillAt refuses a result that a commit made meanwhile may have changed.
func (t *testSite) stillAt(commit string) error {
	head, err := t.repo().Commits("HEAD")
	if err != nil || head["HEAD"] == commit {
		return err
	}
	return diag.Fail("COMMIT_MOVED", "HEAD moved while the tests ran, so the results belong to no commit").
		Remedy("run them again")
}

// runOnCommit also fails a command after which the tree is not the commit.
func (t *testSite) runOnCommit(test plan.Test, runner usershell.Runner) (TestResult, error) {
	result, err := t.run(test, runner)
	if err != nil {
		return result, err
	}
	altered, err := t.altered()
	switch {
	case len(altered) > 0:
		// The files are left as they are: one may be an edit that someone made meanwhile.
		result.fail("changed " + diag.Some(altered) + ", so the commit is not what was tested. " +
			"Run it and commit what it changes, or stop tracking a file that it generates")
	case !result.Passed:
		result.Summary += t.withheldNote()
	}
	return result, err
}

// run runs one command on whatever the site holds, and remembers nothing.
func (t *testSite) run(test plan.Test, runner usershell.Runner) (TestResult, error) {
	if test.Problem != nil {
		//nolint:nilerr // A command that cannot be read fails its test, and not the whole run.
		return notRun(test, "was not run, and must be corrected in the plan", test.Problem), nil
	}
	watch, err := shell.NewWatch(shell.Relocate(test.Command, t.moved))
	if err != nil {
		return notRun(test, "was not run", err), nil
	}
	endTurn, err := t.takeTurn(runner)
	if err != nil {
		return TestResult{}, err
	}
	defer endTurn()
	runner.Keep = testoutput.MaxBytes
	outcome, err := runner.Run(t.W, t.dir(), test.Command, t.confinement()+watch.Script)
	return judge(test, outcome, watch), err
}

// takeTurn waits until no other test command runs, in a project that asks for that.
func (t *testSite) takeTurn(runner usershell.Runner) (end func(), err error) {
	config, err := checkout.ReadConfig(t.Site)
	if err != nil || !config.Serial {
		return func() {}, err
	}
	dir := t.Git.Private("test-turn")
	if err := t.W.MakeDir(dir, world.PrivateDir); err != nil {
		return nil, err
	}
	turn, err := store.TestGuard.LockSaying(t.W, dir, func() {
		if runner.Live {
			t.W.Progress("waiting for other tests to end\n")
		}
	})
	if err != nil {
		return nil, err
	}
	return turn.Unlock, nil
}

// judge also fails a command that exited with status 0, if it hid a failure or ran no test.
func judge(test plan.Test, outcome world.Outcome, watch *shell.Watch) TestResult {
	report := testoutput.Read(test.Command, outcome.Stdout)
	result := TestResult{Report: report, CommandResult: review.CommandResult{
		Command: test.Command,
		Passed:  true,
		Outcome: outcome.Ending,
		Summary: outcome.Describe(),
		Tests:   tallyOf(report),
	}}
	if outcome.Ending == world.Exited {
		result.Exit = &outcome.Status
	}
	switch hidden := watch.Failure(outcome.Stderr); {
	case !outcome.Succeeded():
		result.fail(outcome.Describe())
	case hidden != nil:
		result.Exit = &hidden.Status
		command := diag.Shorten(hidden.Command, 200)
		result.fail(fmt.Sprintf("hid a failure: `%s` exited with status %d", command, hidden.Status))
	case report.Failing != "":
		result.fail("hid a failure: its script passed although " + report.Failing + " failed")
	case report.Idle != "":
		result.fail("ran no test under " + report.Idle + ". Write the test, or correct its name or what skips it")
	}
	return result
}

func (r *TestResult) fail(summary string) {
	lines := r.Report.Excerpt()
	r.Passed, r.Summary, r.Output = false, summary, &lines
}

func reused(test plan.Test, report testoutput.Report) TestResult {
	return TestResult{Report: report, CommandResult: review.CommandResult{
		Command: test.Command,
		Passed:  true,
		Outcome: world.Exited,
		Exit:    new(int),
		Summary: "passed earlier on the same code",
		Tests:   tallyOf(report),
		Reused:  true,
	}}
}

func tallyOf(report testoutput.Report) *review.Tally {
	if len(report.Runners) == 0 {
		return nil
	}
	runners := strings.Join(report.Runners, ", ")
	return &review.Tally{
		Runner: runners, Run: report.Run, Skipped: report.Skipped, Failed: report.Failed, AtLeast: report.AtLeast,
	}
}

// notRun is the result of a command that cannot be read, which fails its test and not the whole run.
func notRun(test plan.Test, summary string, problem error) TestResult {
	result := TestResult{CommandResult: review.CommandResult{Command: test.Command, Outcome: invalidCommand}}
	result.fail(summary + ": " + problem.Error())
	return result
}
