package changes

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"pocketto/core/base/jsondoc"
)

var relink = []string{"log", "relink", planDir}

// follow takes the relink that `next` offers an agent, and requires that it leaves nothing to decide.
func (s *story) follow() []*jsondoc.Object {
	s.t.Helper()
	step := s.offers("relink")
	s.equal("the step", step.Texts("args"), relink)
	s.equal("it is the user's", step.Has("decision"), false)
	result := s.Must(relink...)
	s.equal("unmatched", result.Texts("unmatched"), "[]")
	return result.Children("relinks")
}

// confirm requires that `next` asks the user about a commit, and says yes.
func (s *story) confirm(revision string) {
	s.t.Helper()
	step := s.offers("relink")
	s.equal("it is the user's", step.Has("decision"), true)
	s.equal("the commit proposed", step.Texts("args")[4], s.Git("rev-parse", revision)[:10])
	s.Must(step.Texts("args")...)
}

func (s *story) rebase() {
	s.on("main", "theirs.txt", s.head()+"\n")
	s.Git("rebase", "-q", "main")
}

// conflict runs a git command that must stop.
func (s *story) conflict(args ...string) {
	s.t.Helper()
	command := exec.Command("git", args...)
	command.Dir, command.Env = s.Dir, s.Env
	output, _ := command.CombinedOutput()
	s.equal("a conflict in "+string(output), strings.Contains(string(output), "CONFLICT"), true)
}

func TestRebaseTwice(t *testing.T) {
	s := start(t, chain(3))
	s.Commit("shared.txt", strings.Replace(shared, "four", "FOUR", 1))
	s.do(1, 2)
	phases := jsondoc.Compact(s.phases()[0])
	s.on("main", "shared.txt", "zero\n"+strings.Replace(shared, "two", "TWO", 1))
	s.Git("rebase", "-q", "main")

	before := s.Read(logFile)
	s.equal("a dry run's links", len(s.Must(append(relink, "--dry-run")...).Children("relinks")), 2)
	s.equal("the log after a dry run", s.Read(logFile), before)
	s.equal("links", values(s.follow(), "to"), strings.Fields(s.Git("rev-parse", "HEAD~", "HEAD")))
	s.equal("a repeat's links", len(s.Must(relink...).Children("relinks")), 0)

	s.rebase()
	s.equal("links", values(s.follow(), "to"), strings.Fields(s.Git("rev-parse", "HEAD~", "HEAD")))
	s.equal("links kept", len(s.log().Child("header").Children("relinks")), 4)
	s.equal("the tasks' records", jsondoc.Compact(s.phases()[0]), phases)
	s.work(3)
	s.equal("the audit of T3", s.audited(3), []string{file(3)})
	s.accept(3)
	s.equal("the owner of the shared file", s.correct(3, "shared.txt"), "[T1 T3]")
}

func TestRebaseOfMergesAndCorrections(t *testing.T) {
	for _, mode := range []string{"--no-rebase-merges", "--rebase-merges", "pruned"} {
		t.Run(mode, func(t *testing.T) {
			s := start(t, []task{{number: 1}, {number: 2, depends: []int{1}}, {number: 3, depends: []int{1}}})
			s.do(1)
			s.Must("worktree", "open", planDir, "T2", "T3")
			for _, number := range []int{2, 3} {
				s.In(".worktree/"+id(number)).Commit(file(number), "note\n")
				s.Must("verify", planDir, id(number))
				s.Pass(planDir, id(number))
			}
			s.Must("worktree", "merge", planDir, "T3")
			s.Must("worktree", "merge", planDir, "T2")
			s.Must("worktree", "clean", planDir)
			s.correct(2, file(2))
			s.pass("T2")
			s.review(1)
			s.on("main", "theirs.txt", "theirs\n")
			s.Git("rebase", "-q", strings.Replace(mode, "pruned", "--no-rebase-merges", 1), "main")
			s.equal("links", len(s.follow()), 4)
			if mode == "pruned" {
				s.prune()
			}
			s.retest()
			s.offers("close")
			s.close("CLOSED")
		})
	}
}

func TestRelinkDoesNotReviewACorrection(t *testing.T) {
	s := start(t, chain(2))
	s.do(1, 2)
	s.review(1)
	s.correct(1, file(1))
	s.rebase()
	s.refused("VERDICT_STALE", "correction", "close", planDir)
	s.follow()
	s.refused("VERDICT_STALE", "correction", "close", planDir)
	s.prune()
	s.refused("VERDICT_STALE", "correction", "close", planDir)
	s.pass("T1")
	s.retest()
	s.close("CLOSED")
}

