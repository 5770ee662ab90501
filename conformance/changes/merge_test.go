package changes

import (
	"slices"
	"strings"
	"testing"
)

func TestMainMergedIntoATask(t *testing.T) {
	for _, when := range []string{"first", "between", "last"} {
		t.Run(when, func(t *testing.T) {
			s := start(t, chain(3))
			s.Commit("shared.txt", "mine\n"+shared)
			s.do(1)
			s.on("main", "theirs.txt", "theirs\n")
			s.on("main", "shared.txt", shared+"theirs\n")
			for _, step := range []string{"first", "extra.txt", "between", file(2), "last"} {
				if step == when {
					s.Git("merge", "-q", "--no-edit", "main")
				} else if strings.HasSuffix(step, ".txt") {
					s.Commit(step, "mine\n")
				}
			}
			audit := s.Must("packet", planDir, "T2", "--role", "auditor").Child("range")
			s.equal("the audit of T2", audit.Texts("files"), []string{"extra.txt", file(2)})
			shown := s.Git("-c", "alias.audit=!"+audit.Text("command"), "audit")
			s.equal("whose lines the auditor is shown", []bool{strings.Contains(shown, "+mine"), strings.Contains(shown, "theirs")}, "[true false]")
			s.accept(2)
			s.do(3)
			s.equal("the owner of their file", s.correct(3, "theirs.txt"), "[T3]")
			s.equal("the owner of the shared file", s.correct(3, "shared.txt"), "[T1 T3]")
		})
	}
}

func TestResolutionOfAConflictIsAudited(t *testing.T) {
	s := start(t, chain(2))
	s.Commit("shared.txt", shared+"mine\n")
	s.do(1)
	s.on("main", "theirs.txt", "theirs\n")
	s.on("main", "shared.txt", shared+"theirs\n")
	s.work(2)
	s.conflict("merge", "main")
	s.Write("shared.txt", shared+"both\n")
	s.Git("commit", "-qa", "--no-edit")
	s.equal("the audit of T2", s.audited(2), []string{"shared.txt", file(2)})
}

func TestMainMergedAfterTheLastTask(t *testing.T) {
	s := start(t, chain(2))
	s.Commit("shared.txt", "mine\n"+shared)
	s.do(1, 2)
	s.on("main", "shared.txt", shared+"theirs\n")
	s.Git("merge", "-q", "--no-edit", "main")
	s.retest()
	s.offers("phase-pass")
	s.review(1)
	s.rebase()
	s.follow()
	s.retest()
	s.close("CLOSED")
}

func TestPullOnMain(t *testing.T) {
	for _, mode := range []string{"--no-rebase", "--rebase"} {
		t.Run(mode, func(t *testing.T) {
			origin := draft(t)
			origin.Git("config", "receive.denyCurrentBranch", "updateInstead")
			s := origin.clone().begin(chain(3))
			s.do(1)
			s.work(2)
			origin.Commit("theirs.txt", "theirs\n")
			s.Git("pull", "-q", "--no-edit", mode)
			if mode == "--rebase" {
				s.follow()
			}
			s.equal("the audit of T2", s.audited(2), []string{file(2)})
			s.Git("push", "-q")
			s.equal("the audit of T2 after a push", s.audited(2), []string{file(2)})
			s.accept(2)
			s.do(3)
			s.equal("the owner of their file", s.correct(3, "theirs.txt"), "[T3]")
			s.equal("the owner of T1's file", s.correct(3, file(1)), "[T1 T3]")
		})
	}
}

func TestEveryCommitOfAFlattenedCorrectionIsAudited(t *testing.T) {
	s := start(t, chain(2))
	s.do(1)
	s.Git("switch", "-qc", "fix")
	s.Commit("first.txt", "fixed\n")
	s.Commit("second.txt", "fixed\n")
	s.Git("switch", "-q", "notes")
	s.Git("merge", "-q", "--no-ff", "--no-edit", "fix")
	s.equal("its files", s.update(1, "--correction", "HEAD", "--for-task", "T1").Child("correction").Texts("files"), "[first.txt second.txt]")
	s.rebase()
	s.follow()
	audited := s.audited(1)
	s.Pass(planDir, "T1")
	s.work(2)
	audited = append(audited, s.audited(2)...)
	s.equal("the two audits", slices.Sorted(slices.Values(audited)), []string{"first.txt", "second.txt", file(2)})
}

func TestOwnershipFollowsAncestryNotTheLog(t *testing.T) {
	s := start(t, []task{{number: 1}, {number: 2}, {number: 3}})
	s.do(3, 2, 1)
	s.equal("the owner of T3's file", s.correct(1, file(3)), "[T1 T3]")
	s.equal("the owner of T2's file", s.correct(1, file(2)), "[T1 T2]")
}
