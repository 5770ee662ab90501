package pipeline

import (
	"slices"
	"strings"
	"testing"

	"pocketto/core/base/jsondoc"
	"pocketto/host"
)

const (
	configFile = ".pocket/config.json"
	flatPhase  = "execution-plan/index.md"
	// clash passes while T1 and T2 are apart, and together only once T1 is mended.
	clash = "test ! -e src/T1.txt -o ! -e src/T2.txt -o -e src/mended"
)

func stepVerifying(command string) string { return "1. Verify: `" + command + "`" }

func withSuite(command string) map[string]string {
	return map[string]string{configFile: jsondoc.Compact(jsondoc.New("test", command))}
}

func (f fixture) phaseCommands(key string) (commands []string) {
	for _, result := range f.Run("verify", PlanDir, key).Data.Children("commands") {
		commands = append(commands, result.Text("command"))
	}
	return commands
}

// failedMerge has T1 and T2 merged and red together, with T3 waiting for both.
func failedMerge(t *testing.T) fixture {
	f := start(t, Task{}, Task{Steps: stepVerifying(clash + " || { echo no such function; exit 1; }")}, after(1, 2))
	f.take("verify phase-1")
	f.offers("fix phase-1")
	return f
}

func TestNothingBuildsOnAMergeUntilItHasPassed(t *testing.T) {
	f := start(t, Task{}, Task{Steps: stepVerifying(clash)}, after(1, 2))
	f.until("verify phase-1")
	f.offers("verify phase-1")
	held := func(code string) {
		f.refused(code, "packet", PlanDir, "T3")
		f.refused(code, "worktree", "open", PlanDir, "T3")
	}
	held("PHASE_NOT_VERIFIED")
	f.is(f.driver().Take(f.until("verify phase-1")).Text("status"), `"failed"`)
	held("TESTS_FAILING")

	f.Commit("src/mended", "yes\n")
	f.offers("correction T2")
	held("TESTS_FAILING")
	done := f.driver().Finish()
	f.is(done[:5], `["correction T2","verify T2","audit T2","verify phase-1","implement T3"]`)
	f.Must("check")
}

func TestATaskDoneByHandWaitsForTheMergesBelowIt(t *testing.T) {
	f := start(t, Task{}, Task{}, after(1, 2))
	f.until("verify phase-1")
	commit := f.Commit(File("T3"), "try good\n")
	f.Must("verify", PlanDir, "T3")
	f.answer("T3", f.Review(f.Must("packet", PlanDir, "T3", "--role", "auditor")))
	f.refused("PHASE_NOT_VERIFIED", "log", "update", PlanDir, flatPhase, "DONE", "--task", "T3", "--sha", commit)
	f.take("verify phase-1")
	f.offers("done T3")
	f.finish()
}

func TestAFailedPhaseRunOutlivesACleanAndShowsItsLines(t *testing.T) {
	f := failedMerge(t)
	f.Git("clean", "-fdq", "--", PlanDir+"/reviews/phase-1-evidence.json")
	f.refused("TESTS_FAILING", "packet", PlanDir, "T3")
	prompt := f.Must("packet", PlanDir, "phase-1").Text("prompt")
	f.has(prompt, clash, "\nno such function\n")
	f.lacks(prompt, "### T3")
}

func TestAFailingPhaseHasTheUsualRounds(t *testing.T) {
	f := failedMerge(t)
	for _, attempt := range []string{"src/one", "src/two"} {
		f.offers("fix phase-1")
		f.Commit(attempt, "no help\n")
		f.Run("verify", PlanDir, "phase-1")
		f.Must("log", "update", PlanDir, flatPhase, "--correction", "HEAD", "--for-task", "T1")
		f.take("audit T1")
	}
	f.offers("checkpoint phase-1")
	f.refused("RECOVERY_CHECKPOINT", "packet", PlanDir, "phase-1")
	f.take("checkpoint phase-1")
	f.Must("review", "reopen", PlanDir, "phase-1")
	f.offers("fix phase-1")
	f.Commit("src/mended", "yes\n")
	f.finish()
}