func TestChangedContentNeedsTheUser(t *testing.T) {
	const base = "a\nend\n\nb\nend\n\nc\n"
	const reviewed = "a\nend\nlock\n\nb\nend\n\nc\n"
	for name, change := range map[string]func(s *story){
		"white space":                 func(s *story) { s.Write("code.txt", strings.Replace(reviewed, "lock", "\tlock", 1)) },
		"a line end":                  func(s *story) { s.Write("code.txt", strings.Replace(reviewed, "lock", "lock\r", 1)) },
		"a line moved":                func(s *story) { s.Write("code.txt", "lock\n"+base) },
		"a line moved among its like": func(s *story) { s.Write("code.txt", "a\nend\n\nb\nend\nlock\n\nc\n") },
		"binary content":              func(s *story) { s.Write("image.bin", "\x00two") },
		"a mode":                      func(s *story) { s.equal("chmod", os.Chmod(s.Path("code.txt"), 0o755), nil) },
	} {
		t.Run(name, func(t *testing.T) {
			s := draft(t)
			s.Commit("code.txt", base)
			s.begin(chain(1))
			s.Write("image.bin", "\x00one")
			s.Write("code.txt", reviewed)
			s.Git("add", "image.bin")
			s.Git("commit", "-qam", "Lock")
			s.accept(1)
			change(s)
			s.Git("commit", "-qa", "--amend", "--no-edit")
			s.refused("RELINK_NEEDS_DECISION", "T1", relink...)
			s.confirm("HEAD")
		})
	}
}

func TestCommitSlippedInNeedsTheUser(t *testing.T) {
	s := start(t, chain(2))
	s.do(1, 2)
	second := s.head()
	s.Git("reset", "-q", "--hard", "HEAD~")
	s.Git("commit", "-q", "--amend", "-m", "Reworded")
	s.Commit("unreviewed.txt", "new\n")
	s.Git("cherry-pick", second)
	s.equal("unmatched", s.Must(relink...).Texts("unmatched"), "[T2]")
	s.refused("RELINK_NEEDS_DECISION", "T2", relink...)
	s.confirm("HEAD")
}

func TestResolvedConflictIsProposedToTheUser(t *testing.T) {
	s := start(t, chain(3))
	s.do(1)
	s.Commit("shared.txt", shared+"mine\n")
	s.accept(2)
	s.do(3)
	s.on("main", "shared.txt", shared+"theirs\n")
	s.conflict("rebase", "main")
	s.refused("GIT_OPERATION_IN_PROGRESS", "rebase", append(relink, "--to", "HEAD")...)
	s.Write("shared.txt", shared+"both\n")
	s.Git("add", "shared.txt")
	s.Git("-c", "core.editor=true", "rebase", "--continue")
	s.equal("unmatched", s.Must(relink...).Texts("unmatched"), "[T2]")
	s.confirm("HEAD~")
	s.equal("the owner of T1's file", s.correct(3, file(1)), "[T1 T3]")
}

func TestRewrittenBaseline(t *testing.T) {
	t.Run("that holds only the plan", func(t *testing.T) {
		s := draft(t)
		s.Git("switch", "-qc", "notes")
		s.Commit(planFile, planText(chain(2)))
		s.begin(chain(2)).do(1)
		s.rebase()
		s.equal("links", values(s.follow(), "for"), "[the baseline T1]")
		s.do(2)
		s.finish(1)
	})
	t.Run("with other content", func(t *testing.T) {
		s := draft(t)
		s.Git("switch", "-qc", "notes")
		s.Commit("before.txt", "one\n")
		s.begin(chain(3)).do(1, 2)
		old := s.head()
		s.Git("reset", "-q", "--hard", "main")
		s.Commit("before.txt", "two\n")
		s.Git("cherry-pick", old+"~", old)
		s.equal("unmatched", s.Must(relink...).Texts("unmatched"), "[the baseline]")
		links := s.Must(append(relink, "--to", "HEAD")...).Children("relinks")
		s.equal("the baseline stays before the tasks", links[0].Text("to"), s.Git("rev-parse", "HEAD~2"))
		s.do(3)
		s.equal("the owner of T1's file", s.correct(3, file(1)), "[T1 T3]")
	})
	t.Run("and pruned, with work under way", func(t *testing.T) {
		s := draft(t)
		s.Git("switch", "-qc", "notes")
		s.Commit(planFile, planText(chain(1)))
		s.begin(chain(1)).work(1)
		s.rebase()
		s.prune()
		s.confirm("main")
		s.equal("the audit of T1", s.audited(1), []string{file(1)})
	})
	t.Run("and restored", func(t *testing.T) {
		s := draft(t)
		s.Git("switch", "-qc", "notes")
		old := s.Commit("before.txt", "one\n")
		s.begin(chain(1)).rebase()
		s.follow()
		s.Git("reset", "-q", "--hard", old)
		s.work(1)
		s.equal("the audit of T1", s.audited(1), []string{file(1)})
	})
}

func TestRebaseOntoAnyBranch(t *testing.T) {
	s := start(t, chain(2))
	s.Git("branch", "release")
	s.do(1, 2)
	s.on("release", "theirs.txt", "theirs\n")
	s.Git("rebase", "-q", "release")
	s.follow()
	s.equal("the owner of their file", s.correct(2, "theirs.txt"), "[T2]")
}

func TestOldCommitsPrunedBeforeTheRelink(t *testing.T) {
	s := start(t, chain(3))
	s.do(1, 2)
	s.rebase()
	s.prune()
	s.refused("RELINK_NEEDS_DECISION", "--task T1", relink...)
	s.confirm("HEAD~")
	s.confirm("HEAD")
	s.do(3)
	s.finish(1)
}

