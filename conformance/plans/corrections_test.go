package plans

import (
	"strings"
	"testing"

	"pocketto/core/base/jsondoc"
)

// change commits new text to several files under src/.
func (f fixture) change(files string) string {
	head := f.Git("rev-parse", "HEAD")
	for _, file := range strings.Fields(files) {
		f.Write("src/"+file, head)
	}
	f.Git("add", "src")
	f.Git("commit", "--quiet", "-m", "Change "+files)
	return f.Git("rev-parse", "HEAD")
}

func (f fixture) finishWith(id, files string) {
	commit := f.change(files)
	f.approve(id, commit)
	f.Must(f.done(id, commit)...)
}

func correct(phaseFile, commit, forTask string) []string {
	if forTask == "" {
		return update(phaseFile, "--correction", commit)
	}
	return update(phaseFile, "--correction", commit, "--for-task", forTask)
}

func attribution(data *jsondoc.Object) string {
	correction := data.Child("correction")
	return strings.Join(correction.Texts("affectedTasks"), ",") + "/" + strings.Join(correction.Texts("bleed"), ",")
}

func TestACorrectionAffectsItsTaskAndTheLastOwnerOfEachFile(t *testing.T) {
	f := started(t, levels(3)...)
	// The order of the commits is not that of the log.
	f.finishWith("T3", "d")
	f.finishWith("T1", "a b")
	f.finishWith("T2", "b c")
	for _, c := range [][3]string{{"a", "t1", "T1/"}, {"b", "T1", "T1,T2/T2"}, {"a d", "T2", "T1,T2,T3/T1,T3"}, {"a c", "", "T1,T2/"}, {"e", "T3", "T3/"}} {
		equal(t, attribution(f.Must(correct("index.md", f.change(c[0]), c[1])...)), c[2])
	}
	f.unchanged("CORRECTION_OWNER_REQUIRED", correct("index.md", f.change("new"), "")...)
}

func TestACorrectionIsStoredOnceByItsFullIdWithRealPaths(t *testing.T) {
	f := started(t, "[prereq]")
	f.finish("T1")
	first := f.change("é.txt")
	f.Must(correct("index.md", "HEAD", "T1")...)
	equal(t, f.unchanged("", correct("index.md", first[:7], "T1")...).Data.Child("correction").Bool("idempotent"), true)

	f.Git("switch", "--quiet", "--create", "fix")
	f.change("T1")
	f.Git("switch", "--quiet", "main")
	f.Git("merge", "--quiet", "--no-ff", "--no-edit", "fix")
	f.Must(correct("index.md", "HEAD", "")...)
	corrections := f.log().Children("phases")[0].Children("corrections")
	equal(t, column(corrections, "sha"), first+" "+f.Git("rev-parse", "HEAD"))
	equal(t, column(corrections, "files"), `["src/é.txt"] ["src/T1"]`)

	f.Git("commit", "--quiet", "--allow-empty", "-m", "Nothing")
	equal(t, f.unchanged("", correct("index.md", "HEAD", "T1")...).Data.Child("correction").Bool("skipped"), true)
}

func TestWhatIsNotAFixToFinishedWorkIsNoCorrection(t *testing.T) {
	f := started(t, chain(2)...)
	baseline, own := f.Git("rev-parse", "HEAD"), f.finish("T1")
	f.Git("switch", "--quiet", "--create", "side")
	unmerged := f.change("T1")
	f.Git("switch", "--quiet", "main")
	f.unchanged("SHA_NOT_ANCESTOR", correct("index.md", unmerged, "T1")...)
	f.unchanged("UNKNOWN_SHA", correct("index.md", "nowhere", "T1")...)
	f.unchanged("INVALID_CORRECTION", correct("index.md", own, "T1")...)
	f.unchanged("INVALID_CORRECTION", correct("index.md", baseline, "T1")...)
	f.unchanged("INVALID_CORRECTION", correct("index.md", f.change("T2"), "T2")...)
	f.unchanged("INVALID_CORRECTION", correct("index.md", f.Commit(logFile, f.Read(logFile)), "T1")...)
}

func TestFreshnessFollowsAncestryWhateverTheClocksSay(t *testing.T) {
	f := started(t, chain(3)...)
	f.review(1, "T1", "T2", "T3")
	f.Env = append(f.Env, "GIT_COMMITTER_DATE=2001-01-01T00:00:00Z")
	both, added := f.change("T1 T2"), f.change("new")
	f.Must(correct("index.md", added, "T1")...)
	f.Must(correct("index.md", both, "T1")...)
	// pocketto-pi stores a commit as it was typed.
	f.edit(logFile, both, both[:7])

	f.tested(1)
	done := update("index.md", "DONE")
	stale := func() string {
		return column(withRule(t, f.unchanged("VERDICT_STALE", done...), "verdict-stale"), "file")
	}
	equal(t, stale(), verdictFile("T1")+" "+verdictFile("T2"))
	f.approve("T1", both)
	f.approve("T2", both)
	equal(t, stale(), verdictFile("T1"))
	f.approve("T1", added)
	f.Must(done...)
}

func TestAFixToAnEarlierPhaseIsItsOwnersAndIsReviewedInTheOpenPhase(t *testing.T) {
	f := started(t, chain(7)...)
	f.Must(update(f.review(1, "T1", "T2", "T3"), "DONE")...)
	f.review(2, "T4", "T5", "T6", "T7")
	fix := f.change("T2")
	f.unchanged("PHASE_NOT_OPEN", correct("phase-1.md", fix, "T2")...)
	equal(t, attribution(f.Must(correct("phase-2.md", fix, "")...)), "T2/")
	f.tested(2)
	f.unchanged("CORRECTION_UNREVIEWED", update("phase-2.md", "DONE")...)

	// A closed phase is never gated again.
	f.remove(verdictFile("T1"))
	f.Write(passFile(2), `{"status": "PHASE_PASS_RESOLVED", "reviewed_sha": "`+fix+`"}`)
	f.Must(update("phase-2.md", "DONE")...)
	f.Must("log", "close", dir)
}

func TestAttributionIsStoredAndOutlivesTheCommitsItCameFrom(t *testing.T) {
	f := started(t, chain(2)...)
	baseline := f.Git("rev-parse", "HEAD")
	f.review(1, "T1", "T2")
	f.Must(correct("index.md", f.change("T1"), "")...)
	equal(t, column(f.log().Children("phases")[0].Children("corrections"), "affected_tasks"), `["T1"]`)

	f.Git("reset", "--quiet", "--soft", baseline)
	f.Git("commit", "--quiet", "-m", "Squashed")
	result := f.unchanged("VERDICT_STALE", update("index.md", "DONE")...)
	equal(t, column(withRule(t, result, "verdict-stale"), "file"), verdictFile("T1"))
	contains(t, withRule(t, result, "commits-not-in-history")[0].Text("message"), "T1", "T2", "correction")
}
