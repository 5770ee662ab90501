package pipeline

import "testing"

func TestVerifyShowsEachCommandAndTheLatestRunCounts(t *testing.T) {
	f := start(t, Task{Steps: "1. Verify: `cat ../switch`\n2. Verify: `true`"})
	commit := f.Commit(File("T1"), "try good\n")
	f.Write("../switch", "")
	f.has(f.text("verify", PlanDir, "T1"), "$ cat ../switch\n  passed", "$ true\n  passed")

	remove(t, f.Path("../switch"))
	f.has(f.text("verify", PlanDir, "T1"), "$ cat ../switch\n  | cat: ", "FAILED")
	f.is(len(f.review("T1-evidence").Children("runs")[1].Children("commands")), "1")
	f.is(f.Run("verify", PlanDir, "T1").Status, "1")
	f.is(f.review("T1-evidence").Children("runs")[1].Get("sha"), `"`+commit+`"`)
	f.lacks(f.Read(PlanDir+"/reviews/T1-evidence.json"), "cat: ")
	f.refused("TESTS_FAILING", "review", "record", PlanDir, "T1", "--no-findings")
	f.refused("TESTS_FAILING", "review", "record", PlanDir, "T1", "--by-user", "looks fine")

	f.Write("../switch", "")
	f.Must("verify", PlanDir, "T1")
	f.is(f.Pass(PlanDir, "T1").Get("roundsLeft"), "2")
}

func TestATestThatFailsAfterThePassStopsTheTask(t *testing.T) {
	f := start(t, Task{Steps: "1. Verify: `test ! -e ../switch`"})
	f.until("done T1")
	f.Write("../switch", "")
	f.Must("verify", PlanDir, "T1")
	f.offers("fix T1")
}

func TestVerifyEndsACommandAtItsTimeout(t *testing.T) {
	f := start(t, Task{Steps: "1. Verify: `sleep 600`"})
	f.Commit(File("T1"), "try good\n")
	run := f.Must("verify", PlanDir, "T1", "--timeout", "0.05")
	f.is(run.Get("status"), `"failed"`)
	f.is(run.Children("commands")[0].Get("outcome"), `"timeout"`)
	for _, seconds := range []string{"0", "-1", "soon", "NaN", "1e9"} {
		f.refused("USAGE", "verify", PlanDir, "T1", "--timeout="+seconds)
	}
}

func TestVerifyRefusesUncommittedCodeAndWarnsOfUndeclaredFiles(t *testing.T) {
	f := start(t, Task{})
	f.Commit(File("T1"), "try good\n")
	f.Commit("docs/pocket/spec/other/notes.md", "")
	f.Write("docs/pocket/plans/other/draft.md", "")
	f.is(f.Must("verify", PlanDir, "T1").Get("warnings"), "[]")

	f.Write("extra.txt", "")
	f.has(f.refused("UNCOMMITTED_CHANGES", "verify", PlanDir, "T1"), "extra.txt")
	f.Commit("extra.txt", "")
	f.has(f.text("verify", PlanDir, "T1"), "does not declare: extra.txt [")
}

func TestATaskWithNoCommandIsNeverReportedAsPassed(t *testing.T) {
	f := start(t, Task{Steps: "1. Write it, then commit with `git commit`."})
	f.Commit(File("T1"), "try good\n")
	run := f.Must("verify", PlanDir, "T1")
	f.is([]any{run.Get("status"), run.Get("passed"), run.Children("warnings")[0].Get("rule")}, `["no-command",false,"no-test-command"]`)
	f.finish()
	f.has(f.Read(PlanDir+"/closeout.md"), "no test command")
}

func TestVerifyRecordsNothingWhenTheCommitMoves(t *testing.T) {
	f := startIn(t, ".", map[string]string{"test.sh": "git commit -q --allow-empty -m more"}, verifying("sh test.sh"))
	f.Commit(File("T1"), "try good\n")
	f.refused("COMMIT_MOVED", "verify", PlanDir, "T1")
}

func TestACommandOutsideBackticksIsPointedOut(t *testing.T) {
	f := start(t, Task{Steps: "1. Verify: `true`\n2. Verify: make sure that it reads well\n3. Commit. Verify: npm test"})
	f.Commit(File("T1"), "try good\n")
	for _, output := range []string{f.text("verify", PlanDir, "T1"), f.text("check")} {
		f.has(output, "write `npm test`")
	}
	f.has(f.text("packet", PlanDir, "T1", "--role", "auditor"), "Tests: passed\n  exited with status 0: true\n")
}
