package plans

import (
	"strings"
	"testing"
)

func TestDoneNeedsACommitOfItsOwnInHistory(t *testing.T) {
	f := started(t, chain(7)...)
	baseline := f.Git("rev-parse", "HEAD")
	f.Must(update(f.review(1, "T1", "T2", "T3"), "DONE")...)
	earlier := f.Git("rev-parse", "HEAD~1")
	f.Git("switch", "--quiet", "--create", "side")
	unmerged := f.Commit("src/side", "work\n")
	f.Git("switch", "--quiet", "main")

	f.unchanged("SHA_REQUIRED", update("phase-2.md", "DONE", "--task", "T4")...)
	for commit, code := range map[string]string{
		baseline: "DUPLICATE_DONE_SHA", earlier: "DUPLICATE_DONE_SHA", unmerged: "SHA_NOT_ANCESTOR",
		"1234567": "UNKNOWN_SHA", "HEAD^{tree}": "UNKNOWN_SHA", "-x": "UNKNOWN_SHA", "HEAD\nHEAD": "UNKNOWN_SHA",
	} {
		f.approve("T4", commit)
		f.unchanged(code, f.done("T4", commit)...)
	}
	f.approve("T4", earlier)
	equal(t, strings.Join(f.Must(f.done("T4", earlier, "--allow-duplicate-sha")...).Texts("shaCollision"), " "), "T2")
}

func TestDoneIsFinalAndItsCommitNeverMoves(t *testing.T) {
	f := started(t, "[prereq]")
	commit := f.finish("T1")
	f.approve("T1", f.Commit("src/later", "more\n"))
	f.unchanged("", f.done("T1", commit[:8])...)
	equal(t, f.unchanged("", update("index.md", "DONE", "--task", "t1")...).Data.Text("doneSha"), commit)
	f.unchanged("DONE_SHA_FIXED", f.done("T1", "HEAD")...)
	f.unchanged("DONE_SHA_FIXED", f.done("T1", "HEAD", "--allow-duplicate-sha")...)
	for _, status := range []string{"WAITING", "BLOCKED", "REVIEW"} {
		f.unchanged("INVALID_TASK_TRANSITION", update("index.md", status, "--task", "T1")...)
	}
	f.Must(correct("index.md", "HEAD", "T1")...)
	f.Must(update(f.review(1), "DONE")...)
	for _, status := range []string{"WAITING", "BLOCKED", "REVIEW"} {
		f.unchanged("INVALID_PHASE_TRANSITION", update("index.md", status)...)
	}
	f.Must("log", "close", dir)
	f.unchanged("", update("index.md", "DONE")...)
	f.Commit("src/last", "more\n")
	f.unchanged("PLAN_CLOSED", update("index.md", "--correction", "HEAD", "--for-task", "T1")...)
}

func TestAClosedPlansLogIsNotEditedByStructure(t *testing.T) {
	f := started(t, "[prereq]")
	f.Must(update(f.review(1, "T1"), "DONE")...)
	f.Must("log", "close", dir)
	f.remove(indexFile)
	f.Must("structure", planFile)
	f.edit(planFile, "Task 1: Step 1", "Task 1: Something else")
	f.unchanged("PLAN_CLOSED", "structure", planFile)
}

func TestATaskWaitsForItsDependenciesAndForEarlierPhases(t *testing.T) {
	f := started(t, levels(1, 6)...)
	commit := f.Commit("src/early", "work\n")
	f.approve("T2", commit)
	f.approve("T5", commit)
	f.unchanged("DEPENDENCY_NOT_DONE", f.done("T2", commit)...)
	f.review(1, "T1", "T2", "T3", "T4")
	f.unchanged("EARLIER_PHASE_NOT_DONE", f.done("T5", commit)...)
	f.unchanged("TASK_NOT_FOUND", update("phase-1.md", "BLOCKED", "--task", "T5")...)
}

func TestBlockedKeepsItsReasonUntilItEnds(t *testing.T) {
	f := started(t, "[prereq]")
	before := f.Read(logFile)
	for _, subject := range [][]string{{"--task", "T1"}, nil} {
		block := append(update("index.md", "BLOCKED", "--reason", "needs a \"key\"\nfrom ops"), subject...)
		f.Must(block...)
		contains(t, f.Read(logFile), `"blocked_reason": "needs a \"key\"\nfrom ops"`)
		f.unchanged("", block...)
		f.Must(append(update("index.md", "WAITING"), subject...)...)
		equal(t, f.Read(logFile), before)
		f.Must(block...)
		f.Write(logFile, before)
	}
	f.Must(update("index.md", "BLOCKED", "--task", "T1", "--reason", "waiting")...)
	f.finish("T1")
	lacks(t, f.Read(logFile), "blocked_reason")
}

