package pipeline

import (
	"fmt"
	"testing"

	"pocketto/conformance/native"
	"pocketto/core/base/jsondoc"
	"pocketto/host"
)

func TestAVerdictIsDerivedFromTheFindings(t *testing.T) {
	f := start(t, Task{})
	first := f.Commit(File("T1"), "one\n")
	const answer = `{"findings": [{"severity": "important", "type": "missing", "description": "no guard", "location": "a:1"},
		{"severity": "Minor", "description": "long line"}, {"severity": "Minor", "description": "odd name"}]}`
	minor := f.answer("T1", answer).Data.Children("findings")[1].Text("id")
	guard := f.answer("T1", answer).Data.Children("findings")[0].Text("id")
	verdict := f.review("T1-review")
	f.is([]any{verdict.Get("task_id"), verdict.Get("task_name"), verdict.Get("overall"), verdict.Get("cycle"), verdict.Get("reviewed_sha"), verdict.Get("reviewer_mode")},
		`["T1","Part 1","REVIEW_FAIL",1,"`+first+`","read-only"]`)
	f.is([]any{verdict.Child("stage_1").Get("status"), verdict.Child("stage_2").Get("status")}, `["FAIL","SKIPPED"]`)
	f.is(verdict.Get("loop_info"), `{"current_cycle":1,"max_cycles":2,"cycles_remaining":2,"recovery_window":1}`)
	f.has(verdict.Text("fix_instructions"), "no guard")

	second := f.Commit(File("T1"), "two\n")
	f.refused("REVIEW_OUTDATED", "review", "record", PlanDir, "T1", "--no-findings", "--sha", first)
	f.answer("T1", "```json\n"+`{"findings": [], "resolved": ["`+minor+`"], "answers": {"`+guard+`": "a:1 has it"}}`+"\n```\n")
	verdict = f.review("T1-review")
	f.is([]any{verdict.Get("overall"), verdict.Get("cycle"), verdict.Get("reviewed_sha"), verdict.Get("fix_instructions")}, `["REVIEW_PASS",2,"`+second+`",""]`)
	f.is(verdict.Child("stage_2").Get("issues"), `[{"severity":"Minor","description":"odd name"}]`)
	f.is(verdict.Children("history")[0].Get("reviewed_sha"), `"`+first+`"`)
	f.driver().Finish()
	f.has(f.Read(PlanDir+"/closeout.md"), "Minor: odd name")
	f.lacks(f.Read(PlanDir+"/closeout.md"), "long line")
}

func TestAnAnswerThatCouldBeMisreadIsRefused(t *testing.T) {
	f := start(t, Task{})
	f.Commit(File("T1"), "one\n")
	for _, answer := range []string{
		``, `{}`, `[]`, `Looks good to me.`, `{"findings": null}`, `{"findings": ["bad"]}`, `{"issues": [], "findings": []}`,
		`{"findings": [], "overall": "REVIEW_PASS"}`, `{"findings": [], "reviewed_sha": "abcdef0"}`,
		`{"findings": [{"severity": "Medium", "description": "x"}]}`, `{"findings": [{"severity": "Critical"}]}`,
		`{"findings": [{"severity": "Critical", "description": "x"}], "findings": []}`, `{"findings": [], "notes": {"risks": ["x"]}}`,
	} {
		if result := f.answer("T1", answer); result.Code != "BAD_REVIEW_INPUT" || f.exists(PlanDir+"/reviews/T1-review.json") {
			t.Fatalf("%s gave %s", answer, result.Stdout)
		}
	}
	f.refused("USAGE", "review", "record", PlanDir, "T1")
}

func TestWhatAFindingHasNoFieldForReachesTheImplementer(t *testing.T) {
	f := start(t, Task{})
	f.Commit(File("T1"), "one\n")
	f.answer("T1", `{"findings": [{"severity": "Critical", "description": "leak", "location": 12, "fix": "close it", "type": null}]}`)
	f.has(f.prompt("T1"), "Critical: leak; location: 12; fix: close it\n")
}

func TestTwoFixRoundsLeadToACheckpointThatOnlyTheUserLifts(t *testing.T) {
	f := start(t, Task{})
	for round := range 3 {
		f.refused("NO_CHECKPOINT", "review", "reopen", PlanDir, "T1")
		f.Commit(File("T1"), fmt.Sprintln(round))
		f.is(f.Must("review", "record", PlanDir, "T1", "--finding", "Critical: it leaks").Get("roundsLeft"), fmt.Sprint(2-round))
	}
	f.is(f.review("T1-review").Get("overall"), `"REVIEW_FAIL"`)
	f.has(f.text("next"), "Ask the user", "Critical: it leaks", "--by-user")
	f.Commit(File("T1"), "more\n")
	f.offers("checkpoint T1")
	f.refused("RECOVERY_CHECKPOINT", "packet", PlanDir, "T1")
	f.refused("RECOVERY_CHECKPOINT", "review", "record", PlanDir, "T1", "--no-findings")
	for range 2 {
		f.is(f.Must("review", "reopen", PlanDir, "T1").Get("recoveryWindow"), "2")
	}
	f.until("done T1")
	f.is(f.review("T1-review").Get("loop_info"), `{"current_cycle":1,"max_cycles":2,"cycles_remaining":2,"recovery_window":2}`)
}

