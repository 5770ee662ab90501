package closeout

import (
	"strings"
	"testing"

	"pocketto/core/format/review"
)

func TestProofClaimsNoMoreThanTheRecordsHold(t *testing.T) {
	const passed = `{"sha": "aaaaaaa", "status": "passed", "commands": [{"command": "make", "passed": true}]`
	const asked = `{"id": "Q1", "text": "Why skip it?\nevidence"`
	for _, c := range []struct{ runs, verdict, want string }{
		{"", "", "T1: not proved; no test run is recorded"},
		{`{"sha": "aaaaaaa", "status": "no-command"}`, "", "T1 at aaaaaaa: not proved; it has no test command"},
		{passed + "}", "", ": not proved; 1 command exited 0, and no try without the change is recorded"},
		{passed + `, "trial": {"result": "proved", "command": "make"}}`, "",
			": proved; 1 command exited 0, and without the change this fails: make"},
		{passed + `, "trial": {"result": "passes-without"}}`, "", ": not proved; 1 command exited 0, with the change and"},
		{passed + `, "trial": {"result": "not-tried", "reason": "no-tdd"}}`, "", "not tried without the change: no-tdd"},
		{passed + `}, {"sha": "bbbbbbb", "status": "failed"}`, "", "\nT1 at bbbbbbb: not proved; its tests failed"},
		{passed + `, "questions": [` + asked + `}]}`, "", "\nT1 question: Why skip it? — Not answered."},
		{passed + `, "questions": [` + asked + `}]}`, `, "answers": [` + asked + `, "answer": "It is slow."}]`,
			"\nT1 question: Why skip it? — Answer: It is slow."},
	} {
		file := func(text string) review.Stored { return review.Stored{Raw: text, Found: true} }
		verdict := `{"task_id": "T1", "overall": "REVIEW_PASS", "reviewed_sha": "aaaaaaa"` + c.verdict + "}"
		evidence := review.DecodeEvidence(file(`{"runs": [` + c.runs + "]}"))
		got := strings.Join(taskProof("T1", review.DecodeVerdict(file(verdict), "T1"), evidence), "\n")
		if !strings.Contains(got, c.want) || strings.Count(got, "question:") > 1 {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