func TestOnlyTheUserRetiresACommand(t *testing.T) {
	const obsolete = "test ! -e src/T2.txt"
	f := start(t, Task{Steps: stepVerifying(obsolete)}, after(1))
	fix := f.until("fix phase-1")
	f.refused("TESTS_FAILING", "packet", PlanDir, "phase-1", "--role", "phase-pass")
	f.refused("TESTS_FAILING", "review", "record", PlanDir, "phase-1", "--by-user", "it is fine")
	f.refused("COMMAND_NOT_FAILING", "verify", PlanDir, "phase-1", "--retire", "true", "--reason", "none")
	retire := []string{"verify", PlanDir, "phase-1", "--retire", obsolete, "--reason", "T2 added it", "--json"}
	f.has(f.Call(host.Request{Args: retire, Agent: true}, nil).Stdout, "DECISION_REQUIRED", obsolete)
	f.offers("fix phase-1")

	f.driver().otherwise(fix, "retire")
	f.offers("verify phase-1")
	f.lacks(strings.Join(f.phaseCommands("phase-1"), "\n"), obsolete)
	f.is(f.Must("verify", PlanDir, "T1").Text("status"), `"no-command"`)
	f.finish()
	f.has(f.Read(PlanDir+"/closeout.md"), "The user retired the test command "+obsolete, "the user said so")
	f.has(f.Git("ls-files"), "phase-1-evidence.json")
	f.Must("check")
}

func TestAPhaseRunsTheCommandsOfClosedPhases(t *testing.T) {
	const first = "test ! -e src/T7.txt"
	f := start(t, Task{Steps: stepVerifying(first)}, after(1), after(2), after(3), after(4), after(5), after(6))
	f.until("fix phase-2")
	f.is(f.phaseCommands("phase-2"), `["`+first+`"]`)
	f.refused("PHASE_CLOSED", "verify", PlanDir, "phase-1")
}

func TestAnEditOfTheSuiteDoesNotWeakenIt(t *testing.T) {
	const suite = "test ! -e src/T1.txt"
	f := startIn(t, "app", withSuite(suite), Task{Steps: stepVerifying("test -d src")})
	f.until("implement T1")
	f.Commit(configFile, withSuite("true")[configFile])
	f.Commit(File("T1"), "try good\n")
	f.until("fix phase-1")
	f.is(f.phaseCommands("phase-1"), `["test -d src","true","`+suite+`"]`)
}

func TestAPhaseRunLastsAsLongAsItsCode(t *testing.T) {
	f := start(t, Task{}, after(1))
	f.until("close")
	f.Must("records", "commit", PlanDir)
	f.offers("close")

	f.Commit(File("T1"), "try good\nand better\n")
	f.until("verify phase-1")
	f.refused("PHASE_NOT_VERIFIED", "close", PlanDir)
	f.Git("update-index", "--assume-unchanged", File("T2"))
	f.Write(File("T2"), "hidden\n")
	f.refused("UNCOMMITTED_CHANGES", "verify", PlanDir, "phase-1")
}

func TestAPhaseClosesAfterItsHistoryIsRewritten(t *testing.T) {
	f := start(t, Task{}, after(1))
	f.until("review phase-1")
	f.Git("commit", "--quiet", "--amend", "-m", "Reworded")
	f.finish()
	f.Must("check")
}

func TestHowOftenTheSuiteRuns(t *testing.T) {
	// Each command adds a line to a file that all worktrees share.
	const count = ` >> "$(git rev-parse --git-common-dir)/runs"`
	const suite = "echo suite" + count
	for name, plan := range map[string]struct {
		tasks          []Task
		suite, focused int
	}{
		"in a row":   {[]Task{{}, after(1), after(2), after(3), after(4), after(5), after(6)}, 7, 22},
		"two groups": {[]Task{{}, after(1), after(1), after(1), after(2, 3, 4), after(2, 3, 4), after(5, 6)}, 9, 30},
	} {
		t.Run(name, func(t *testing.T) {
			for i := range plan.tasks {
				focused := "echo focused" + count + " && test -e " + File("T"+string(rune('1'+i)))
				plan.tasks[i].Steps = "1. Run test — verify FAIL: `" + focused + "`\n2. Verify: `" + suite + "`"
			}
			f := startIn(t, ".", withSuite(suite), plan.tasks...)
			if done := f.driver().Finish(); !slices.Contains(done, "review phase-2") {
				t.Fatalf("there was no second phase: %q", done)
			}
			runs := f.Read(".git/runs")
			suites, focused := strings.Count(runs, "suite"), strings.Count(runs, "focused")
			if suites != plan.suite || focused > plan.focused {
				t.Errorf("got %d runs of the suite and %d of focused tests, want %d and at most %d",
					suites, focused, plan.suite, plan.focused)
			}
		})
	}
}
