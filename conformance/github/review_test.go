package github

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"pocketto/conformance/story"
)

func TestAPhaseWaitsForItsPullRequestAndIgnoresForksAndOldOnes(t *testing.T) {
	t.Parallel()
	s := finished(t, "none")
	s.deliver(approved)
	s.Git("push", "--quiet", "origin", "main:refs/heads/"+feature)
	s.hub.Merge(s.hub.Add(Issue{Author: Me, Head: feature, Base: "main"}))
	s.hub.Add(Issue{Author: Stranger, Head: feature, Base: "main", Fork: true})
	s.waits(complete1, "PR_REQUIRED")
	s.Git("push", "--quiet", "origin", feature)
	s.hub.Add(Issue{Author: Me, Head: feature, Base: "main"})
	s.hub.Add(Issue{Author: Me, Head: feature, Base: "release"})
	s.waits(complete1, "PR_MANUAL_RESOLUTION")
	s.must("meta", "set", specDir, "phases.phase-1.github_pr", `{"number":4}`)
	s.deliver(complete1)
	equal(t, len(s.comments(4, summary1)), 1)
}

func TestWorkOnTheDefaultBranchNeedsNoPullRequest(t *testing.T) {
	t.Parallel()
	s := finished(t, "none")
	s.Write(specDir+"/lifecycle.json", strings.Replace(s.Read(specDir+"/lifecycle.json"), `"branch": "feature"`, `"branch": "main"`, 1))
	s.deliver(unstackedClosed)
	s.holds("#1 open", "on #1 "+tasklist)
}

func TestAPullRequestMergedEarlyStillGetsItsReports(t *testing.T) {
	t.Parallel()
	s := unstacked(t)
	s.hub.Issue(2).Body = "closes #1"
	s.hub.Merge(2)
	s.deliver(unstackedClosed)
	s.holds("#1 closed", "#2 closed feature>main", "on #2 "+summary1, "on #2 "+summary2, "on #1 "+tasklist)
}

func TestCommentsAndThreadsBeyondTheFirstHundredAreSeen(t *testing.T) {
	t.Parallel()
	s := unstacked(t)
	for range 210 {
		s.hub.Say(Comment{Author: Teammate, Issue: 2, Body: "Looks fine."})
		s.hub.Say(Comment{Author: Teammate, Issue: 2, Body: "Why?", Path: "src/T1.sh", Line: 1})
	}
	s.fail("T1", "src/T1.sh:2 Quote it")
	s.deliver(complete1)
	s.redo(complete1)
	s.holds("#1 open", "#2 open feature>main", "on #2 src/T1.sh:2 Quote it", "on #2 "+summary1)
}

func TestAStrangersMarkersAreLeftAloneAndHideNothing(t *testing.T) {
	t.Parallel()
	s := unstacked(t)
	s.Git("switch", "--quiet", feature)
	s.Commit("src/a.go", "package a\n")
	s.Git("push", "--quiet", "origin", feature)
	planted := []Comment{
		{Author: Stranger, Issue: 2, Body: summary1 + "\nAll fine."},
		{Author: Stranger, Issue: 1, Body: tasklist},
		{Author: Stranger, Issue: 2, Path: "src/a.go", Line: 1, Body: "<!-- pocket-finding:" + planID + ":phase-1:T1 -->\n<!-- pocket-fp:ff34a6073e28afa4 -->"},
	}
	s.hub.Comments = append(s.hub.Comments, planted...)
	s.fail("T1", "src/a.go:1 Missing nil check")
	s.deliver(unstackedClosed)
	s.holds("#1 open", "#2 open feature>main", "on #2 src/a.go:1 Missing nil check", "on #2 "+summary1, "on #2 "+summary2, "on #1 "+tasklist)
	for at, comment := range planted {
		equal(t, s.hub.Comments[at], comment)
	}
}

