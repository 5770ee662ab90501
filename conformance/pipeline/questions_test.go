package pipeline

import (
	"strings"
	"testing"

	"pocketto/core/base/jsondoc"
	"pocketto/host"
)

const (
	strictTest  = "test(\"adds\", () => {\n  assert.equal(add(1, 2), 3);\n});\n"
	lenientTest = "test(\"adds\", () => {\n  assert.ok(add(1, 2));\n});\n"
)

// asked is the question of a kind in a reviewer's packet, or nil.
func (f fixture) asked(subject, kind string) *jsondoc.Object {
	f.t.Helper()
	for _, question := range f.Must("packet", PlanDir, subject, "--role", "auditor").Children("questions") {
		if question.Text("kind") == kind {
			return question
		}
	}
	return nil
}

func weakened(t *testing.T) fixture {
	t.Helper()
	f := startIn(t, ".", map[string]string{"add.test.js": strictTest}, Task{})
	f.Commit(File("T1"), "try good\n")
	f.Commit("add.test.js", lenientTest)
	f.Must("verify", PlanDir, "T1")
	return f
}

func TestAPassMustAnswerEveryQuestion(t *testing.T) {
	f := weakened(t)
	id := f.asked("T1", "test-changed").Text("id")
	f.has(f.text("packet", PlanDir, "T1", "--role", "auditor"),
		"      -2: assert.equal(add(1, 2), 3);\n      +2: assert.ok(add(1, 2));", `"`+id+`": "…"`)
	f.has(f.refused("QUESTIONS_UNANSWERED", "review", "record", PlanDir, "T1", "--no-findings"), id, "add.test.js")
	for answer, code := range map[string]string{
		id + "= ": "QUESTIONS_UNANSWERED", id + "=…": "QUESTIONS_UNANSWERED",
		id + "=This must be fixed before merging.": "BAD_REVIEW_INPUT", "Q000000=fine": "BAD_REVIEW_INPUT", "fine": "BAD_REVIEW_INPUT",
	} {
		f.refused(code, append(f.Passing(PlanDir, "T1"), "--answer", answer)...)
	}
	token := "ghp_" + strings.Repeat("a1B2", 9)
	f.Must(append(f.Passing(PlanDir, "T1"), "--answer", strings.ToLower(id)+"=a=b holds, with "+token)...)
	stored := f.Read(PlanDir + "/reviews/T1-review.json")
	f.has(stored, "a=b holds", "assert.ok(add(1, 2))")
	f.lacks(stored, token)
	f.finish()
}

func TestAnAnswerHoldsUntilItsEvidenceChanges(t *testing.T) {
	f := weakened(t)
	id := f.asked("T1", "test-changed").Text("id")
	f.answer("T1", `{"findings": [{"severity": "Important", "description": "slow"}], "answers": {"`+id+`": "as asked"}}`)
	f.Commit(File("T1"), "try good\nfaster\n")
	f.Must("verify", PlanDir, "T1")
	f.is(f.asked("T1", "test-changed") == nil, "true")
	f.Commit("add.test.js", strings.Replace(lenientTest, "1, 2", "", 1))
	f.Must("verify", PlanDir, "T1")
	f.has(f.asked("T1", "test-changed").Text("text"), "assert.ok(add())")
}

func TestAVerdictWrittenByHandOwesTheSameAnswers(t *testing.T) {
	f := weakened(t)
	const file = PlanDir + "/reviews/T1-review.json"
	bare := `{"task_id": "T1", "overall": "REVIEW_PASS", "reviewed_sha": "` + f.Git("rev-parse", "HEAD") + `"}`
	done := []string{"log", "update", PlanDir, "index.md", "DONE", "--task", "T1", "--sha", "HEAD"}
	f.Write(file, bare)
	f.refused("QUESTIONS_UNANSWERED", done...)
	f.offers("audit T1")
	f.Pass(PlanDir, "T1")
	f.Must(done...)
	f.lacks(f.text("check", PlanDir), "unanswered")
	f.Write(file, bare)
	f.has(f.text("check", PlanDir), "the verdict of T1 passes with", "unanswered")
}

