package verify

// Tests that pass prove nothing unless they fail without the change. They are tried in the task's own
// tree, so that links and editable installs see the earlier code, and nothing has to be set up again.

import (
	"fmt"
	"path"
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/world"
	"pocketto/core/command/usershell"
	"pocketto/core/format/pathrole"
	"pocketto/core/format/plan"
	"pocketto/core/format/review"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/trial"
)

// trialSite is a site at which the change is taken out.
type trialSite struct {
	*testSite
	warnings diag.List
}

// tried is what came of a trial. There is none after a failure.
type tried struct {
	trial    *review.Trial
	warnings diag.List
}

func printTrial(text *diag.Text, outcome *review.Trial) {
	if outcome == nil {
		return
	}
	switch outcome.Result {
	case review.Proved:
		text.Line("proved: without the change, %s fails", diag.Quoted(outcome.Command))
	case review.PassesWithout:
		text.Line("not proved: the tests also pass without the change")
	case review.NotTried:
		text.Line("not tried without the change: %s", outcome.Reason)
	}
}

func notTried(format string, args ...any) *review.Trial {
	return &review.Trial{Result: review.NotTried, Reason: fmt.Sprintf(format, args...)}
}

// try tries the tests, which have all passed, on the code from before the task.
func (t *trialSite) try(work *snapshot.Work, packet *plan.Task, passed []TestResult,
	options Options) (*review.Trial, error) {
	if standing := t.standingTrial(work, passed); standing != nil {
		return standing, nil
	}
	home, _ := world.Rel(t.Top, t.Home)
	code, tests := trial.Split(work.Files, pathrole.Declared(packet, home))
	steps := trial.Steps(commandsOf(packet, passed), tests)
	switch {
	case work.Task.IsDone():
		return notTried("the task was already finished"), nil
	case packet.NoTDD():
		return notTried("the task is marked [no-tdd]"), nil
	case len(work.Files) == 0:
		return notTried("the task changes nothing"), nil
	case steps == nil:
		return notTried("its commands only build or lint"), nil
	}
	earlier, obstacle, err := t.earlierCode(work, code, tests)
	if obstacle != nil || err != nil {
		return obstacle, err
	}
	return t.runWithout(work, earlier, steps, options.Runner)
}

// standingTrial is an earlier one that need not be repeated: a finished task's, or a proof of this very commit.
func (t *trialSite) standingTrial(work *snapshot.Work, passed []TestResult) *review.Trial {
	last := t.Evidence(work.Task).Last(func(run review.Run) bool { return run.Trial() != nil })
	standing := last.Trial()
	if standing == nil || work.Task.IsDone() {
		return standing
	}
	provedIt := func(result TestResult) bool { return result.Reused && result.Command == standing.Command }
	if last.Commit() == work.Head && slices.ContainsFunc(passed, provedIt) {
		return standing
	}
	return nil
}

func commandsOf(packet *plan.Task, passed []TestResult) (commands []trial.Command) {
	mustFail := packet.MustFail()
	for _, result := range passed {
		commands = append(commands, trial.Command{
			Text: result.Command, MustFail: mustFail[result.Command], RanTests: result.Report.Run > 0,
		})
	}
	return commands
}

// earlierCode is the task's code as it was before, or else why that cannot be had apart from the rest.
func (t *trialSite) earlierCode(work *snapshot.Work, code, tests []string) ([]git.Version, *review.Trial, error) {
	base := trial.Base(t.History, work)
	switch mixed, err := t.holdingOwnTests(base, slices.Concat(code, tests)); {
	case err != nil:
		return nil, nil, err
	case mixed != "":
		return nil, notTried("%s holds both code and its tests", mixed), nil
	case len(tests) == len(work.Files):
		return nil, notTried("the task changes only tests"), nil
	case code == nil:
		return nil, notTried("the task changes only tests, dependencies or settings"), nil
	}
	if shared := trial.Shared(t.History, work, base, code); len(shared) > 0 {
		return nil, notTried("other work has also changed %s", diag.Some(shared)), nil
	}
	earlier, err := t.Git.FilesAt(base, code)
	if err != nil {
		return nil, nil, err
	}
	current, err := t.Git.FilesAt(work.Head, code)
	if err != nil {
		return nil, nil, err
	}
	var differing []git.Version
	for i, version := range earlier {
		if version.IsSubmodule() || current[i].IsSubmodule() {
			return nil, notTried("the task changes the submodule %s", version.Path), nil
		}
		if version != current[i] {
			differing = append(differing, version)
		}
	}
	if differing == nil {
		return nil, notTried("the task leaves the code as it was"), nil
	}
	return differing, nil, nil
}

