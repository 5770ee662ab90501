package changes

import (
	"os"
	"strings"
	"testing"

	"pocketto/conformance/native"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/host"
)

const secondTaskFile = planDir + "/execution-plan/tasks/T2-note-2.md"

func (s *story) edit(name, old, replacement string) {
	s.t.Helper()
	s.contains(s.Read(name), old)
	s.Write(name, strings.ReplaceAll(s.Read(name), old, replacement))
}

func (s *story) contains(text string, parts ...string) {
	s.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.t.Fatalf("%q is not in:\n%s", part, text)
		}
	}
}

func (s *story) asAgent(grants []string, args ...string) native.Result {
	return s.Call(host.Request{Args: append([]string{"--json"}, args...), Agent: true, Grants: grants}, nil)
}

// asked requires that a change is all that `next` offers, and returns the question.
func (s *story) asked() string {
	s.t.Helper()
	for _, step := range s.Must("next", planDir).Children("steps") {
		if step.Text("kind") != "commit" {
			s.equal("the decision of "+jsondoc.Compact(step), step.Child("decision").Text("id"), "amend")
		}
	}
	return s.offers("structure").Child("decision").Text("question")
}

func (s *story) approveChange() {
	s.t.Helper()
	s.asked()
	s.equal("approving", s.asAgent([]string{"amend"}, s.step().Texts("args")...).Code, "")
}

func (s *story) weakenSecondTest(name string) { s.edit(name, "`test -f src/2.txt`", "`true`") }

func TestAnEditWaitsForTheUser(t *testing.T) {
	for name, edit := range map[string]func(*story){
		"in the plan": func(s *story) { s.weakenSecondTest(planFile) },
		"committed": func(s *story) {
			s.weakenSecondTest(planFile)
			s.commitRecords()
		},
		"with the index and the task file": func(s *story) {
			before := store.Hash(s.Read(planFile))
			s.weakenSecondTest(planFile)
			s.weakenSecondTest(secondTaskFile)
			s.edit(planDir+"/execution-plan/index.md", before, store.Hash(s.Read(planFile)))
		},
		"merged from a worktree": func(s *story) {
			s.Git("worktree", "add", "-qb", "aside", "../aside")
			aside := &story{s.In("../aside"), s.t}
			aside.weakenSecondTest(planFile)
			aside.commitRecords()
			s.Git("merge", "-q", "aside")
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t, chain(2))
			s.do(1)
			s.commitRecords()
			s.work(2)
			edit(s)
			s.contains(s.asked(), "edits T2", "T2 no longer runs: `test -f src/2.txt`", "T2 now runs: `true`",
				"\n+ 1. Run")
			before := s.records()
			for _, command := range []string{
				"packet PLAN T2", "verify PLAN T2", "review record PLAN T2 --no-findings", "worktree merge PLAN T2",
				"log update PLAN index.md DONE --task T2 --sha HEAD", "log update PLAN index.md REVIEW", "close PLAN",
			} {
				code := s.Run(strings.Fields(strings.Replace(command, "PLAN", planDir, 1))...).Code
				s.equal(command+" gave "+code, code == "UNAPPROVED_CHANGE" || code == "LAYOUT_OUT_OF_DATE", true)
			}
			for _, command := range []string{"structure", "structure --amend", "structure --force", "approve"} {
				result := s.asAgent([]string{"approve", "start"}, append(strings.Fields(command), planFile)...)
				s.equal(command, result.Code, "DECISION_REQUIRED")
				s.contains(result.Stdout, "T2 now runs")
			}
			s.contains(s.Run("check").Stdout, "unapproved-change")
			s.equal("files", s.records(), before)

			s.approveChange()
			s.offers("verify")
			s.contains(s.Must("packet", planDir, "T2").Text("prompt"), "`true`")
		})
	}
}

func TestTheQuestionIsBoundedAndBoundToItsText(t *testing.T) {
	s := start(t, chain(2))
	s.edit(planFile, "It is short.", strings.Repeat("Padding \x1b[2J"+strings.Repeat("x", 500)+"\n\n", 200))
	s.weakenSecondTest(planFile)
	question := s.asked()
	s.contains(question, "T2 now runs: `true`", "Not shown: ")
	s.equal("short and plain", len(question) < 8000 && !strings.Contains(question, "\x1b"), true)
	s.edit(planFile, "Plain text.", "Any text.")
	s.equal("the same question for another text", s.asked() == question, false)
}

func TestPuttingTheTextBackNeedsNoDecision(t *testing.T) {
	s := start(t, chain(2))
	approved, log := s.Read(secondTaskFile), s.Read(logFile)
	s.weakenSecondTest(planFile)
	s.asked()
	s.Write(planFile, planText(chain(2)))
	s.offers("implement")

	for _, edited := range []string{
		strings.Replace(approved, "Plain text.", "Any text.", 1),
		strings.Replace(approved, "---", "### Task 2: Note 2 [prereq]\nNothing.\n\n---", 1),
	} {
		s.Write(secondTaskFile, edited)
		s.refused("UNAPPROVED_CHANGE", "task file", "packet", planDir, "T1")
		s.equal("restoring", s.asAgent(nil, s.offers("structure").Texts("args")...).Code, "")
		s.equal("the task file", s.Read(secondTaskFile), approved)
		s.equal("the log", s.Read(logFile), log)
	}
}