func TestOnlyACoherentPassForThatCommitAdmitsATask(t *testing.T) {
	f := started(t, "[prereq]")
	earlier, commit := f.Commit("src/a", "1\n"), f.Commit("src/a", "2\n")
	f.unchanged("VERDICT_MISSING", f.done("T1", commit)...)
	f.approve("T1", commit)
	good := f.Read(verdictFile("T1"))
	const invalid, overall, issues = "VERDICT_INVALID", `"REVIEW_PASS"`, `"Approved", "issues": []`
	for _, c := range []struct{ old, replacement, code string }{
		{overall, `"REVIEW_FAIL"`, "VERDICT_NOT_PASSING"},
		{overall, `"REVIEW_BLOCKED", "blocked_category": "audit-failed"`, "VERDICT_NOT_PASSING"},
		{overall, `"REVIEW_BLOCKED", "blocked_category": "auditor-unavailable"`, "VERDICT_NOT_PASSING"},
		{overall, `"REVIEW_BLOCKED"`, invalid},
		{overall, `"REVIEW_FAIL", "overall": "REVIEW_PASS"`, invalid},
		{overall, `true`, invalid},
		{overall, overall + `, "skip_reason": "no_file_changes"`, invalid},
		{commit, earlier, "VERDICT_STALE"},
		{commit, "HEAD", invalid},
		{`"reviewed_sha"`, `"commit"`, invalid},
		{`"T1"`, `"T2"`, invalid},
		{`{"status": "PASS"`, `{"status": "FAIL"`, invalid},
		{`"status": "PASS"}`, `"status": "SKIPPED"}`, invalid},
		{`"Approved"`, `"Request Changes"`, invalid},
		{`"Approved"`, `"request_changes"`, invalid},
		{issues, `"Approved", "issues": [{"severity": "Critical"}]`, invalid},
		{issues, `"Approved", "issues": [{"severity": "important"}]`, invalid},
		{issues, `"Approved", "issues": ["Critical: it leaks"]`, invalid},
		{`"fix_instructions": ""`, `"fix_instructions": "ESCALATE: unsure"`, invalid},
		{"{\n", "```json\n{\n", invalid},
	} {
		f.Write(verdictFile("T1"), swap(t, good, c.old, c.replacement))
		contains(t, f.unchanged(c.code, f.done("T1", commit)...).Error.Text("message"), "T1-review.json:")
	}

	log := f.Read(logFile)
	for _, text := range []string{
		"\uFEFF" + strings.ReplaceAll(good, "\n", " \r\n"),
		swap(t, good, commit, strings.ToUpper(commit[:7])),
		swap(t, good, `"T1"`, `"t1", "auditor": {"note": "très bien 好"}`),
		swap(t, good, issues, `"Approved", "issues": [{"severity": "Minor", "description": "A name is vague."}]`),
	} {
		f.Write(logFile, log)
		f.Write(verdictFile("T1"), text)
		equal(t, f.Must(f.done("T1", "HEAD")...).Text("doneSha"), commit)
	}
}

func TestAPhaseNeedsItsTasksItsPassAndThenPassingVerdicts(t *testing.T) {
	f := started(t, "[prereq]", "[prereq]")
	review, done := update("index.md", "REVIEW"), update("index.md", "DONE")
	first := f.finish("T1")
	f.pass(1)
	for _, status := range []string{"BLOCKED", "WAITING"} {
		f.Must(update("index.md", status, "--task", "T2")...)
		f.unchanged("TASKS_NOT_DONE", review...)
		f.unchanged("INVALID_PHASE_TRANSITION", done...)
		f.unchanged("PHASES_NOT_DONE", "log", "close", dir)
	}
	second := f.finish("T2")
	f.tested(1)
	f.remove(passFile(1))
	f.unchanged("PHASE_PASS_MISSING", review...)
	for pass, code := range map[string]string{
		`{"status": "RECOVERY_CHECKPOINT"}`: "PHASE_PASS_UNFINISHED",
		`{"status": "PHASE_BLOCKED"}`:       "PHASE_PASS_UNFINISHED",
		`{}`:                                "PHASE_PASS_UNFINISHED",
		`{"status": "PHASE_PASS_CLEAN", "phase_key": "phase-2"}`:                 "PHASE_PASS_INVALID",
		`{"status": "PHASE_PASS_CLEAN", "findings": [{"severity": "Critical"}]}`: "PHASE_PASS_INVALID",
		`{"status": "PHASE_PASS_CLEAN", "reviewed_sha": "` + first + `"}`:        "PHASE_PASS_STALE",
	} {
		f.Write(passFile(1), pass)
		f.unchanged(code, review...)
	}
	f.Write(passFile(1), `{"status": "PHASE_PASS_RESOLVED", "reviewed_sha": "`+second+`"}`)
	f.Must(review...)
	f.unchanged("PHASES_NOT_DONE", "log", "close", dir)

	f.edit(verdictFile("T1"), "REVIEW_PASS", "REVIEW_FAIL")
	f.unchanged("VERDICT_NOT_PASSING", done...)
	f.remove(verdictFile("T1"))
	f.unchanged("VERDICT_MISSING", done...)
	f.approve("T1", first)

	// As pocketto-pi may have left it.
	log := f.Read(logFile)
	f.edit(logFile, `"done_sha"`, `"other"`)
	f.unchanged("SHA_REQUIRED", done...)
	f.Write(logFile, swap(t, log, `"DONE"`, `"BLOCKED"`))
	f.unchanged("TASKS_NOT_DONE", done...)
	f.Write(logFile, swap(t, swap(t, log, `"DONE"`, `"WAITING"`), `"REVIEW"`, `"DONE"`))
	f.unchanged("PHASES_NOT_DONE", "log", "close", dir)
}

func TestACommitThatNothingCoversStopsThePhase(t *testing.T) {
	f := started(t, "[prereq]")
	f.review(1, "T1")
	stray := f.Commit("src/T1", "changed after the audit\n")
	f.tested(1)
	contains(t, f.unchanged("COMMIT_UNAUDITED", update("index.md", "DONE")...).Error.Text("message"), stray[:7])
}
