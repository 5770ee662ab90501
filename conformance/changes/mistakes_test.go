package changes

import (
	"strings"
	"testing"
)

func TestAPassDoesNotOutweighALaterFailingTestRun(t *testing.T) {
	s := start(t, chain(2))
	s.Commit("src/other.txt", "not the note\n")
	s.Pass(planDir, "T1")
	s.equal("the run", s.Must("verify", planDir, "T1").Text("status"), "failed")
	s.refused("TESTS_FAILING", "verify", "log", "update", planDir, "index.md", "DONE", "--task", "T1", "--sha", "HEAD")
	s.work(1)
	s.Must("verify", planDir, "T1")
	s.accept(1)
}

func TestDroppedWorkIsNotRelinkedToACommitWithoutIt(t *testing.T) {
	s := start(t, chain(2))
	s.do(1)
	dropped := s.head()
	s.Git("reset", "-q", "--keep", "HEAD~1")
	s.offers("attention")
	s.refused("RELINK_NEEDS_DECISION", "git cherry-pick "+dropped[:10], "log", "relink", planDir)
	s.refused("RELINK_BEFORE_PLAN", "T1", "log", "relink", planDir, "--to", "HEAD")
	s.Commit(file(1), "written again\n")
	s.Must(s.offers("relink").Texts("args")...)
	s.offers("implement")
}

func TestAMistakenRelinkCanBeCorrected(t *testing.T) {
	s := start(t, chain(3))
	base := s.head()
	s.do(1, 2)
	s.Git("reset", "-q", "--soft", base)
	s.Git("commit", "-qm", "Squash")
	squash := s.head()
	s.work(3)
	s.Must("log", "relink", planDir, "--to", "HEAD")
	s.refused("NO_CHANGES", "T3", "packet", planDir, "T3", "--role", "auditor")
	s.equal("the records moved", len(s.Must("log", "relink", planDir, "--to", squash).List("relinks")), 2)
	s.equal("the audit of T3", s.audited(3), []string{file(3)})
	s.equal("the records moved by a repeat", len(s.Must("log", "relink", planDir, "--to", squash).List("relinks")), 0)
}

func TestTheRemedyForACorrectionThatHoldsTheLogWorks(t *testing.T) {
	s := start(t, chain(2))
	s.commitRecords()
	s.do(1)
	s.Write(file(1), "fixed\n")
	s.Git("commit", "-qam", "Fix")
	log := s.Read(logFile)
	s.refused("INVALID_CORRECTION", "git reset -q 'HEAD~1' -- "+logFile+" && git commit --amend --no-edit", "log", "update", planDir, "index.md", "--correction", "HEAD")
	s.Git("reset", "-q", "HEAD~1", "--", logFile)
	s.Git("commit", "-q", "--amend", "--no-edit")
	s.equal("the log", s.Read(logFile), log)
	s.update(1, "--correction", "HEAD")
}

func TestACorrectionThatBreaksAClosedTaskIsCaughtByItsTests(t *testing.T) {
	s := start(t, chain(7))
	s.do(1, 2, 3)
	s.review(1)
	s.close("PHASE_ADVANCED")
	s.refused("PHASE_CLOSED", "T1", "verify", planDir, "T1")
	s.do(4, 5, 6, 7)
	s.Git("rm", "-q", file(1))
	s.Git("commit", "-qm", "Tidy")
	s.Must(s.offers("correction").Texts("args")...)
	s.equal("the run", s.Must(s.offers("verify").Texts("args")...).Text("status"), "failed")
	s.refused("TESTS_FAILING", "phase-2", "review", "record", planDir, "phase-2", "--no-findings")
	if prompt := s.Must(s.offers("fix").Texts("args")...).Text("prompt"); !strings.Contains(prompt, "test -f "+file(1)) {
		t.Fatalf("the packet lacks the failing command:\n%s", prompt)
	}
	s.work(1)
	s.Must(s.offers("correction").Texts("args")...)
	s.Must(s.offers("verify").Texts("args")...)
	s.offers("phase-pass")
	s.review(2)
	s.close("CLOSED")
}

func TestAnAbandonedPlanGivesUpItsIdleWorktrees(t *testing.T) {
	s := start(t, []task{{number: 1}, {number: 2}})
	s.Must("worktree", "open", planDir, "T1", "T2")
	s.In(".worktree/T2").Commit(file(2), "unmerged\n")
	s.Must("abandon", planDir, "--reason", "overtaken")
	cleaned := s.Must("worktree", "clean", planDir)
	s.equal("removed", cleaned.Texts("removed"), "[T1]")
	s.equal("the work of T2", s.Read(".worktree/T2/"+file(2)), "unmerged\n")
}

func TestFollowingARemedyLosesNoDependency(t *testing.T) {
	s := draft(t)
	s.Write(planFile, strings.NewReplacer("Note 2 [depends: T1]", "Note 2 (depends: T1)", "[depends: T2]", "[depends: T1 and T2]").Replace(planText(chain(3))))
	refusal := s.Run("structure", planFile).Stdout
	for _, remedy := range []string{"write the line `### Task 2: Note 2 [depends: T1]`", "write T1, T2"} {
		if !strings.Contains(refusal, remedy) {
			t.Errorf("want %q in %s", remedy, refusal)
		}
	}
}