func TestTheUserMayAcceptTheFindingsAtACheckpoint(t *testing.T) {
	f := start(t, Task{Attempts: []string{Flawed, Flawed, Flawed}}, after(1))
	f.Faults = map[string][]string{"phase-1": {"T2"}}
	f.driver().otherwise(f.until("checkpoint T1"), "accept")
	f.offers("done T1")
	f.driver().otherwise(f.until("fix phase-1"), "accept")
	f.is(f.driver().Finish(), `["review phase-1","commit","close","commit"]`)
	f.has(f.Read(closeoutFile), "Phase pass: PHASE_PASS_RESOLVED, given by the user", "the user passed T1")
}

func TestFailingTestsSpendRoundsToo(t *testing.T) {
	f := start(t, Task{Attempts: []string{Broken, Broken, Broken}})
	step := f.until("checkpoint T1")
	f.has(step.Text("summary"), "tail -n 1")
	f.is(step.Get("otherwise"), "null")
	f.is(f.Read(File("T1")), `"try broken\ntry broken\ntry broken\n"`)
}

func TestAnEmptyDiffPassesOnlyByTheUser(t *testing.T) {
	f := start(t, Task{NoChange: true})
	f.Git("commit", "--quiet", "--allow-empty", "-m", "Nothing")
	f.Commit(PlanDir+"/notes.md", "only a record\n")
	f.refused("NO_CHANGES", "review", "record", PlanDir, "T1", "--no-findings")
	f.refused("USAGE", "review", "record", PlanDir, "T1", "--by-user", " ")
	asAgent := f.Call(host.Request{Agent: true, Args: []string{"review", "record", PlanDir, "T1", "--by-user", "fine", "--json"}}, nil)
	f.is(asAgent.Code, `"DECISION_REQUIRED"`)
	f.finish()
	verdict := f.review("T1-review")
	f.is([]any{verdict.Get("skip_reason"), verdict.Get("reviewer_mode"), verdict.Get("by_user")}, `["no_file_changes","main-agent","the user said so"]`)
	f.has(f.text("status", PlanDir), "passed by the user: the user said so")
	f.has(f.Read(PlanDir+"/closeout.md"), "given by the user (the user said so)")
}

func TestOnlyAPhaseOfOneUncorrectedTaskSkipsItsPass(t *testing.T) {
	f := start(t, Task{})
	f.until("review phase-1")
	pass := f.review("phase-pass-phase-1")
	f.is([]any{pass.Get("status"), pass.Get("skip_reason"), pass.Get("reviewer_mode")}, `["PHASE_PASS_CLEAN","single_task_phase","main-agent"]`)

	f.Commit(File("T1"), "try good\nlater\n")
	f.offers("correction T1")
	f.until("phase-pass phase-1")
	f.refused("USAGE", "review", "record", PlanDir, "phase-1")
	f.finish()
}

func TestAPhasePassHasItsOwnBudgetAndWritesTheNotes(t *testing.T) {
	f := start(t, Task{}, after(1))
	f.Faults = map[string][]string{"phase-1": {"T1", "T2", "T1"}}
	f.until("checkpoint phase-1")
	f.is(f.review("phase-pass-phase-1").Get("status"), `"RECOVERY_CHECKPOINT"`)
	f.until("phase-pass phase-1")
	answers := jsondoc.Compact(native.Answers(f.Must("packet", PlanDir, "phase-1", "--role", "phase-pass")))
	f.answer("phase-1", `{"findings": [], "answers": `+answers+`, "notes": {"obstacles": ["slow disk"], "decisions": [{"decision": "no cache", "rationale": "small"}]}}`)
	pass, notes := f.review("phase-pass-phase-1"), f.review("phase-notes-phase-1")
	f.is([]any{pass.Get("status"), pass.Get("reviewed_sha"), len(pass.List("history"))}, `["PHASE_PASS_RESOLVED","`+f.Git("rev-parse", "HEAD")+`",3]`)
	f.is([]any{notes.Get("contract"), notes.Get("phase_verdict"), len(notes.List("tasks")), len(notes.List("verification"))}, `[1,"PHASE_PASS_RESOLVED",2,2]`)
	f.is(notes.Get("obstacles"), `[{"summary":"slow disk","resolution":"","evidence":[]}]`)
	f.finish()
	f.has(f.Read(PlanDir+"/closeout.md"), "- slow disk", "- no cache — small")
}
