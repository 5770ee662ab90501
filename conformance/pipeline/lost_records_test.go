package pipeline

import (
	"os/exec"
	"strings"
	"testing"
)

const (
	logFile     = PlanDir + "/log.json"
	journalFile = "docs/pocket/spec/2026-03-02-demo/lifecycle.json"
)

// sweeps are the ways in which people and agents clear a work tree.
var sweeps = map[string]string{
	"clean":   "git clean -fdq",
	"clean x": "git clean -fdxq",
	"restore": "git restore . && git clean -fdq",
	"reset":   "git reset -q --hard && git clean -fdq",
	"stash":   "git stash -q -u",
	"rm":      "rm -rf " + PlanDir + "/reviews",
}

func (f fixture) sh(script string) {
	f.t.Helper()
	command := exec.Command("sh", "-c", script)
	command.Dir, command.Env = f.Dir, f.Env
	if output, err := command.CombinedOutput(); err != nil {
		f.t.Fatalf("%s: %v\n%s", script, err, output)
	}
}

func (f fixture) take(event string) { f.t.Helper(); f.driver().Take(f.until(event)) }

// obey carries out the command that a refusal gives for bringing a record back.
func (f fixture) obey(refusal string) {
	f.t.Helper()
	_, rest, found := strings.Cut(refusal, "bring it back: ")
	command, _, _ := strings.Cut(rest, "\n")
	if args, ours := strings.CutPrefix(command, "pocketto "); ours {
		f.Must(strings.Fields(args)...)
	} else if found {
		f.sh(command)
	} else {
		f.t.Fatalf("no way back in:\n%s", refusal)
	}
}

func TestAFailureOutlivesEverySweep(t *testing.T) {
	for name, sweep := range sweeps {
		t.Run("audit, "+name, func(t *testing.T) {
			f := start(t, Task{Attempts: []string{Flawed}})
			f.take("audit T1")
			f.sh(sweep)
			f.has(strings.Join(events(f.work()), " "), "fix T1")
			f.has(f.text("packet", PlanDir, "T1"), "the last line is flawed")
			f.refused("VERDICT_NOT_PASSING", "log", "update", PlanDir, "index.md", "DONE", "--task", "T1", "--sha", "HEAD")
			f.finish()
			f.is(f.review("T1-review").Int("cycle"), "2")
		})
		t.Run("tests, "+name, func(t *testing.T) {
			f := start(t, Task{Attempts: []string{Broken}})
			f.take("verify T1")
			f.sh(sweep)
			f.refused("TESTS_FAILING", "review", "record", PlanDir, "T1", "--no-findings")
		})
	}
}

func TestRoundsOutliveAnEarlierVersionAndAnAmendedCommit(t *testing.T) {
	f := start(t, Task{Attempts: []string{Flawed, Flawed, Flawed}})
	f.take("audit T1")
	f.Must("records", "commit", PlanDir)
	f.take("audit T1")
	f.take("audit T1")
	f.sh("git checkout -q . && git commit -q --amend -m Again")
	f.offers("checkpoint T1")
	f.Must("records", "commit", PlanDir)
	f.has(f.Git("show", "HEAD:"+PlanDir+"/reviews/T1-review.json"), `"cycle": 3`)
}

func TestAFailedPassAndItsLogOutliveASweep(t *testing.T) {
	for name, sweep := range sweeps {
		t.Run(name, func(t *testing.T) {
			f := start(t, Task{}, after(1))
			f.Faults = map[string][]string{"phase-1": {"T1"}}
			f.take("phase-pass phase-1")
			if f.sh(sweep); name == "stash" {
				f.obey(f.text("next"))
			} else {
				f.offers("restore")
				f.take("restore")
			}
			f.offers("fix phase-1")
		})
	}
}

func TestAFailureFollowsItsCommitAndHauntsNoOtherWork(t *testing.T) {
	f := start(t, Task{Attempts: []string{Flawed}})
	f.take("commit")
	f.Git("switch", "--quiet", "-c", "first")
	f.take("audit T1")
	f.sh("git switch -q -c same && git clean -fdq")
	f.offers("fix T1")

	f.Git("clone", "--quiet", "--origin", "source", ".", "../clone")
	fixture{&Team{Project: f.In("../clone")}, t}.offers("verify T1")

	f.Git("switch", "--quiet", "-c", "second", "main")
	f.Commit(File("T1"), "try good\n")
	f.take("audit T1")
	f.is(f.review("T1-review").Int("cycle"), "1")

	f.sh("git clean -fdq && git switch -q first")
	f.offers("fix T1")
	f.Must("structure", PlanDir+"/execution-plan.md", "--reset")
	f.offers("implement T1")
	f.lacks(f.text("packet", PlanDir, "T1"), "the last line is flawed")
}

func TestWorkThatIsWoundBackWithItsLogStaysSo(t *testing.T) {
	f := start(t, Task{}, after(1))
	f.take("commit")
	begun := f.Git("rev-parse", "HEAD")
	f.take("done T1")
	f.sh("git reset -q --hard " + begun + " && git clean -fdq")
	f.offers("implement T1")
}

