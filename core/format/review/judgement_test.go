package review

import (
	"strings"
	"testing"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
)

func judged(text string) (*Judgement, error) {
	return ParseJudgement(&store.Source{Path: "answer", Text: text})
}

func one(severity string) string {
	return `{"findings": [{"severity": "` + severity + `", "description": "a \"b\" ,}"}]}`
}

const none = `{"findings": []}`

func TestAnUnambiguousAnswerIsRead(t *testing.T) {
	const text = `: a "b" ,}`
	for answer, want := range map[string]string{
		"I read it all.\n\n```json\n" + one("High") + "\n```\nThanks!":   Important + text,
		"Here’s {my} view of `{\"port\": 1}`: " + one("Major") + " Bye.": Important + text,
		one("nit"): Minor + text, one("**LOW**"): Minor + text, one("🔴 Blocker"): Critical + text,
		none + "\nAgain:\n" + none:                                                                    "",
		"You asked for " + InputForm + ", so:\n" + none:                                               "",
		"Critical: none\nImportant: 0\nVerdict: pass\n" + none:                                        "",
		"Failed requests are retried, as the packet asks.\n" + none:                                   "",
		"Critical: it leaks\nVerdict: FAIL\n" + one("Critical"):                                       Critical + text,
		`{"summary": "Fine.", "verdict": "PASS", "findings": [],}`:                                    "",
		`{"findings": [{"severity": "high", "description": "x",} , ],}`:                               "Important: x",
		`{"approved": false, "findings": [{"severity": "Major", "description": "x", "type": "bug"}]}`: "Important: x; type: bug",
	} {
		j, err := judged(answer)
		if err != nil {
			t.Errorf("%s\nwas refused: %v", answer, err)
			continue
		}
		var got []string
		for _, f := range j.Findings {
			got = append(got, f.Summary())
		}
		if strings.Join(got, "\n") != want {
			t.Errorf("%s\ngave %q, want %q", answer, got, want)
		}
	}
}

func TestAnAmbiguousAnswerIsRefused(t *testing.T) {
	for _, answer := range []string{
		one("Medium"), one("suggestion"), one("Minor|Critical"), one("not minor"), one(""),
		one("Critical") + "\nOn second thought:\n" + none, none + "\nWait:\n" + one("Critical"),
		none + ` [{"severity": "Critical", "description": "x"}]`,
		none + ` {"findings": [{"severity": "Critical", "descr`,
		none + ` {'findings': [{'severity': 'Critical'}]}`,
		`{"review": ` + none + `, "problems": ["x"]}`,
		`{"findings": [], "problems": ["x"]}`, `{"findings": [], "summary": {"issues": ["x"]}}`,
		`{"findings": [], "verdict": "fail"}`, `{"findings": [], "approved": false}`, `{"findings": [], "status": "unsure"}`,
		`{"findings": [], "summary": "Critical: it leaks"}`, none + ` {"verdict": "fail"}`,
		"**Verdict:** FAIL\n" + none, "## Request changes\n" + none, "1. [High] it leaks\n" + one("nit"),
		"- **Critical**: no input is checked\n" + none,
		`{"findings": [,,]}`, InputForm,
	} {
		if _, err := judged(answer); err == nil || diag.Of(err).Lead().Code != badInput {
			t.Errorf("%s\ngave %v", answer, err)
		}
	}
}

func TestAFaultIsPlacedInTheWholeAnswer(t *testing.T) {
	_, err := judged("Voilà.\n\n{\"findings\": [\n{\"severity\": \"so-so\", \"description\": \"x\"},]}")
	if place := diag.Of(err).Lead().Place; place.Line != 4 || place.Column != 14 {
		t.Errorf("the fault is placed at %d:%d", place.Line, place.Column)
	}
}

func TestAStoredSeverityThatIsUnknownBlocks(t *testing.T) {
	j, _ := store.ParseJSON(&store.Source{Text: one("Medium")}, badInput, "")
	if findings := findingsOf(j.List("findings"), false); len(Blocking(findings)) != 1 {
		t.Errorf("got %v", findings)
	}
}

func TestProseThatObjectsIsNoPass(t *testing.T) {
	for prose, passes := range map[string]bool{
		"I found a critical bug: no input is checked.": false, "It leaks. Do not merge.": false,
		"Not ready to merge: it leaks.": false, "I could not read the diff, so I did not review.": false,
		"This shouldn’t be merged yet.": false, "No typos, but there is a serious security flaw.": false,
		"The critical bug is not fixed.": false, "The leak must be fixed before release.": false,
		"No critical issues found": true, "Looks good; nothing blocks the merge": true,
		"The earlier critical bug is fixed.": true, "Critical issues: none": true, "One non-blocking issue.": true,
		"I didn't find any major problems.": true, "The loaders do not merge arrays.": true, "Ready to merge.": true,
	} {
		for _, answer := range []string{prose + "\n```json\n" + none + "\n```", `{"findings": [], "summary": "` + prose + `"}`} {
			j, err := judged(answer)
			if (err == nil) != passes {
				t.Errorf("%s\ngave %v", answer, err)
			} else if passes && j.Notes.Text("text") != prose {
				t.Errorf("%s\nkept %q", answer, j.Notes.Text("text"))
			}
		}
	}
}

func TestAMinorFindingCannotBlock(t *testing.T) {
	for blocking, passes := range map[string]bool{"true": false, `"yes"`: false, "false": true} {
		_, err := judged(`{"findings": [{"severity": "Minor", "description": "x", "blocking": ` + blocking + `}]}`)
		if (err == nil) != passes {
			t.Errorf("%s gave %v", blocking, err)
		}
	}
}
