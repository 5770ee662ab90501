package pipeline

import (
	"os"
	"testing"

	"pocketto/core/base/jsondoc"
)

// The first release logged work with no test run, no mark of proof and no record of the approved text.
// These functions write its files, so that no present command has a hand in them.

func (f fixture) storeLog(edit func(header, phase *jsondoc.Object)) {
	value, _ := jsondoc.Parse(f.Read(logFile))
	log := value.(*jsondoc.Object)
	header := jsondoc.New()
	for _, key := range []string{
		"plan_dir", "plan_type", "status", "date_started", "date_completed", "baseline_sha", "pipeline",
	} {
		header.Set(key, log.Child("header").Get(key))
	}
	edit(header, log.Children("phases")[0])
	f.Write(logFile, jsondoc.Pretty(jsondoc.New("header", header, "phases", log.Get("phases"))))
}

const firstCycle = `"timestamp": "2026-03-02T09:00:00.000Z", "reviewer_mode": "read-only",
"loop_info": {"current_cycle": 1, "max_cycles": 2, "cycles_remaining": 2}`

func (f fixture) storeDone(position int, task string) {
	commit := f.Commit(File(task), "try good\n")
	f.Write(PlanDir+"/reviews/"+task+"-review.json", `{"task_id": "`+task+`", "cycle": 1, `+firstCycle+`,
"stage_1": {"status": "PASS", "issues": []}, "stage_2": {"status": "PASS", "issues": [], "assessment": "Approved"},
"overall": "REVIEW_PASS", "fix_instructions": "", "reviewed_sha": "`+commit+`"}`)
	f.storeLog(func(_, phase *jsondoc.Object) {
		phase.Children("tasks")[position].Set("status", "DONE", "done_sha", commit)
	})
}

func (f fixture) storeReview() {
	f.storeDone(0, "T1")
	f.storeDone(1, "T2")
	f.Commit("aside.txt", "which only the pass saw\n")
	f.Write(PlanDir+"/reviews/phase-pass-phase-1.json", `{"phase_key": "phase-1", "findings": [], `+firstCycle+`,
"status": "PHASE_PASS_CLEAN", "reviewed_sha": "`+f.Git("rev-parse", "HEAD")+`"}`)
	f.storeLog(func(_, phase *jsondoc.Object) { phase.Set("status", "REVIEW") })
}

func (f fixture) storeClosed() {
	f.storeReview()
	f.storeLog(func(header, phase *jsondoc.Object) {
		header.Set("status", "DONE", "date_completed", "2026-03-02")
		phase.Set("status", "DONE")
	})
	f.Write(PlanDir+"/closeout.md", "## Phase 1 of 1\n<!-- pocket-closeout:phase-1 -->\n\n"+
		"- T1: REVIEW_PASS; tests unrecorded\n\n"+
		"<!-- pocket-closeout:end-phase-1 -->\n\n## Plan closed\n<!-- pocket-closeout:plan-closed -->\n")
}

func TestWhatTheFirstReleaseStoredStaysGreenAndCanBeFinished(t *testing.T) {
	for name, store := range map[string]func(fixture){
		"in mid-plan": func(f fixture) { f.storeDone(0, "T1") },
		"in review":   fixture.storeReview,
		"closed":      fixture.storeClosed,
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t, Task{}, after(1))
			f.must(os.RemoveAll(f.Path(PlanDir + "/reviews")))
			store(f)
			if checked := f.Run("check", PlanDir); checked.Status != 0 {
				t.Fatal(checked.Stdout)
			}
			if name == "in review" {
				f.is(f.Must("close", PlanDir).Get("result"), `"CLOSED"`)
			}
			f.finishesGreen()
			if name != "closed" {
				f.has(f.Read(PlanDir+"/closeout.md"), "T1: not proved; no test run is recorded")
			}
		})
	}
}
