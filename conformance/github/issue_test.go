package github

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pocketto/core/base/store"
	"pocketto/core/base/world"
)

// withSpec has only its spec-approved event, for a spec with more text.
func withSpec(t *testing.T, more string) *scene {
	s := fresh(t)
	s.Write(specFile, s.Read(specFile)+more)
	s.must("approve", specFile)
	s.must("enterprise", "install")
	return s
}

func TestASpecThatCitesAnotherPlanKeepsBothIssuesApart(t *testing.T) {
	t.Parallel()
	s := withSpec(t, "\nSee docs/pocket/spec/other/other.md.\n<!-- pocket-plan:other -->\n")
	s.hub.Add(Issue{Author: Me, Title: "Pocket Plan: other", Body: "Builds on " + specFile, Labelled: true})
	s.deliver(approved)
	s.holds("#1 open", "#2 open")
	equal(t, strings.Count(s.hub.Issue(2).Body, "<!-- pocket-"), 1)
}

func TestARenamedClosedIssueBeyondTheFirstPageIsFound(t *testing.T) {
	t.Parallel()
	s := withSpec(t, "")
	s.hub.Add(Issue{Author: Me, Title: "Renamed", Body: "<!-- pocket-plan:" + planID + " -->\r\n", Labelled: true, Closed: true})
	for range 120 {
		s.hub.Add(Issue{Author: Me, Title: "Another plan", Body: strings.Repeat("long ", 3000), Labelled: true})
	}
	s.deliver(approved)
	equal(t, s.parse(metaFile).Child("github_issue").Int("number"), 1)
	equal(t, s.writes(), 0)
}

func TestAStrangersIssueIsNeverAdopted(t *testing.T) {
	t.Parallel()
	s := withSpec(t, "")
	s.hub.Add(Issue{Author: Stranger, Title: "Pocket Plan: " + planID, Body: "<!-- pocket-plan:" + planID + " -->", Labelled: true})
	s.deliver(approved)
	equal(t, s.parse(metaFile).Child("github_issue").Int("number"), 2)
}

func TestAnIssueWhoseLabelGitHubDroppedIsNotCreatedTwice(t *testing.T) {
	t.Parallel()
	s := withSpec(t, "")
	s.hub.ReadOnly = true
	s.deliver(approved)
	must(t, os.Remove(s.Path(metaFile)))
	s.redo(approved)
	s.holds("#1 open")
}

func TestTheUserChoosesAmongSeveralIssues(t *testing.T) {
	t.Parallel()
	s := withSpec(t, "")
	for range 2 {
		s.hub.Add(Issue{Author: Teammate, Title: "Pocket Plan: " + planID, Labelled: true})
	}
	contains(t, s.waits(approved, "ISSUE_MANUAL_RESOLUTION"), "#2, #1", "meta set")
	s.must("meta", "set", specDir, "github_issue", `{"number":2}`)
	s.deliver(approved)
	equal(t, s.parse(metaFile).Child("github_issue").Text("url"), URL+"/issues/2")
}

func TestOnlyNotFoundMakesARecordStale(t *testing.T) {
	t.Parallel()
	s := withSpec(t, "")
	s.hub.Add(Issue{Author: Me, Title: "Mine"})
	s.must("meta", "set", specDir, "github_issue", `{"number":1,"url":"`+URL+`/issues/1"}`)
	s.hub.Intercept = func(r *http.Request) *Answer {
		if strings.HasSuffix(r.URL.Path, "/issues/1") {
			// Only the status counts, whatever the words.
			return Refusal(502, "not found: bad credentials, rate limit, validation")
		}
		return nil
	}
	equal(t, s.drain(approved).Child("error").Text("code"), "GH_UNAVAILABLE")
	s.holds("#1 open")
	s.hub.Intercept, s.hub.Issue(1).Deleted = nil, true
	s.deliver(approved)
	equal(t, s.parse(metaFile).Child("github_issue").Int("number"), 2)
}

