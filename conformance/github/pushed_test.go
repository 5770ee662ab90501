package github

import "testing"

// halfPushed has phase 1 reported on #2, and phase 2 closed but not pushed.
func halfPushed(t *testing.T) *scene {
	s := finished(t, "none")
	s.deliver(approved)
	s.Git("push", "--quiet", "origin", feature+"~2:refs/heads/"+feature)
	s.hub.Add(Issue{Author: Me, Head: feature, Base: "main"})
	s.deliver(complete1)
	return s
}

// pushElsewhere adds a commit to origin's branch that the clone does not have.
func (s *scene) pushElsewhere() {
	origin := []string{"--git-dir", "../origin.git", "-c", "user.name=Test", "-c", "user.email=test@example.com"}
	commit := s.Git(append(origin, "commit-tree", "-p", feature, "-m", "Theirs", feature+"^{tree}")...)
	s.Git(append(origin, "update-ref", "refs/heads/"+feature, commit)...)
}

func TestAPhaseWaitsUntilItsPullRequestHasItsCommits(t *testing.T) {
	t.Parallel()
	push := func(s *scene) { s.Git("push", "--quiet", "--force", "origin", feature) }
	squash := func(s *scene) {
		s.Git("reset", "--quiet", "--soft", s.Git("commit-tree", "-p", "main", "-m", "All", "HEAD^{tree}"))
	}
	for name, deliver := range map[string]func(*scene){
		"pushed": push,
		"pushed, and a teammate pushed too": func(s *scene) {
			s.pushElsewhere()
			s.waits(complete2, "PUSH_REQUIRED")
			push(s)
			s.pushElsewhere()
		},
		"rebased, with more work waiting": func(s *scene) {
			s.Git("rebase", "--quiet", "--autostash", "--onto", s.Git("commit-tree", "-p", "main", "-m", "Newer", "main^{tree}"), "main")
			s.waits(complete2, "PUSH_REQUIRED")
			push(s)
			s.Commit("src/more.sh", "more\n")
		},
		"squashed": func(s *scene) {
			squash(s)
			s.waits(complete2, "PUSH_REQUIRED")
			push(s)
		},
		"squashed and relinked, with more work waiting": func(s *scene) {
			squash(s)
			s.must("log", "relink", planDir, "--to", "HEAD", "--reason", "squashed")
			push(s)
			s.Commit("src/more.sh", "more\n")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := halfPushed(t)
			contains(t, s.waits(complete2, "PUSH_REQUIRED"), "push first: git push origin "+feature)
			s.holds("#1 open", "#2 open feature>main", "on #2 "+summary1)
			deliver(s)
			s.deliver(unstackedClosed)
			equal(t, len(s.comments(2, summary2)), 1)
		})
	}
}

func TestAPullRequestMergedWithPartOfAPhaseIsNotItsOwn(t *testing.T) {
	t.Parallel()
	s := halfPushed(t)
	s.must("meta", "set", specDir, "phases.phase-2.github_pr", `{"number":2}`)
	s.hub.Merge(2)
	s.Git("push", "--quiet", "origin", feature)
	s.waits(complete2, "PR_REQUIRED")
	s.hub.Add(Issue{Author: Me, Head: feature, Base: "main"})
	s.deliver(complete2)
	equal(t, len(s.comments(3, summary2)), 1)
}