// holdingOwnTests is a source file in which the task wrote tests, or empty.
func (t *trialSite) holdingOwnTests(base string, files []string) (string, error) {
	const maxSource = 8 << 20
	var holders, tests []string
	for _, file := range files {
		if !trial.MayHoldTests(file) {
			continue
		}
		source, _ := t.W.Read(world.Join(t.top(), file), maxSource)
		if own := trial.OwnTests(source); own != "" {
			holders, tests = append(holders, file), append(tests, own)
		}
	}
	if holders == nil {
		return "", nil
	}
	earlier, err := t.Git.FilesAt(base, holders)
	for i, version := range earlier {
		if source, err := t.Git.Text(version); err != nil || trial.OwnTests(source) != tests[i] {
			return version.Path, err
		}
	}
	return "", err
}

// runWithout takes the change out, runs the steps, and leaves the tree as it found it.
func (t *trialSite) runWithout(work *snapshot.Work, earlier []git.Version, steps []trial.Step,
	runner usershell.Runner) (*review.Trial, error) {
	trees := []*git.Repo{t.repo()}
	isPython := func(version git.Version) bool { return path.Ext(version.Path) == ".py" }
	if t.isScratch && slices.ContainsFunc(earlier, isPython) {
		// An editable install leads to the tree that lent its environment.
		trees = append(trees, t.ownRepo(work))
	}
	began, err := t.W.Now()
	if err != nil {
		return nil, err
	}
	var result *review.Trial
	var ran []trial.Step
	disturbed, err := withChangeOut(trees, earlier, func() (err error) {
		if runner.Live {
			t.W.Progress("without the change:\n")
		}
		result, ran, err = t.firstFailure(steps, earlier, runner)
		return err
	})
	if err == nil {
		err = t.stillAt(work.Head)
	}
	if findings := diag.Of(err); findings != nil && len(disturbed) > 0 {
		return nil, append(findings, editedMeanwhile(t.top(), disturbed))
	}
	if err != nil {
		return nil, err
	}
	if err := t.rebuild(ran, began, runner); err != nil {
		return nil, err
	}
	altered, err := t.altered()
	if len(disturbed) == 0 {
		disturbed = altered
	}
	if len(disturbed) > 0 {
		t.warnings.Add(editedMeanwhile(t.top(), disturbed))
		return notTried("%s changed during the trial", diag.Some(disturbed)), err
	}
	return result, err
}

func (t *trialSite) ownRepo(work *snapshot.Work) *git.Repo {
	if work.Worktree == nil {
		return t.Git
	}
	return &git.Repo{W: t.W, Top: work.Worktree.Path}
}

// firstFailure runs steps until one fails, and also returns those that it ran.
func (t *trialSite) firstFailure(steps []trial.Step, earlier []git.Version,
	runner usershell.Runner) (*review.Trial, []trial.Step, error) {
	var gone []string
	for _, version := range earlier {
		if !version.Exists() {
			gone = append(gone, version.Path)
		}
	}
	outcome := &review.Trial{Result: review.PassesWithout}
	for i, step := range steps {
		result, err := t.run(plan.Test{Command: step.Text}, runner)
		if err != nil {
			return nil, nil, err
		}
		if result.Passed || step.Builds {
			continue
		}
		command := diag.Shorten(step.Text, 200)
		if script := trial.Script(step.Text, gone); script != "" {
			outcome = notTried("`%s` runs %s, which may be code or test; declare a test as `Test:`", command, script)
		} else if doubt := trial.Doubt(result.CommandResult, result.Report.Idle); doubt != "" {
			return notTried("without the change `%s` %s, which is no proof", command, doubt), steps[:i+1], nil
		} else {
			return &review.Trial{Result: review.Proved, Command: step.Text}, steps[:i+1], nil
		}
	}
	return outcome, steps, nil
}