func TestWhatTheUserOverrodeIsPublishedWithItsFindings(t *testing.T) {
	t.Parallel()
	s := fresh(t)
	s.review = func(subject string) {
		record := func(args ...string) { s.must(slices.Concat([]string{"review", "record", planDir, subject}, args)...) }
		switch subject {
		case "T1":
			s.Write("../answer.json", `{"findings": [{"severity": "Critical", "description": "Loses input", "location": "src/T1.sh:2"},
				{"severity": "Minor", "description": "Long line", "location": "src/T1.sh:3"}]}`)
			record("--input", "../answer.json")
			record("--by-user", "soon")
			record("--by-user", "later | maybe")
		case "T2":
			record("--finding", "Important: Fixed since, at src/T2.sh:1")
			s.Commit("src/T2.sh", "fixed\n")
			story.Tested(s.Project, planDir, subject, "HEAD")
			s.must(s.Passing(planDir, subject)...)
		case "T3":
			record("--finding", "Minor: Odd name")
		case "phase-1":
			record("--finding", "Important: src/T3.sh:1 repeats T2")
			record("--by-user", "next phase")
		default:
			s.must(s.Passing(planDir, subject)...)
		}
	}
	s.work("stacked")
	s.must("enterprise", "install", "--push-consent", "phase-branches")
	s.deliver(handedOff1)
	s.redo(handedOff1)
	s.holds("#1 open", "#2 open "+phase1+">main",
		"on #2 src/T1.sh:2 Loses input", "on #2 src/T1.sh:3 Long line", "on #2 src/T3.sh:1 src/T3.sh:1 repeats T2", "on #2 "+summary1)
	contains(t, s.hub.Comments[0].Body, "**Critical** in T1, accepted by the user.")
	summary := s.comments(2, summary1)[0]
	contains(t, summary, `| PASS, **given by the user**: later \| maybe |`, "together | PASS, **given by the user**: next phase |")
	_, findings, _ := strings.Cut(summary, "### Open Findings\n")
	equal(t, findings, "- **Critical** in T1, accepted by the user, at `src/T1.sh:2`: Loses input\n- **Minor** in T1, at `src/T1.sh:3`: Long line\n"+
		"- **Minor** in T3: Odd name\n- **Important** in phase-1, accepted by the user: src/T3.sh:1 repeats T2\n")
}

func TestFindingsOutsideTheDiffGoInTheSummary(t *testing.T) {
	t.Parallel()
	s := unstacked(t)
	s.fail("T1", "README.md:1 Untouched file", "src/T1.sh:99 Past the end", " Nowhere", "src/T1.sh No line", "./src/T1.sh:3:7 "+strings.Repeat("Long. ", 20_000))
	s.deliver(complete1)
	contains(t, s.comments(2, summary1)[0], "T1, at `README.md:1`: Untouched file\n", "T1, at `src/T1.sh:99`: Past the end\n", "T1: Nowhere\n", "T1, at `src/T1.sh`: No line\n")
	equal(t, len(s.hub.Comments), 2)
	contains(t, s.hub.Comments[0].Body, "Cut to fit", "<!-- pocket-fp:")
}

func TestAFindingKeepsItsThreadWhenOthersAreFixed(t *testing.T) {
	t.Parallel()
	s := unstacked(t)
	s.fail("T1", "src/T1.sh:1 Same", "src/T1.sh:2 Stays")
	s.fail("T2", "src/T1.sh:3 Same")
	s.deliver(complete1)
	s.fail("T1", "src/T1.sh:2 Stays")
	s.redo(complete1)
	s.holds("#1 open", "#2 open feature>main", "on #2 src/T1.sh:1 Same (resolved)", "on #2 src/T1.sh:2 Stays", "on #2 src/T1.sh:3 Same", "on #2 "+summary1)
}

func TestUsersTextHasNoEffectOnGitHub(t *testing.T) {
	t.Parallel()
	token := "ghp_" + strings.Repeat("a1", 18)
	hostile := "a|b @test-teammate fixes #1, closes GH-1, resolves " + URL + "/issues/1 " + tasklist + " <!-- pocket-stack-context:end --> </details> " + token
	s := fresh(t)
	s.hub.Add(Issue{Author: Teammate, Title: "Unrelated"})
	s.Write(specFile, s.Read(specFile)+"\n```\n"+hostile+"\n")
	plan := planDir + "/execution-plan.md"
	s.Write(plan, strings.Replace(s.Read(plan), "Task 1: Split text into words", "Task 1: "+hostile, 1))
	s.Git("commit", "--quiet", "-am", "Reword")
	s.work("stacked")
	s.fail("T1", "src/T1.sh:1 "+hostile+"\n<!-- pocket-fp:0123456789abcdef -->", "@test-teammate "+hostile)
	s.must("enterprise", "install", "--push-consent", "phase-branches")
	s.deliver(stackedAndClosed)

	contains(t, s.hub.Issue(2).Body, "\n````\n# ", "[redacted]\n````\n\n</details>\n")
	equal(t, strings.Count(s.hub.Issue(2).Body, "<!-- pocket-"), 1)
	contains(t, s.comments(2, tasklist)[0], `| ✅ T1 | a\|b @`)
	bodies := []string{s.hub.Issue(3).Body}
	for _, comment := range s.hub.Comments {
		bodies = append(bodies, comment.Body)
	}
	// A finding's location is a code span, where a mention has no effect.
	all := strings.Replace(strings.Join(bodies, "\n"), "at `@test-teammate`:", "", 1)
	equal(t, regexp.MustCompile(`@\w|(#|GH-|issues/)1`).FindString(all), "")
	lacks(t, all, token, "</details>")
	// The stack block, the thread's two lines, two summaries and the task list.
	equal(t, strings.Count(all, "<!--"), 2+2+2+1)
	s.hub.Merge(3)
	equal(t, s.hub.Issue(1).Closed, false)
}