func TestRecordsOfAnotherRepositoryOrPlanAreNotFollowed(t *testing.T) {
	t.Parallel()
	s := withSpec(t, "")
	s.hub.Add(Issue{Author: Me, Title: "Unrelated"})
	s.Write(metaFile, `{"lifecycle_delivery": {"schema": 1, "plan_id": "other", "last_applied_revision": 9}}`)
	s.waits(approved, "META_OF_ANOTHER_PLAN")
	s.Write(metaFile, `{"github_issue": `)
	contains(t, s.waits(approved, "META_CORRUPT"), ".pocket-meta.json:1:")
	s.Write(metaFile, `{"github_issue": {"number": 1, "url": "https://`+Host+`/public/demo/issues/1"}}`)
	s.deliver(approved)
	equal(t, s.parse(metaFile).Child("github_issue").Int("number"), 2)
}

func TestOnlyTheApprovedTextIsPublished(t *testing.T) {
	t.Parallel()
	s := withSpec(t, "")
	text := s.Read(specFile)
	s.Write(specFile, text+"Unapproved.\n")
	entry := s.drain(approved)
	equal(t, entry.Text("status")+" "+entry.Child("error").Text("code"), "terminal STALE_ARTIFACT")
	equal(t, len(s.hub.Log), 0)
	contains(t, s.run("lifecycle", "drain", specDir).Stdout, `"approve the spec as it is now: `, "approve "+specFile)
	s.Write(specFile, strings.ReplaceAll(text, "\n", "\r\n"))
	s.must("lifecycle", "retry", specDir)
	s.deliver(approved)
	s.holds("#1 open")
}

func TestEachLaterApprovalIsOneCommentOnTheIssue(t *testing.T) {
	t.Parallel()
	s := withSpec(t, "")
	text := s.Read(specFile)
	approve := func(text string) {
		s.Write(specFile, text)
		s.must("approve", specFile)
	}
	approve(text + "Second.\n")
	s.deliver(2)
	s.redo(2)
	s.holds("#1 open")
	approve(text + "Third.\n")
	equal(t, s.deliver(3).Children("notices")[0].Text("code"), "SPEC_REVISED")
	s.redo(3)
	approve(text + "Second.\n")
	s.deliver(4)
	s.holds("#1 open", "on #1 <!-- pocket-spec:r3 -->", "on #1 <!-- pocket-spec:r4 -->")
	contains(t, s.hub.Comments[0].Body, text+"Third.\n")
	equal(t, s.writes(), 3)
}

func TestAClosedPlansEditedSpecIsNotSentToBeApproved(t *testing.T) {
	t.Parallel()
	s := stacked(t)
	s.Write(specFile, s.Read(specFile)+"Unapproved.\n")
	output := s.run("lifecycle", "drain", specDir).Stdout
	contains(t, output, "STALE_ARTIFACT", "restore the approved text")
	lacks(t, output, "approve the spec")
}

func TestASpecOverTheLimitIsCutWithAPointer(t *testing.T) {
	t.Parallel()
	s := withSpec(t, strings.Repeat("A line of the spec, with 語 and ```.\n", 40_000))
	s.deliver(approved)
	contains(t, s.hub.Issue(1).Body, "The rest is in `"+specFile+"`._\n\n</details>\n")
}

func TestRateLimitsWaitAsLongAsGitHubSays(t *testing.T) {
	t.Parallel()
	s := withSpec(t, "")
	const date = "Thu, 01 Jan 2026 00:00:00 GMT"
	exhausted := []string{"X-RateLimit-Remaining", "0", "X-RateLimit-Reset", "1767226200", "Date", date}
	for wait, answer := range map[time.Duration]*Answer{
		90 * time.Second: Refusal(429, "Slow down", "Retry-After", "90"),
		30 * time.Second: Refusal(403, "Slow down", "Retry-After", "30"),
		10 * time.Minute: Refusal(403, "API rate limit exceeded", exhausted...),
		time.Minute:      Refusal(403, "You have exceeded a secondary rate limit"),
		5 * time.Second:  GraphQLError("RATE_LIMITED", "API rate limit exceeded", append(exhausted[:6:6], "X-RateLimit-Reset", "1767225605")...),
	} {
		s.hub.Intercept = func(*http.Request) *Answer { return answer }
		s.waits(approved, "GH_RATE_LIMITED")
		equal(t, s.delivery(approved).Text("next_attempt_at"), store.Timestamp(s.now.Add(wait)))
	}
	s.hub.Intercept = nil
	s.deliver(approved)
}

