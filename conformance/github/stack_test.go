package github

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"pocketto/core/base/jsondoc"
)

func TestAPushNeedsThisUsersConsentToThatCommit(t *testing.T) {
	t.Parallel()
	s := finished(t, "stacked")
	head := s.Git("rev-parse", phase1)
	// Both of these are committed files, so they may be anyone's word.
	const registration = ".pocket/lifecycle-adapter.json"
	s.Write(registration, jsondoc.Pretty(s.parse(registration).Set("push_consent", jsondoc.New("scope", "pocket-phase-branches", "force", false))))
	s.must("lifecycle", "trust")
	s.must("meta", "set", specDir, "phases.phase-1.push_approval.sha", head, "--string")
	contains(t, s.waits(handedOff1, "PUSH_CONSENT_REQUIRED"), "enterprise consent-push "+s.Dir+" "+specDir+" phase-1 --sha "+head)

	s.refused("ENTERPRISE_CONSENT_INVALID", "enterprise", "consent-push", ".", specDir, "phase-1", "--sha", head[:12])
	s.refused("ENTERPRISE_CONSENT_INVALID", "enterprise", "consent-push", ".", specDir, "../main", "--sha", head)
	s.must("enterprise", "consent-push", ".", specDir, "phase-1", "--sha", head)
	s.Git("branch", "--force", phase1, phase2+"~1")
	s.waits(handedOff1, "PUSH_CONSENT_REQUIRED")
	equal(t, s.hub.tip(phase1), "")

	s.Git("branch", "--force", phase1, head)
	s.Git("config", "push.followTags", "true")
	s.Git("tag", "-a", "-m", "Private", "private", head)
	s.deliver(handedOff1)
	equal(t, s.Git("ls-remote", "--refs", "origin"), s.hub.tip("main")+"\trefs/heads/main\n"+head+"\trefs/heads/"+phase1)
	s.waits(handedOff2, "PUSH_CONSENT_REQUIRED")
	// With nothing to push there is nothing to consent to.
	s.Git("push", "--quiet", "origin", phase2)
	s.deliver(handedOff2)
}

func TestStandingConsentLapsesWhenOriginChanges(t *testing.T) {
	t.Parallel()
	s := finished(t, "stacked")
	s.Git("remote", "set-url", "origin", "https://"+Host+"/acme/private.git")
	equal(t, s.must("enterprise", "install", "--push-consent", "phase-branches").Bool("standing_consent"), true)
	s.Git("remote", "set-url", "origin", URL+".git")
	s.waits(handedOff1, "PUSH_CONSENT_REQUIRED")
}

func TestAnEditedJournalCannotAimAPushAtAnotherBranch(t *testing.T) {
	t.Parallel()
	s := stacked(t)
	main := s.hub.tip("main")
	s.Git("branch", "--force", "main", phase2)
	s.Write(specDir+"/lifecycle.json", strings.ReplaceAll(s.Read(specDir+"/lifecycle.json"), phase1, "main"))
	s.deliver(handedOff1)
	equal(t, s.hub.tip("main"), main)
	equal(t, s.hub.Issue(2).Head, phase1)
}

func TestAMissingBaseOrADivergedBranchWaitsAndNothingIsForced(t *testing.T) {
	t.Parallel()
	s := stacked(t)
	s.Git("--git-dir", "../origin.git", "update-ref", "-d", "refs/heads/main")
	contains(t, s.waits(handedOff1, "PR_BLOCKED"), "git push origin main")
	theirs := s.Git("commit-tree", "-p", "main", "-m", "Theirs", "main^{tree}")
	s.Git("push", "--quiet", "origin", "main", theirs+":refs/heads/"+phase1)
	contains(t, s.waits(handedOff1, "PR_BLOCKED"), "fetch and merge")
	equal(t, s.hub.tip(phase1), theirs)
	s.holds("#1 open")
}

func TestAFailedPushShowsNoPassword(t *testing.T) {
	t.Parallel()
	s := stacked(t)
	s.Write(".git/hooks/pre-push", "#!/bin/sh\necho 'no: https://me:hunter2@"+Host+"/acme/token-api' >&2\nexit 1\n")
	must(t, os.Chmod(s.Path(".git/hooks/pre-push"), 0o755))
	const shown = "https://me:[redacted]@" + Host + "/acme/token-api"
	contains(t, s.drain(handedOff1).Text("cause"), shown)
	contains(t, s.refused("PUSH_FAILED", "enterprise", "publish-phase", ".", specDir, "phase-1"), shown)
}

func TestAPhaseWhoseParentIsMergedGoesWhereTheParentWent(t *testing.T) {
	t.Parallel()
	s := stacked(t)
	s.deliver(handedOff1)
	s.hub.Issue(2).Closed = true
	contains(t, s.waits(handedOff2, "PR_BLOCKED"), "reopen it")
	s.hub.Merge(2)
	s.Git("push", "--quiet", "origin", phase1+":main", ":"+phase1)
	s.deliver(handedOff2)
	equal(t, s.hub.Issue(3).Base, "main")

	// Its own event, handled again, neither brings the branch back nor opens another.
	s.redo(handedOff1)
	equal(t, s.hub.tip(phase1), "")
	equal(t, len(s.hub.Issues), 3)
}