func TestAFailingRunStandsUntilTheTestsAreRunAgain(t *testing.T) {
	s := start(t, chain(2))
	s.Commit("src/other.txt", "not the note\n")
	s.Must("verify", planDir, "T1")
	s.Git("commit", "-q", "--amend", "-m", "Reworded")
	s.refused("TESTS_FAILING", "verify", "review", "record", planDir, "T1", "--no-findings")
	s.work(1)
	s.Write(planDir+"/reviews/T1-review.json", `{"task_id": "T1", "overall": "REVIEW_PASS", "reviewed_sha": "`+s.head()+`"}`)
	s.refused("TESTS_FAILING", "verify", "log", "update", planDir, "index.md", "DONE", "--task", "T1", "--sha", "HEAD")
	s.Must(s.offers("verify").Texts("args")...)
	s.offers("done")
}

func TestALaterTasksCommitIsNotOfferedForDroppedWork(t *testing.T) {
	s := start(t, chain(2))
	s.do(1)
	s.Git("reset", "-q", "--keep", "HEAD~1")
	s.work(2)
	s.offers("attention")
	s.equal("check's word", strings.Contains(strings.Join(values(s.Must("check").Children("findings"), "message"), "\n"), "T1: the history of HEAD"), true)
}

func TestWorkThatTheUserRelinkedIsTestedAgain(t *testing.T) {
	s := start(t, chain(2))
	s.do(1, 2)
	s.Git("mv", file(2), "src/moved.txt")
	s.Git("commit", "-q", "--amend", "--no-edit")
	s.Must(s.offers("relink").Texts("args")...)
	s.equal("the run", s.Must(s.offers("verify").Texts("args")...).Text("status"), "failed")
	s.refused("TESTS_FAILING", "phase-1", "review", "record", planDir, "phase-1", "--no-findings")
	s.Must(s.offers("fix").Texts("args")...)
}

func TestAPhaseDoesNotCloseOverATestThatFailedAfterItsPass(t *testing.T) {
	broken := func(t *testing.T) *story {
		s := start(t, chain(2))
		s.do(1, 2)
		s.review(1)
		s.Git("mv", file(2), "src/moved.txt")
		s.Git("commit", "-q", "--amend", "--no-edit")
		s.Must(s.offers("relink").Texts("args")...)
		s.equal("the run", s.Must(s.offers("verify").Texts("args")...).Text("status"), "failed")
		s.refused("TESTS_FAILING", "phase-1", "close", planDir)
		s.refused("TESTS_FAILING", "phase-1", "log", "update", planDir, "index.md", "DONE")
		return s
	}
	t.Run("the user retires it", func(t *testing.T) {
		s := broken(t)
		s.Must(s.offers("fix").Children("otherwise")[1].Texts("args")...)
		s.retest()
		s.offers("close")
		s.close("CLOSED")
	})
	t.Run("it is fixed", func(t *testing.T) {
		s := broken(t)
		s.Must(s.offers("fix").Texts("args")...)
		s.work(2)
		s.Must(s.offers("correction").Texts("args")...)
		s.Must(s.offers("verify").Texts("args")...)
		s.Pass(planDir, "T2")
		s.retest()
		s.offers("phase-pass")
		s.Pass(planDir, "phase-1")
		s.close("CLOSED")
	})
}

func TestAFailedRunStopsTheReviewOfAPhaseOfOneTask(t *testing.T) {
	s := start(t, chain(1))
	s.do(1)
	s.retest()
	s.Must(s.offers("skip-pass").Texts("args")...)
	s.Git("mv", file(1), "src/moved.txt")
	s.Git("commit", "-q", "--amend", "--no-edit")
	s.Must(s.offers("relink").Texts("args")...)
	s.equal("the run", s.Must(s.offers("verify").Texts("args")...).Text("status"), "failed")
	s.refused("TESTS_FAILING", "phase-1", "log", "update", planDir, "index.md", "REVIEW")
	s.offers("fix")
}

func TestAFinishedTaskThatALaterOneBrokeStopsThePass(t *testing.T) {
	s := start(t, chain(2))
	s.do(1)
	s.Git("rm", "-q", file(1))
	s.Git("commit", "-qm", "Tidy")
	s.do(2)
	s.refused("PHASE_NOT_VERIFIED", "phase-1", "review", "record", planDir, "phase-1", "--no-findings")
	s.equal("the run", s.Must(s.offers("verify").Texts("args")...).Text("status"), "failed")
	s.refused("TESTS_FAILING", "phase-1", "review", "record", planDir, "phase-1", "--no-findings")
	s.Must(s.offers("fix").Texts("args")...)
	s.work(1)
	s.Must(s.offers("correction").Texts("args")...)
	for _, id := range []string{"T1", "T2"} {
		s.Must("verify", planDir, id)
		s.Pass(planDir, id)
	}
	s.review(1)
	s.close("CLOSED")
}

func TestSomeonesAsideCostsTheTaskNoRound(t *testing.T) {
	s := start(t, chain(2))
	s.Commit("README.md", "A typo less.\n")
	step := s.offers("verify")
	s.Must(step.Children("otherwise")[0].Texts("args")...)
	s.Must(step.Texts("args")...)
	s.work(1)
	s.Must("verify", planDir, "T1")
	s.equal("the rounds left", s.Must("review", "record", planDir, "T1", "--finding", "Important: wrong").Int("roundsLeft"), 2)
}

func TestALearnersProfileAndJournalAreNoTasksWork(t *testing.T) {
	s := start(t, chain(1))
	s.Must("edu", "init", "--level", "git=guided")
	s.Commit("AGENTS.md", s.Read("AGENTS.md"))
	s.offers("learn")
	s.work(1)
	s.Must("edu", "set", "--level", "git=independent")
	entry := s.Must("new", "learning", "notes").Text("file")
	s.equal("the warnings", len(s.Must("verify", planDir, "T1").List("warnings")), 0)
	s.accept(1)
	s.Git("add", "AGENTS.md", entry)
	s.Git("commit", "-qm", "Keep the journal")
	s.retest()
	s.offers("skip-pass")
}
