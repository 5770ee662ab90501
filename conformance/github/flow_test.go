package github

import (
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pocketto/core/base/jsondoc"
	"pocketto/core/base/world"
)

var wholeStack = []string{
	"#1 open", "#2 open " + phase1 + ">main", "#3 open " + phase2 + ">" + phase1,
	"on #2 " + summary1, "on #3 " + summary2, "on #1 " + tasklist,
}

func TestAStackedPlanGoesThroughAllItsEvents(t *testing.T) {
	t.Parallel()
	s := stacked(t)
	s.deliver(stackedAndClosed)
	s.holds(wholeStack...)
	equal(t, s.hub.Issue(1).Title, "Pocket Plan: "+planID)
	equal(t, s.hub.Issue(1).Labelled, true)
	contains(t, s.hub.Issue(1).Body, "`"+specFile+"`", strings.TrimSpace(s.Read(specFile)))
	contains(t, s.hub.Issue(1).Body, "\n# Word tally\n", "## Acceptance Criteria\nRule: Words\n✓ Given `a, b!`", "## Out of Scope\nstemming, and other scripts.\n")
	equal(t, s.hub.Issue(3).Title, planID+" phase 2")
	contains(t, s.hub.Issue(3).Body, "T4 — Count and rank", "Phase 2 of 2", "**Parent PR:** #2", "\n\ncloses #1\n")
	contains(t, s.hub.Issue(2).Body, "\n\nrefs #1\n")
	contains(t, s.comments(2, summary1)[0], "## Review of Phase 1\n\nThe plan is #1.\n", "| T1: Split text into words | PASS |\n| T2: ", "| phase-1: the tasks together | PASS |\n")
	lacks(t, s.comments(2, summary1)[0], "[ ]", "###")
	contains(t, s.comments(1, tasklist)[0], "- **Plan:** `"+planDir+"`", "| ✅ T8 | Limit the rows | DONE | `")
	equal(t, s.hub.tip(phase1), s.Git("rev-parse", phase1))
	equal(t, s.hub.tip(phase2), s.Git("rev-parse", phase2))
	equal(t, strings.Count(s.Read(planDir+"/closeout.md"), "<!-- pocket-closeout:enterprise-plan-closed -->"), 1)
	equal(t, jsondoc.Compact(s.parse(metaFile).Child("phases").Child("phase-2").Child("github_pr")),
		fmt.Sprintf(`{"number":3,"url":"%s/pull/3","head":%q,"base":%q,"parent_pr":2,"head_sha":%q}`, URL, phase2, phase1, s.hub.tip(phase2)))
	lacks(t, s.Read(metaFile)+s.Read(specDir+"/lifecycle.json"), "dummy")
	for _, exchange := range s.hub.Log {
		lacks(t, fmt.Sprint(exchange.URL, exchange.Request), "public/demo", s.Dir)
	}
}

func TestUnstackedPhasesShareAPullRequestAndKeepTheirOwnFindings(t *testing.T) {
	t.Parallel()
	s := unstacked(t)
	s.fail("T1", "src/T1.sh:2 Quote it")
	s.fail("T4", "src/T4.sh:1-3 Sort it")
	s.deliver(unstackedClosed)
	s.holds("#1 open", "#2 open feature>main",
		"on #2 src/T1.sh:2 Quote it", "on #2 "+summary1, "on #2 src/T4.sh:1 Sort it", "on #2 "+summary2, "on #1 "+tasklist)
	contains(t, s.comments(2, summary1)[0], "## Action Required\n- **T1**: FAIL")
}

func sum(format string, args ...any) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, format, args...)))
}

