package pipeline

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pocketto/conformance/native"
)

const pitchFile = "docs/pocket/spec/2026-03-02-demo/pitch-exploration.md"

func (f fixture) commitHook(name, script string) {
	f.t.Helper()
	f.Write(".git/hooks/"+name, "#!/bin/sh\n"+script+"\n")
	if err := os.Chmod(f.Path(".git/hooks/"+name), 0o755); err != nil {
		f.t.Fatal(err)
	}
}

func TestFollowingNextCommitsTheRecordsAtRestAndEndsClean(t *testing.T) {
	f := drafted(t, nil, Task{Attempts: []string{Flawed}}, after(1))
	f.Must("approve", draftSpec)
	taken := f.driver().Finish()
	var moments []string
	for i, event := range taken {
		if event == "commit" {
			moments = append(moments, "after "+taken[i-1])
		}
	}
	f.is(moments, `["after start","after review phase-1","after close"]`)
	f.is(f.Git("status", "--porcelain"), `""`)
	f.is(f.review("T2-review").Int("cycle"), "1")
}

func TestACommitHoldsTheRecordsAndNoFileOfTheUsers(t *testing.T) {
	scratch := []string{
		PlanDir + "/reviews/notes.md", PlanDir + "/reviews/tokens.json", PlanDir + "/reviews/T9-review.json",
		PlanDir + "/execution-plan/tasks/mine.md", PlanDir + "/dump.sql", "docs/pocket/spec/2026-03-02-demo/interview.md",
	}
	for name, branches := range map[string]string{"a step": "none", "a handoff": "stacked"} {
		t.Run(name, func(t *testing.T) {
			f := drafted(t, nil, Task{})
			f.take("structure")
			f.Must("log", "init", PlanDir, "--phase-branches", branches)
			f.take("review phase-1")
			f.Write(pitchFile, "# Pitch\n")
			for _, file := range scratch {
				f.Write(file, "private")
			}
			staged := []string{scratch[0]}
			if branches == "none" {
				f.Write("staged.txt", "private")
				staged = append(staged, "staged.txt")
			}
			f.Git(append([]string{"add"}, staged...)...)
			if f.Must("close", PlanDir); branches == "none" {
				f.take("commit")
			}
			f.has(f.Git("show", "--name-only"), pitchFile, logFile, "reviews/T1-review.json", "closeout.md")
			f.lacks(f.Git("log", "--patch"), "private")
			f.is(slices.Equal(strings.Fields(f.Git("diff", "--cached", "--name-only")), staged), "true")
		})
	}
}

func TestAFailedCommitStagesNothingAndHoldsNothingUp(t *testing.T) {
	for name, hook := range map[string]string{"refused": "echo no; exit 1", "killed": "kill -9 $PPID"} {
		t.Run(name, func(t *testing.T) {
			f := start(t, Task{})
			f.commitHook("pre-commit", "git diff --cached --name-only | grep -q docs/ || exit 0\n"+hook)
			status := f.Git("status", "--porcelain")
			result := f.Must("records", "commit", PlanDir)
			f.is([]any{result.Get("committed"), result.Children("warnings")[0].Text("code")}, `[false,"RECORDS_NOT_COMMITTED"]`)
			f.is(f.Git("status", "--porcelain") == status, "true")
			f.is(events(f.driver().Next()), `["implement T1"]`)
			f.finish()
			remove(t, f.Path(".git/hooks"))
			f.Must("records", "commit", PlanDir)
			f.is(f.Git("status", "--porcelain"), `""`)
		})
	}
}

func TestAHookThatChangesFilesLeavesNothingBehind(t *testing.T) {
	for name, hook := range map[string]string{
		"it fixes and fails": "grep -q fixed " + pitchFile + " || { echo fixed >>" + pitchFile + "; exit 1; }",
		"it fixes and adds":  "echo fixed >>" + pitchFile + "; echo 2 >version; git add version " + pitchFile,
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t, Task{})
			f.Write(pitchFile, "# Pitch\n")
			f.commitHook("pre-commit", hook)
			f.take("commit")
			f.is(f.Git("status", "--porcelain"), `""`)
			f.has(f.Git("show", "HEAD:"+pitchFile), "fixed")
		})
	}
}

func TestAHookThatAlwaysChangesARecordMakesNoLoop(t *testing.T) {
	f := start(t, Task{})
	f.commitHook("post-commit", "echo again >>"+pitchFile)
	f.finish()
}

func TestARecordsCommitIsNoWorkAndVoidsNoVerdict(t *testing.T) {
	f := start(t, Task{}, after(1))
	f.take("commit")
	f.Must("review", "record", PlanDir, "T1", "--by-user", "nothing to do")
	f.refused("DUPLICATE_DONE_SHA", "log", "update", PlanDir, "index.md", "DONE", "--task", "T1", "--sha", "HEAD")
	work := f.Commit(File("T1"), "try good\n")
	f.take("audit T1")
	f.Must("records", "commit", PlanDir)
	f.offers("done T1")
	f.is(f.driver().Take(f.until("done T1")).Text("doneSha") == work, "true")
}

func TestOurCommitsPassStockCommitlintWhateverThePlanIsCalled(t *testing.T) {
	modules, _ := filepath.Abs("../tools/node_modules")
	if _, err := os.Stat(modules + "/.bin/commitlint"); err != nil {
		t.Skip("run `npm cit` to install commitlint")
	}
	for id, branches := range map[string]string{
		"2026-03-02-" + strings.Repeat("very-long-", 12) + "name": "stacked",
		"Été #12 (FINAL).": "none",
	} {
		t.Run(branches, func(t *testing.T) {
			t.Parallel()
			f, dir := fixture{&Team{Project: native.New(t)}, t}, "docs/pocket/plans/"+id
			f.Write(dir+"/execution-plan.md", Plan([]Task{{}}))
			f.Init()
			f.commitHook("commit-msg", "exec "+modules+`/.bin/commitlint --cwd "$PWD" --edit "$1" --extends `+
				modules+"/@commitlint/config-conventional/lib/index.js")
			f.sh("! git commit -q --allow-empty -m 'Not conventional'")
			f.Must("structure", dir+"/execution-plan.md")
			f.Must("log", "init", dir, "--phase-branches", branches)
			f.is(f.Must("records", "commit", dir).Get("committed"), "true")
			if branches == "none" {
				return
			}
			f.Write(File("T1"), "try good\n")
			f.sh("git add src && git commit -q --no-verify -m Work")
			f.take("close")
			f.has(f.Git("log", "-1", "--format=%B"), "chore(pocket): close", "Pocket-Handoff: ")
			f.is(f.Must("log", "handoff", dir, "index.md").Child("steps").Text("commit"), `"already"`)
		})
	}
}