func TestAVanishedLogIsNeverStartedAgain(t *testing.T) {
	const commit, forget = "git add -A && git commit -qm Records && ", "rm -r .git/pocketto && "
	for name, c := range map[string]struct{ sweep, where string }{
		"stashed":                     {"echo mine >notes.txt && git stash -q -u", "git stash pop 'stash@{0}'"},
		"stashed beneath another":     {"git stash -q -u && echo mine >notes.txt && git stash -q -u", "stash@{1}"},
		"cleaned":                     {"git clean -fdxq", "records restore"},
		"cleaned on a new branch":     {"git switch -q -c other && git clean -fdq", "records restore"},
		"deleted after a commit":      {commit + "rm " + logFile, "records restore"},
		"stashed in another clone":    {forget + "git stash -q -u", "git stash pop"},
		"deleted in another clone":    {forget + commit + "git rm -q " + logFile, "--source=HEAD -- " + logFile},
		"deleted by another's commit": {forget + commit + "git rm -q " + logFile + " && git commit -qm Tidy", "git restore"},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t, Task{}, after(1))
			f.sh("git add " + PlanDir + "/execution-plan && git commit -qm Layout")
			f.Commit(File("T1"), "try good\n")
			f.take("verify T1")
			f.take("audit T1")
			f.take("done T1")
			log := f.Read(logFile)
			f.sh(c.sweep)
			f.refused("RECORD_VANISHED", "log", "init", PlanDir)
			f.refused("RECORD_VANISHED", "verify", PlanDir, "T1")
			f.has(f.text("next"), c.where)
			f.lacks(f.text("next")+f.text("status", "--brief"), "log init")
			f.obey(f.text("log", "init", PlanDir))
			f.is(f.Read(logFile) == log, "true")
			f.offers("implement T2")
		})
	}
}

func TestOnlyAResetOrAChangeOfBranchesReplacesAVanishedLog(t *testing.T) {
	f := start(t, Task{}, after(1))
	remove(t, f.Path(logFile))
	f.Must("log", "init", PlanDir, "--phase-branches", "stacked")
	f.take("done T1")
	remove(t, f.Path(logFile))
	f.refused("RECORD_VANISHED", "log", "init", PlanDir, "--phase-branches", "none")
	f.refused("RECORD_VANISHED", "structure", PlanDir+"/execution-plan.md")
	f.Must("structure", PlanDir+"/execution-plan.md", "--reset")
	f.offers("implement T1")
}

func TestAVanishedJournalIsNeverStartedAgain(t *testing.T) {
	for name, sweep := range map[string]string{
		"deleted":                  "rm " + journalFile,
		"stashed":                  "git stash push -q -u -- " + journalFile,
		"deleted in another clone": "git add -A && git commit -qm Records && rm -r .git/pocketto " + journalFile,
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t, Task{})
			f.Must("approve", draftSpec)
			journal := f.Read(journalFile)
			f.sh(sweep)
			f.refused("RECORD_VANISHED", "approve", draftSpec)
			f.obey(f.text("approve", draftSpec))
			f.is(f.Read(journalFile) == journal, "true")
		})
	}
}

func TestACopiedSpecMayLoseTheJournalThatCameAlong(t *testing.T) {
	f := start(t, Task{})
	f.Must("approve", draftSpec)
	f.sh("cd docs/pocket/spec && cp -r *-demo 2026-04-01-more && git add -A && git commit -qm Copy && rm *-more/lifecycle.json")
	f.Must("approve", "docs/pocket/spec/2026-04-01-more/demo.md")
}

func TestAPlanThatVanishesWholeComesBackWhole(t *testing.T) {
	for name, sweep := range map[string]string{
		"stashed": "git stash -q -u",
		"cleaned": "git clean -fdxq",
		"deleted": "git add -A && git commit -qm Records && rm -r docs",
	} {
		t.Run(name, func(t *testing.T) {
			f := drafted(t, nil, Task{})
			f.Must("approve", draftSpec)
			f.take("start")
			log, journal := f.Read(logFile), f.Read(journalFile)
			f.sh(sweep)
			f.refused("RECORD_VANISHED", "log", "init", PlanDir)
			f.obey(f.text("next"))
			f.is(f.Read(logFile) == log && f.Read(journalFile) == journal, "true")
			f.finish()
		})
	}
}

func TestAPlanThatACommitDeletedIsNotMissed(t *testing.T) {
	f := start(t, Task{})
	f.take("commit")
	f.sh("git rm -rq " + PlanDir + " && git commit -qm Drop")
	f.lacks(f.text("next"), "vanished")
}

func TestTheRemedyForAStrayFileLeavesTheRecords(t *testing.T) {
	f := drafted(t, nil, Task{})
	f.take("structure")
	f.Must("log", "init", PlanDir, "--phase-branches", "stacked")
	f.until("review phase-1")
	f.Must("log", "update", PlanDir, "index.md", "REVIEW")
	f.Write("my notes.txt", "mine")
	f.Write("*", "a name that is also a pattern")
	before := records(f.Project)
	_, remedy, _ := strings.Cut(f.text("close", PlanDir), "aside: ")
	f.sh(remedy)
	f.is(records(f.Project) == before, "true")
	f.Must("close", PlanDir)
	f.Git("stash", "pop")
	f.is(f.Read("my notes.txt"), `"mine"`)
}