func TestProofsHashTheKeysOfPockettoPiInTheirOrder(t *testing.T) {
	t.Parallel()
	proves := func(s *scene, revision int, ref, format string, args ...any) {
		t.Helper()
		event := s.parse(specDir + "/lifecycle.json").Children("events")[revision-1]
		format = strings.NewReplacer("REFS", `"artifact_refs":`+jsondoc.Compact(event.Get("artifact_refs")), "REF", `"proof_ref":"`+ref+`"`).Replace(format)
		equal(t, s.delivery(revision).Text("proof_ref"), ref)
		equal(t, s.delivery(revision).Text("proof_hash"), sum(`{"event_id":"`+event.Text("event_id")+`","plan_id":"`+planID+`",`+format+`}`, args...))
	}
	s := stacked(t)
	s.deliver(stackedAndClosed)
	proves(s, approved, "meta:github_issue", `"repository":%q,"issue_number":1,"issue_url":"%s/issues/1","spec_path":%q,"identity":"title+full-spec-path"`, Repository, URL, specFile)
	proves(s, complete1, "deferred:phase-closed", `"deferred":"phase-closed"`)
	proves(s, handedOff1, "meta:phases.phase-1.stack.proof",
		`"phase_key":"phase-1","pr_number":2,"pr_url":"%s/pull/2","head_sha":%q,"base":"main","marker":%q,"fingerprints":[],REFS,REF`, URL, s.hub.tip(phase1), summary1)
	state := jsondoc.Compact(s.parse(metaFile).Child("github_issue").Child("tasklist").Get("final_state"))
	contains(t, state, `{"status":"DONE","phases":[{"file":"execution-plan/phase-1.md","status":"DONE","tasks":[{"id":"T1","status":"DONE","done_sha":"`)
	proves(s, stackedAndClosed, "meta:github_issue|marker:issue-tasklist",
		`"revision":6,"issue_number":1,"issue_url":"%s/issues/1","marker":%q,"comment_id":3,"body_sha256":%q,"final_state":%s,REFS,REF`, URL, tasklist, sum("%s", s.comments(1, tasklist)[0]), state)
	equal(t, jsondoc.Compact(s.parse(metaFile).Get("lifecycle_delivery")), `{"schema":1,"plan_id":"`+planID+`","last_applied_revision":6}`)

	s = unstacked(t)
	s.fail("T1", "src/a.go:1 Missing nil check")
	s.deliver(complete1)
	proves(s, complete1, "meta:phases.phase-1.github_pr+meta:phases.phase-1.review.fingerprints",
		`"phase_key":"phase-1","phase_number":1,REFS,"pr_number":2,"pr_url":"%s/pull/2","marker":%q,"fingerprints":[{"fingerprint":"ff34a6073e28afa4"}],REF`, URL, summary1)
}

func TestAReplayAsksGitHubNothingAndLostRecordsAreFoundAgain(t *testing.T) {
	t.Parallel()
	s := stacked(t)
	s.fail("T2", "src/T2.sh:1 Fold it")
	s.deliver(stackedAndClosed)
	inventory, meta, requests, writes := s.inventory(), s.Read(metaFile), len(s.hub.Log), s.writes()
	s.forget(approved)
	s.deliver(stackedAndClosed)
	equal(t, len(s.hub.Log), requests)

	must(t, os.Remove(s.Path(metaFile)))
	s.Git("config", "--remove-section", "branch."+phase1)
	s.must("enterprise", "install", "--push-consent", "none")
	s.forget(approved)
	s.deliver(stackedAndClosed)
	equal(t, s.inventory(), inventory)
	equal(t, s.Read(metaFile), meta)
	equal(t, s.writes(), writes)
}