func TestFormattingAndTicksAreNoChange(t *testing.T) {
	s := draft(t).begin([]task{{number: 1, more: "\n\n- [ ] Sign it."}})
	s.work(1)
	s.Must("verify", planDir, "T1")
	s.edit(planFile, "[ ]", "[x]")
	s.edit(planFile, "The note exists.", "The note\nexists.")
	s.edit(planFile, "\n", "\r\n")
	s.edit(specFile, "\n", "\r\n\r\n")
	s.equal("regenerating", s.asAgent(nil, s.offers("structure").Texts("args")...).Code, "")
	s.offers("audit")
}

func TestTheBindingHoldsInAClone(t *testing.T) {
	s := start(t, chain(2))
	s.commitRecords()
	s.weakenSecondTest(planFile)
	s.commitRecords()
	whole := s.clone()
	s.contains(whole.asked(), "T2 no longer runs")
	s.equal("removing the clone", os.RemoveAll(whole.Dir), nil)
	s.contains(s.clone("--depth=1").asked(), "neither git nor", "edits T2.", "T2 runs: `true`")
}

func TestAnEditedSpecWaitsForTheUser(t *testing.T) {
	const text = "# Notes\n\nUse snake_case.\n"
	for _, command := range [][]string{
		{"structure", planFile},
		{"approve", specFile},
		{"lifecycle", "transition", "docs/pocket/spec/2026-03-02-notes", "spec-approved",
			"--artifact", "spec:spec-doc:notes.md:" + store.Hash(text)},
	} {
		s := start(t, chain(2))
		s.Write(specFile, text)
		s.contains(s.asked(), "edits the spec", "+ Use snake_case.")
		s.refused("UNAPPROVED_CHANGE", "the spec", "packet", planDir, "T1")
		s.contains(s.asAgent([]string{"approve"}, command...).Stdout, "DECISION_REQUIRED", "snake_case")
		s.equal("approving", s.asAgent([]string{"amend"}, command...).Code, "")
		s.offers("implement")
	}
}

func TestAPlanUnderWayBindsItsPresentText(t *testing.T) {
	s := start(t, chain(2))
	log := s.log()
	log.Child("header").Delete("approved_text")
	s.Write(logFile, jsondoc.Pretty(log))
	s.equal("forgetting", os.RemoveAll(s.Path(".git/pocketto")), nil)
	s.commitRecords()
	s.weakenSecondTest(planFile)
	s.contains(s.asked(), "T2 now runs")
	s.Write(planFile, planText(chain(2)))

	s.Commit(specFile, "# Notes\n\nAs it was at the upgrade.\n")
	s.offers("implement")
	s.do(1)
	s.Write(specFile, "# Notes\n")
	s.contains(s.asked(), "- As it was at the upgrade.")
}

func TestFindingsSurviveARewording(t *testing.T) {
	s := start(t, chain(2))
	for round := range 3 {
		s.Commit(file(1), strings.Repeat("try\n", round+1))
		s.Must("verify", planDir, "T1")
		s.Must("review", "record", planDir, "T1", "--finding", "Critical: it loses data")
		s.edit(planFile, "Write the note.", "Write the note. Now.")
		s.approveChange()
		if round < 2 {
			s.contains(s.Must(s.offers("fix").Texts("args")...).Text("prompt"), "it loses data")
		}
	}
	s.offers("checkpoint")
}

func TestAFailedRunOutlastsARewordingUntilItIsRunAgain(t *testing.T) {
	s := start(t, chain(1))
	s.edit(planFile, "test -f src/1.txt", "test -d src/1.txt")
	s.approveChange()
	s.work(1)
	s.Run("verify", planDir, "T1")
	s.offers("fix")
	s.Write(planFile, planText(chain(1)))
	s.approveChange()
	s.refused("TESTS_FAILING", "T1", "review", "record", planDir, "T1", "--no-findings")
	s.Must(s.offers("verify").Texts("args")...)
	s.offers("audit")
}

func TestAFinishedTaskGainsARequirement(t *testing.T) {
	finished := func(t *testing.T, command string) *story {
		s := start(t, chain(2))
		s.do(1, 2)
		s.review(1)
		s.edit(planFile, "`test -f src/1.txt`", "`"+command+"`")
		s.approveChange()
		s.refused("VERDICT_STALE", "has changed since", "close", planDir)
		s.Run(s.offers("verify").Texts("args")...)
		return s
	}
	t.Run("that the code meets", func(t *testing.T) {
		s := finished(t, "grep -q T1 src/1.txt")
		s.refused("VERDICT_STALE", "its audit", "close", planDir)
		s.offers("audit")
		s.Pass(planDir, "T1")
		s.close("CLOSED")
	})
	t.Run("that needs a correction", func(t *testing.T) {
		s := finished(t, "grep -q signed src/1.txt")
		s.contains(s.Must(s.offers("fix").Texts("args")...).Text("prompt"), "grep -q signed")
		s.Commit(file(1), "signed\n")
		s.Must(s.offers("correction").Texts("args")...)
		s.Must(s.offers("verify").Texts("args")...)
		s.offers("audit")
		s.Pass(planDir, "T1")
		s.finish(1)
	})
}

func TestTheCloseoutListsAmendments(t *testing.T) {
	s := start(t, chain(3))
	s.do(1)
	s.Write(planFile, planText([]task{{number: 1}, {2, []int{1}, " Sign it."}}))
	s.contains(s.asked(), "drops T3 (Note 3)", "T3 no longer runs")
	s.approveChange()
	s.work(2)
	s.Must("verify", planDir, "T2")
	s.accept(2)
	s.finish(1)
	s.contains(s.Read(planDir+"/closeout.md"), "approved an amendment, which edits T2; drops T3 (Note 3).")
}