func TestWhatOnlyTheUserCanMendCostsNoAttemptAndIsNamedByPreflight(t *testing.T) {
	t.Parallel()
	s := withSpec(t, "")
	stops := func(code, remedy string) {
		t.Helper()
		contains(t, s.waits(approved, code), remedy)
		contains(t, s.refused(code, "enterprise", "preflight"), remedy)
	}
	git, err := exec.LookPath("git")
	must(t, err)
	onlyGit := t.TempDir()
	must(t, os.Symlink(git, filepath.Join(onlyGit, "git")))
	s.setEnv("PATH", onlyGit)
	stops("GH_NOT_INSTALLED", "install the GitHub CLI")
	s.must("enterprise", "preflight", "--offline")
	s.setEnv("PATH", os.Getenv("PATH"))

	s.setEnv("GH_TOKEN", "")
	stops("GH_AUTH", "gh auth login --hostname "+Host)
	// Knowing no host at all, gh sends nothing.
	requests := len(s.hub.Log)
	s.setEnv("GH_HOST", "")
	stops("GH_AUTH", "gh auth login --hostname "+Host)
	equal(t, len(s.hub.Log), requests)
	s.setEnv("GH_TOKEN", "dummy")
	s.hub.Intercept = func(*http.Request) *Answer { return Refusal(401, "Bad credentials") }
	stops("GH_AUTH", "gh auth login --hostname "+Host)
	s.hub.Intercept = func(*http.Request) *Answer { return Refusal(403, "Resource not accessible") }
	stops("GH_FORBIDDEN", "write access")
	s.hub.Intercept = nil

	s.Git("remote", "set-url", "origin", "https://user:hunter2@"+Host+"/acme/token-api.git")
	stops("REPOSITORY_NOT_FOUND", Host+"/acme/token-api does not exist")
	s.Git("remote", "set-url", "origin", "../origin.git")
	stops("ORIGIN_REQUIRED", "git remote -v")
	s.Git("remote", "set-url", "origin", URL+".git")

	s.hub.NoLabel = true
	stops("LABEL_REQUIRED", "gh label create pocket-plan --repo "+Host+"/"+Repository)
	equal(t, s.writes(), 0)
	s.hub.NoLabel = false

	// Settings for a terminal must not change what we read.
	s.setEnv("GH_FORCE_TTY", "1")
	s.setEnv("CLICOLOR_FORCE", "1")
	s.setEnv("GH_REPO", "public/demo")
	equal(t, s.must("enterprise", "preflight").Text("login"), Viewer)
	s.deliver(approved)
	s.holds("#1 open")
}

func TestEveryCallNamesOriginsRepositoryAsText(t *testing.T) {
	t.Parallel()
	s := withSpec(t, "")
	s.deliver(approved)
	variables := s.hub.Log[0].Request.(object)["variables"].(object)
	equal(t, variables["name"], any("2048"))
	for _, exchange := range s.hub.Log[1:] {
		contains(t, exchange.URL, "/repos/"+Repository+"/")
	}
}

func TestMetaIsWrittenUnderTheLockAndKeepsWhatWasSetMeanwhile(t *testing.T) {
	t.Parallel()
	s := withSpec(t, "")
	locked := false
	s.around = func(real world.Host, fields []string) []string {
		if slices.Contains(fields, "gh") {
			s.must("meta", "set", specDir, "external_tracker", "mine")
		} else if fields[0] == "replace" && fields[1] == s.Path(metaFile) {
			_, err := os.Stat(s.Path(specDir + "/.lifecycle.lock.guard"))
			locked = err == nil
		}
		return real(fields...)
	}
	s.deliver(approved)
	equal(t, locked, true)
	equal(t, s.parse(metaFile).Text("external_tracker"), "mine")
}