func TestAPlanThatPockettoPiSyncedCarriesOnWithoutDuplicates(t *testing.T) {
	t.Parallel()
	s := finished(t, "none")
	s.Git("push", "--quiet", "origin", feature)
	s.hub.Add(Issue{Author: Teammate, Title: "Word tally, renamed", Labelled: true})
	s.hub.Add(Issue{Author: Teammate, Head: feature, Base: "main"})
	s.hub.Say(Comment{Author: Teammate, Issue: 2, Body: summary1 + "\r\nold"})
	s.hub.Say(Comment{Author: Me, Issue: 2, Path: "src/a.go", Line: 1, Body: "Missing nil check\n\n<!-- pocket-fp:ff34a6073e28afa4 -->"})
	fixed := s.hub.Say(Comment{Author: Me, Issue: 2, Path: "src/a.go", Line: 2, Body: "Fixed since\n\n<!-- pocket-fp:0123456789abcdef -->"})
	s.Write(metaFile, fmt.Sprintf(`{"slug": "tally", "mine": 1.50, "github_issue": {"number": 1, "url": "%s/issues/1"},
		"phases": {"phase-1": {"fingerprints": [{"fingerprint": "0123456789abcdef", "thread": %q}]}}}`, URL, ThreadID(fixed)))
	s.fail("T1", "src/a.go:1 Missing nil check")
	s.deliver(unstackedClosed)
	s.holds("#1 open", "#2 open feature>main", "on #2 src/a.go:1 Missing nil check", "on #2 src/a.go:2 Fixed since (resolved)", "on #2 "+summary2, "on #1 "+tasklist)
	contains(t, strings.Join(s.comments(2, summary1), "TWICE"), "| T1: Split text into words | FAIL |")
	contains(t, s.Read(metaFile), `"slug": "tally"`, `"mine": 1.50`)
}

// interruptEach breaks one event at each of its steps in turn, and then drains again.
func interruptEach(t *testing.T, before *scene, revision int) {
	isStep := func(fields []string) bool {
		return slices.Contains(fields, "gh") || slices.Contains(fields, "push") || fields[0] == "replace"
	}
	whole, steps := before.fork(t), 0
	whole.around = func(real world.Host, fields []string) []string {
		if isStep(fields) {
			steps++
		}
		return real(fields...)
	}
	whole.deliver(revision)
	try := func(name string, arm func(*scene)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := before.fork(t)
			arm(s)
			equal(t, s.drain(revision).Text("status"), "retryable")
			s.around = nil
			s.deliver(revision)
			equal(t, s.inventory(), whole.inventory())
			equal(t, s.Read(metaFile), whole.Read(metaFile))
			equal(t, s.Read(planDir+"/closeout.md"), whole.Read(planDir+"/closeout.md"))
		})
	}
	for request := range whole.hub.Log {
		try(fmt.Sprint("reply ", request+1, " lost"), func(s *scene) { s.hub.LoseReply = request + 1 })
	}
	for step := range steps {
		try(fmt.Sprint("killed after step ", step+1), func(s *scene) {
			done := 0
			s.around = func(real world.Host, fields []string) []string {
				if done > step {
					panic(killed{}) // also in deferred calls, which a killed module never makes
				}
				reply := real(fields...)
				if isStep(fields) {
					done++
				}
				return reply
			}
		})
	}
}

func TestAnInterruptedEventEndsWithOneOfEverything(t *testing.T) {
	t.Parallel()
	events := map[string]func(*testing.T) (*scene, int){
		"spec-approved": func(t *testing.T) (*scene, int) { return stacked(t), approved },
		"phase-complete": func(t *testing.T) (*scene, int) {
			s := unstacked(t)
			s.hub.Say(Comment{Author: Me, Issue: 2, Path: "src/T1.sh", Line: 3, Body: "Old\n\n<!-- pocket-finding:" + planID + ":phase-1:T1 -->\n<!-- pocket-fp:0123456789abcdef -->"})
			s.hub.Say(Comment{Author: Me, Issue: 2, Body: summary1})
			s.hub.Say(Comment{Author: Me, Issue: 2, Body: summary1})
			s.fail("T1", "src/T1.sh:1 First", "src/T1.sh:2 Second")
			return s, complete1
		},
		"phase-closed": func(t *testing.T) (*scene, int) {
			s := stacked(t)
			s.fail("T4", "src/T4.sh:1 First")
			s.deliver(handedOff2 - 1)
			return s, handedOff2
		},
		"plan-closed": func(t *testing.T) (*scene, int) {
			s := stacked(t)
			s.deliver(handedOff2)
			return s, stackedAndClosed
		},
	}
	for name, prepare := range events {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, revision := prepare(t)
			interruptEach(t, s, revision)
		})
	}
}
