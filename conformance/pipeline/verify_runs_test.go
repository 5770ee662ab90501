package pipeline

import (
	"strings"
	"sync"
	"testing"
)

// counting leaves a mark outside the project at each run with the change, and fails while the switch is there.
const counting = "cat src/T1.txt >>../runs && test ! -e ../switch"

func (f fixture) runsAfter(args ...string) int {
	f.Must(append([]string{"verify", PlanDir, "T1"}, args...)...)
	return strings.Count(f.Read("../runs"), "try")
}

func TestAPassIsReusedOnlyOnTheSameCodeAndOnlyWhenAskedFor(t *testing.T) {
	f := start(t, verifying(counting))
	f.Commit(File("T1"), "try good\n")
	f.is(f.work()[0].Texts("args")[3], `"--reuse"`)
	f.is(f.runsAfter("--reuse"), "1")
	f.Commit("docs/pocket/spec/other/notes.md", "")
	f.is(f.runsAfter("--reuse"), "1")
	f.has(f.text("verify", PlanDir, "T1", "--reuse"), "passed earlier on the same code")
	f.is(f.runsAfter(), "2")
	f.Commit(File("T1"), "try good again\n")
	f.is(f.runsAfter("--reuse"), "3")
}

func TestNeitherAFailureNorAFlakyPassIsReused(t *testing.T) {
	f := start(t, verifying(counting))
	f.Commit(File("T1"), "try good\n")
	f.verifies("passed")
	f.Write("../switch", "")
	f.verifies("failed")
	f.is(f.runsAfter("--reuse"), "3")
	remove(t, f.Path("../switch"))
	f.is(f.runsAfter("--reuse"), "4")
	f.is(f.runsAfter("--reuse"), "5")
}

func TestSerialTestsTakeTurnsAndOutliveAKill(t *testing.T) {
	// The folder is the port that they share.
	task := verifying("mkdir $HOME/port && sleep 0.3 && rmdir $HOME/port")
	f := startIn(t, ".", map[string]string{configFile: `{"serial": true}`}, task, task)
	f.Write("../home/kept", "")
	const killed = `{"owner_id": "00000000-0000-4000-8000-000000000000", "owner_pid": 99999999}`
	f.Write(".git/pocketto/test-turn/lock", killed)
	f.Must("worktree", "open", PlanDir, "T1", "T2")
	var running sync.WaitGroup
	for _, id := range []string{"T1", "T2"} {
		f.In(".worktree/"+id).Commit(File(id), "try good\n")
	}
	for _, id := range []string{"T1", "T2"} {
		running.Go(func() { f.Run("verify", PlanDir, id) })
	}
	running.Wait()
	for _, id := range []string{"T1", "T2"} {
		f.is(f.review(id + "-evidence").Children("runs")[0].Get("status"), `"passed"`)
	}
}

func TestABadSettingIsNamedWithItsLine(t *testing.T) {
	f := start(t, verifying("true"))
	f.Commit(File("T1"), "try good\n")
	for _, setting := range []string{`"serial": "yes"`, `"test": ["npm"]`, `"test": " "`, `"tests": "x"`, `serial`} {
		f.Commit(configFile, "{\n"+setting+"\n}\n")
		f.refused("CONFIG_INVALID", "verify", PlanDir, "T1")
		f.has(f.text("verify", PlanDir, "T1"), "config.json:2")
	}
}

func TestTheFixPacketHasTheFailingLinesAndTheRecordsDoNot(t *testing.T) {
	token := "ghp_" + strings.Repeat("a1", 18)
	script := "echo '--- FAIL: TestSum (0.00s)'; echo '    want 3, with " + token + "'\n" +
		"printf 'FAIL\\tm/a\\t0.1s\\n'; seq 50000; exit 1\n"
	f := startIn(t, ".", map[string]string{"test.sh": script}, verifying("sh test.sh"))
	f.Commit(File("T1"), "try broken\n")
	for _, text := range []string{f.text("verify", PlanDir, "T1"), f.text("packet", PlanDir, "T1")} {
		f.has(text, "want 3, with [redacted]")
		f.lacks(text, token, "49999")
	}
	f.lacks(f.Read(PlanDir+"/reviews/T1-evidence.json"), "want 3")
}

var leaving = verifying("mkdir -p out && echo $$ >out/report.txt && grep -q good src/T?.txt")

func TestWhatTestsLeaveIsNoUncommittedWork(t *testing.T) {
	for name, tasks := range map[string][]Task{"main checkout": {leaving}, "worktrees": {leaving, leaving}} {
		t.Run(name, func(t *testing.T) { start(t, tasks...).finish() })
	}
}

func TestALeftFileIsWorkOnceSomeoneWritesIt(t *testing.T) {
	f := start(t, leaving)
	f.Commit(File("T1"), "try good\n")
	f.Write("coverage/lcov.info", "from a run by hand")
	f.verifies("passed")
	f.verifies("passed")
	f.offers("audit T1")
	for _, work := range []string{"out/report.txt", "coverage/sum.js"} {
		f.Write(work, "written by someone")
		f.has(f.refused("UNCOMMITTED_CHANGES", "verify", PlanDir, "T1"), work)
	}
}

func TestAHiddenEditInTheMainCheckoutNeverMakesTestsPass(t *testing.T) {
	files := map[string]string{"helper.txt": "broken\n"}
	f := startIn(t, ".", files, verifying("grep good helper.txt"))
	f.Commit(File("T1"), "try good\n")
	f.Git("update-index", "--assume-unchanged", "helper.txt")
	f.Write("helper.txt", "good\n")
	f.has(f.text("verify", PlanDir, "T1"), "FAILED", "without the edits to helper.txt")
	f.is(f.Read("helper.txt"), `"good\n"`)
}

func TestACommandThatHidesItsEditFails(t *testing.T) {
	script := "git update-index --assume-unchanged helper.txt; echo good >helper.txt\n"
	f := startIn(t, ".", map[string]string{"helper.txt": "broken\n", "test.sh": script}, verifying("sh test.sh"))
	f.Commit(File("T1"), "try good\n")
	f.has(f.text("verify", PlanDir, "T1"), "FAILED: it changed helper.txt")
}