func TestAReusedPullRequestKeepsItsBaseAndEveryOtherByte(t *testing.T) {
	t.Parallel()
	s := stacked(t)
	s.deliver(approved)
	s.Git("push", "--quiet", "origin", phase1, "main:refs/heads/release")
	s.hub.Add(Issue{Author: Stranger, Head: phase1, Base: "main", Fork: true})
	const mine = "My own words, @test-teammate.\r\n"
	s.hub.Add(Issue{Author: Teammate, Head: phase1, Base: "release", Body: mine})
	s.deliver(handedOff1)
	pull := s.hub.Issue(3)
	contains(t, pull.Body, mine+"\n\n<!-- pocket-stack-context:start -->", "**Base branch:** `release`")
	whole := pull.Body + "More."
	pull.Body = strings.Replace(whole, "Phase 1 of 2", "stale", 1)
	s.redo(handedOff1)
	equal(t, pull.Body, whole)

	pull.Body += "<!-- pocket-stack-context:start -->"
	equal(t, s.redo(handedOff1).Children("notices")[0].Text("code"), "STACK_BLOCK_KEPT")
	equal(t, pull.Body, whole+"<!-- pocket-stack-context:start -->")
	s.holds("#1 open", "#2 open "+phase1+">main", "#3 open "+phase1+">release", "on #3 "+summary1)
}

func TestAPullRequestOpenedAtTheSameMomentIsReused(t *testing.T) {
	t.Parallel()
	s := stacked(t)
	s.hub.Intercept = func(r *http.Request) *Answer {
		if r.Method == "POST" && strings.HasSuffix(r.URL.Path, "/pulls") {
			s.hub.Add(Issue{Author: Teammate, Head: phase1, Base: "main"})
		}
		return nil
	}
	s.deliver(handedOff1)
	s.holds("#1 open", "#2 open "+phase1+">main", "on #2 "+summary1)
}

func TestPublishPhaseOpensThePullRequestAndLeavesTheEvent(t *testing.T) {
	t.Parallel()
	s := stacked(t)
	s.deliver(approved)
	s.refused("PHASE_CLOSED_EVENT_REQUIRED", "enterprise", "publish-phase", ".", specDir, "phase-3")
	s.Write(".gitignore", ".pocket-meta.json\n")
	for _, created := range []bool{true, false} {
		data := s.must("enterprise", "publish-phase", ".", specDir, "phase-1")
		equal(t, data.Bool("created"), created)
		equal(t, data.Children("notices")[1].Text("code"), "POCKET_ARTIFACTS_IGNORED")
		s.holds(wholeStack[:2]...)
	}
	equal(t, s.delivery(handedOff1).Text("status"), "pending")
	s.deliver(stackedAndClosed)
	s.holds(wholeStack...)
	s.must("enterprise", "uninstall")
	s.refused("ENTERPRISE_NOT_INSTALLED", "enterprise", "publish-phase", ".", specDir, "phase-1")
}

func TestAPhaseThatClosedBeforeTheApprovalCanBePublished(t *testing.T) {
	t.Parallel()
	s := fresh(t)
	s.start("stacked")
	s.workPhase(1)
	s.must("enterprise", "install")
	contains(t, s.run("enterprise", "preflight").Stdout, "LIFECYCLE_DOCUMENT_MISSING", "approve "+specFile)
	s.must("approve", specFile)
	lacks(t, s.run("enterprise", "preflight").Stdout, "LIFECYCLE_DOCUMENT_MISSING")
	s.deliver(approved)
	contains(t, s.refused("PHASE_CLOSED_EVENT_REQUIRED", "enterprise", "publish-phase", ".", specDir, "phase-2"), "phase-2 is WAITING", "close "+planDir)
	s.refused("PUSH_CONSENT_REQUIRED", "enterprise", "publish-phase", ".", specDir, "phase-1")
	s.must("enterprise", "consent-push", ".", specDir, "phase-1", "--sha", s.Git("rev-parse", phase1))
	for range 2 {
		s.must("enterprise", "publish-phase", ".", specDir, "phase-1")
		s.holds("#1 open", "#2 open "+phase1+">main", "on #2 "+summary1)
	}
	contains(t, finished(t, "none").refused("PHASE_CLOSED_NOT_STACKED", "enterprise", "publish-phase", ".", specDir, "phase-1"), "no branch per phase")
}

func TestOnePushBringsTheClosedPlansRecordsToTheLastPullRequest(t *testing.T) {
	t.Parallel()
	s := stacked(t)
	contains(t, s.deliver(stackedAndClosed).Children("notices")[0].Text("message"), "publish-phase . "+specDir+" phase-2")
	s.Git("add", "--all")
	s.Git("commit", "--quiet", "-m", "Close the plan")
	s.must("enterprise", "publish-phase", ".", specDir, "phase-2")
	equal(t, s.hub.tip(phase2), s.Git("rev-parse", "HEAD"))
	equal(t, s.Git("status", "--porcelain"), "")
}

func TestASkippedEventHoldsUpNothing(t *testing.T) {
	t.Parallel()
	s := stacked(t)
	s.must("lifecycle", "skip", specDir, "r1")
	s.deliver(handedOff2)
	lacks(t, s.hub.Issue(1).Body+s.hub.Issue(2).Body, "refs #", "closes #")
	s.waits(stackedAndClosed, "ISSUE_REQUIRED")
}