func TestTheUserSeesTheQuestionsThatTheirPassSettles(t *testing.T) {
	f := weakened(t)
	args := []string{"review", "record", PlanDir, "T1", "--by-user", "I read it"}
	f.has(f.Call(host.Request{Args: append(args, "--json"), Agent: true}, nil).Stdout, "DECISION_REQUIRED", "assert.ok(add(1, 2))")
	f.Must(args...)
	f.has(f.Read(PlanDir+"/reviews/T1-review.json"), "Passed by the user: I read it")
	f.finish()
}

func TestAnEmptyReviewClearsNoFinding(t *testing.T) {
	f := start(t, Task{}, after(1))
	for _, subject := range []string{"T1", "phase-1"} {
		f.until(map[string]string{"T1": "audit T1", "phase-1": "phase-pass phase-1"}[subject])
		record := []string{"review", "record", PlanDir, subject}
		f.Must(append(record, "--finding", "Critical: loses data")...)
		f.has(f.refused("QUESTIONS_UNANSWERED", append(record, "--no-findings")...), "loses data")
		f.Must(append(record, "--finding", "Important: is slow")...)
		f.has(f.refused("QUESTIONS_UNANSWERED", append(record, "--no-findings")...), "loses data", "is slow")
		f.Pass(PlanDir, subject)
	}
	f.finish()
}

func TestARunThatFailedAndThenPassedIsAQuestion(t *testing.T) {
	f := start(t, Task{Steps: "1. Verify: `test -e .git/ready`"})
	f.Commit(File("T1"), "try good\n")
	f.Must("verify", PlanDir, "T1")
	f.Git("commit", "--quiet", "--allow-empty", "-m", "Try again")
	f.Write(".git/ready", "")
	f.Must("verify", PlanDir, "T1")
	f.has(f.asked("T1", "flaky").Text("text"), "test -e .git/ready")
	f.Commit(File("T1"), "try good\nmended\n")
	f.Must("verify", PlanDir, "T1")
	f.is(f.asked("T1", "flaky") == nil, "true")
}

func TestFilesThatNoCommitHoldsAreQuestions(t *testing.T) {
	files := map[string]string{".gitignore": "*.local\n", "old.local": "x"}
	steps := "Create: `src/extra.txt`\n\n1. Verify: `date > out.local`"
	f := startIn(t, ".", files, Task{Steps: steps})
	f.Write("new.local", "x")
	f.Write("unused.local", "x")
	f.Commit(File("T1"), "reads ./old.local and ./new.local, writes ./out.local\n")
	for range 2 {
		f.Must("verify", PlanDir, "T1")
	}
	text := f.asked("T1", "ignored-file").Text("text")
	f.has(text, "new.local")
	f.lacks(text, "old.local", "unused.local", "out.local")
	f.has(f.asked("T1", "file-missing").Text("text"), "src/extra.txt")
}

func TestUndoneWorkAndAMissingCommandAreQuestions(t *testing.T) {
	f := start(t, Task{}, Task{Depends: []int{1}, Steps: "1. Write it."})
	f.until("implement T2")
	f.Commit(File("T2"), "other\n")
	f.Commit(File("T1"), "\n")
	f.Must("verify", PlanDir, "T2")
	f.has(f.asked("T2", "work-undone").Text("text"), "what T1 did", "- try good")
	f.has(f.asked("T2", "no-test-command").Text("text"), "nothing was run")
}

func TestAPhaseThatFailedAndThenPassedNeedsItsPass(t *testing.T) {
	f := start(t, Task{Steps: "1. Verify: `test ! -e .git/busy`"})
	f.until("verify phase-1")
	f.Write(".git/busy", "")
	f.Must("verify", PlanDir, "phase-1")
	remove(t, f.Path(".git/busy"))
	f.Must("verify", PlanDir, "phase-1")
	f.offers("phase-pass phase-1")
	f.has(f.refused("QUESTIONS_UNANSWERED", "review", "record", PlanDir, "phase-1", "--no-findings"), "failed and passed")
	f.finish()
}