func TestSquashKeepsOwnership(t *testing.T) {
	for _, where := range []string{"here", "in a fresh clone"} {
		t.Run(where, func(t *testing.T) {
			s := start(t, chain(7))
			s.do(1, 2, 3)
			s.correct(1, "extra.txt")
			s.pass("T1")
			s.review(1)
			s.close("PHASE_ADVANCED")
			s.commitRecords()
			s.Git("switch", "-q", "main")
			s.Commit("theirs.txt", "theirs\n")
			s.Git("merge", "-q", "--squash", "notes")
			s.Git("commit", "-qm", "Phase 1")
			s.Commit(file(2), "theirs\n")
			s.Git("branch", "-qD", "notes")
			if where != "here" {
				s = s.clone()
			}
			s.Git("switch", "-qc", "more-notes")
			s.confirm("HEAD~")
			s.offers("implement")
			s.work(4)
			s.equal("the audit of T4", s.audited(4), []string{file(4)})
			s.accept(4)
			s.equal("the owner of T2's file", s.correct(4, file(2)), "[T2 T4]")
			s.equal("the owner of their file", s.correct(4, "theirs.txt"), "[T4]")
		})
	}
}

func TestPhaseInReviewClosesAfterASquash(t *testing.T) {
	s := draft(t)
	s.Git("switch", "-qc", "notes")
	s.Commit(planFile, planText(chain(2)))
	s.begin(chain(2)).do(1, 2)
	s.correct(1, file(1))
	s.Pass(planDir, "T1")
	s.review(1)
	s.commitRecords()
	s.Git("switch", "-q", "main")
	s.Git("merge", "-q", "--squash", "notes")
	s.Git("commit", "-qm", "Notes")
	s.Git("branch", "-qD", "notes")
	s = s.clone()
	s.confirm("HEAD")
	s.retest()
	s.offers("close")
	s.close("CLOSED")
}

func TestUnfinishedTaskIsCheckedAgainAfterARebase(t *testing.T) {
	s := start(t, chain(1))
	s.work(1)
	s.Must("verify", planDir, "T1")
	s.Pass(planDir, "T1")
	s.rebase()
	s.offers("verify")
	s.refused("VERDICT_STALE", "T1", "log", "update", planDir, "index.md", "DONE", "--task", "T1", "--sha", "HEAD")
}

func TestStackIsHandedOffAfterARebaseAndASquash(t *testing.T) {
	s := draft(t).begin(append(chain(3), task{4, []int{3}, ""}), "--phase-branches", "stacked")
	s.do(1, 2, 3, 4)
	s.review(1)
	s.amend(chain(5))
	s.rebase()
	s.follow()
	s.retest()
	s.close("PHASE_ADVANCED")
	first, second := s.phases()[0].Text("branch"), s.phases()[1].Text("branch")
	s.do(5)
	s.commitRecords()
	s.Git("switch", "-q", "main")
	s.Git("merge", "-q", "--squash", first)
	s.Git("commit", "-qm", "Phase 1")
	s.Git("rebase", "-q", "--onto", "main", first, second)
	s.Git("branch", "-qD", first)
	s.equal("unmatched", s.Must(relink...).Texts("unmatched"), "[T1 T2 T3 T4]")
	s.confirm("main")
	s.finish(2)
}

func TestShallowClone(t *testing.T) {
	for _, depth := range []string{"1", "4"} {
		t.Run("depth "+depth, func(t *testing.T) {
			s := draft(t)
			s.Commit("older.txt", "older\n")
			s.begin(chain(3)).do(1, 2)
			s.commitRecords()
			s = s.clone("--depth", depth)
			if depth == "1" {
				s.offers("attention")
				s.refused("COMMITS_NOT_IN_HISTORY", "--unshallow", relink...)
				s.refused("COMMITS_NOT_IN_HISTORY", "--unshallow", append(relink, "--to", "HEAD")...)
				s.Git("fetch", "-q", "--unshallow")
			}
			s.do(3)
			s.Git("commit", "-q", "--amend", "-m", "Reworded")
			s.follow()
			s.finish(1)
		})
	}
}

func TestRelinkRefusesBadArguments(t *testing.T) {
	s := start(t, chain(2))
	s.do(1)
	old := s.head()
	s.rebase()
	s.refused("UNKNOWN_SHA", "nowhere", append(relink, "--to", "nowhere")...)
	s.refused("SHA_NOT_ANCESTOR", "", append(relink, "--to", old)...)
	s.refused("UNKNOWN_TASK", "T9", append(relink, "--to", "HEAD", "--task", "T9")...)
}

func TestMergedCorrectionSurvivesARebase(t *testing.T) {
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
	s.equal("the audit of T1", s.audited(1), "[first.txt second.txt]")
	s.Pass(planDir, "T1")
	s.rebase()
	s.follow()
	s.work(2)
	s.equal("the audit of T2", s.audited(2), []string{file(2)})
}
