package changes

import (
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"pocketto/core/base/jsondoc"
)

func (s *story) amend(tasks []task, flags ...string) *jsondoc.Object {
	s.t.Helper()
	s.Write(planFile, planText(tasks))
	return s.Must(append([]string{"structure", planFile, "--amend"}, flags...)...).Child("amendment")
}

// records is every file of the plan's folder.
func (s *story) records() map[string]string {
	files := map[string]string{}
	s.equal("walking the plan", fs.WalkDir(os.DirFS(s.Dir), planDir, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = s.Read(name)
		}
		return err
	}), nil)
	return files
}

func TestDryRunShowsTheAmendmentAndWritesNothing(t *testing.T) {
	s := start(t, chain(4))
	s.do(1)
	edited := append(chain(3), task{number: 5})
	edited[1].more, edited[2].depends = " Sign it.", []int{5}
	s.Write(planFile, planText(edited))
	before := s.records()
	shown := s.amend(edited, "--dry-run")
	s.equal("files", s.records(), before)
	s.equal("added, dropped, rewired", [][]string{shown.Texts("added"), shown.Texts("dropped"), shown.Texts("dependencies_changed")}, "[[T5] [T4] [T3]]")
	s.equal("T2 is edited", slices.Contains(shown.Texts("edited"), "T2"), true)

	s.refused("ACTIVE_PLAN_PROGRESS_EXISTS", "--amend", "structure", planFile)
	step := s.offers("structure")
	s.equal("the real run", jsondoc.Compact(s.Must(step.Texts("args")...).Child("amendment")), jsondoc.Compact(shown))
	after := s.records()
	s.amend(edited)
	s.equal("files after a repeat", s.records(), after)
}

func TestFinishedWorkIsRefusedByName(t *testing.T) {
	s := start(t, chain(3))
	s.do(1, 2)
	for _, text := range []string{
		planText([]task{{number: 1}, {number: 3}}),
		planText([]task{{number: 1}, {number: 2}, {number: 3}}),
	} {
		s.Write(planFile, text)
		before := s.records()
		s.refused("AMEND_ALTERS_FINISHED_WORK", "T2", "structure", planFile, "--amend")
		s.equal("files", s.records(), before)
	}
}

func TestAClosedPhaseCannotBeReworded(t *testing.T) {
	s := start(t, chain(7))
	s.do(1, 2, 3)
	s.review(1)
	s.close("PHASE_ADVANCED")
	signed := chain(7)
	signed[1].more = " Sign it."
	for _, text := range []string{planText(signed), strings.Replace(planText(chain(8)), "Note 2", "Memo 2", 1)} {
		s.Write(planFile, text)
		before := s.records()
		s.refused("AMEND_ALTERS_FINISHED_WORK", "T2", "structure", planFile, "--amend")
		s.equal("files", s.records(), before)
	}
}

func TestStartedPhasesKeepNumberAndFile(t *testing.T) {
	s := start(t, chain(9))
	s.do(1, 2, 3)
	s.review(1)
	s.close("PHASE_ADVANCED")
	s.do(4)
	closed := s.Read(planDir + "/execution-plan/phase-1.md")
	s.amend(append(chain(9), task{number: 10}))
	s.equal("phases", s.shape(), "phase-1.md:T1,T2,T3 phase-2.md:T4,T5,T6 phase-3.md:T10,T7,T8,T9")
	s.equal("the closed phase's file", s.Read(planDir+"/execution-plan/phase-1.md"), closed)
	s.amend(chain(5))
	s.equal("phases, though five tasks would fit in one", s.shape(), "phase-1.md:T1,T2,T3 phase-2.md:T4,T5")
	s.do(5)
	s.finish(2)
}

func TestWaitingTaskBringsWhatItNowNeeds(t *testing.T) {
	s := start(t, chain(7))
	s.do(1)
	edited := append(chain(7), task{number: 8}, task{number: 9, depends: []int{8}})
	edited[2].depends, edited[6].depends = []int{2, 7, 9}, nil
	s.equal("moved", s.amend(edited).Texts("moved"), "[T7]")
	s.equal("phases", s.shape(), "phase-1.md:T1,T7,T8,T2,T9,T3 phase-2.md:T4,T5,T6")
	s.do(2)
	s.refused("DEPENDENCY_NOT_DONE", "T9", "log", "update", planDir, "phase-1.md", "DONE", "--task", "T3", "--sha", s.work(3))
}

func TestReviewsOfAChangedPacketNoLongerCount(t *testing.T) {
	for name, edited := range map[string][]task{
		"text":         {{number: 1}, {number: 2, more: " Sign it."}},
		"text and ids": {{number: 1}, {number: 2, more: " Sign it."}, {number: 3, depends: []int{2}}},
		"dependencies": chain(2),
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t, []task{{number: 1}, {number: 2}})
			s.do(1)
			s.work(2)
			s.Must("verify", planDir, "T2")
			s.Pass(planDir, "T2")
			s.amend([]task{{number: 1}, {number: 2}, {number: 4, depends: []int{2}}})
			s.offers("done")
			s.amend(edited)
			s.offers("verify")
			s.refused("VERDICT_STALE", "T2", "log", "update", planDir, "index.md", "DONE", "--task", "T2", "--sha", "HEAD")
		})
	}
}

func TestTaskAddedAtTheEnd(t *testing.T) {
	t.Run("after the pass", func(t *testing.T) {
		s := start(t, chain(2))
		s.do(1, 2)
		s.pass("phase-1")
		s.amend(chain(3))
		s.do(3)
		s.refused("PHASE_PASS_MISSING", "", "log", "update", planDir, "index.md", "REVIEW")
	})
	t.Run("in review", func(t *testing.T) {
		s := start(t, chain(2))
		s.do(1, 2)
		s.review(1)
		s.amend(chain(3))
		s.equal("phases", s.shape(), "index.md:T1,T2 phase-2.md:T3")
		s.close("PHASE_ADVANCED")
		s.do(3)
		s.finish(2)
		s.Write(planFile, planText(chain(4)))
		s.refused("PLAN_CLOSED", "new plan", "structure", planFile, "--amend")
	})
}

func TestEmptiedPhase(t *testing.T) {
	t.Run("keeps its corrections", func(t *testing.T) {
		s := start(t, chain(7))
		s.do(1, 2, 3)
		s.review(1)
		s.close("PHASE_ADVANCED")
		s.Commit(file(1), "fixed\n")
		s.update(4, "--correction", "HEAD")
		s.Write(planFile, planText(chain(3)))
		s.refused("AMEND_EMPTIES_PHASE", "corrections", "structure", planFile, "--amend")
		s.amend(append(chain(3), task{number: 8}))
		s.equal("corrections", len(s.phases()[1].Children("corrections")), 1)
	})
	t.Run("renumbers no started phase", func(t *testing.T) {
		s := start(t, chain(9))
		s.do(1)
		s.update(7, "BLOCKED", "--task", "T7", "--reason", "no key")
		edited := append(chain(3), task{number: 7})
		s.Write(planFile, planText(edited))
		s.refused("AMEND_EMPTIES_PHASE", "WAITING", "structure", planFile, "--amend")
		s.update(7, "WAITING", "--task", "T7")
		s.amend(edited)
		s.equal("phases", s.shape(), "phase-1.md:T1,T2,T3 phase-2.md:T7")
	})
}

func TestAmendingAStack(t *testing.T) {
	handedOff := func(t *testing.T) *story {
		s := draft(t).begin(chain(7), "--phase-branches", "stacked")
		s.do(1, 2, 3)
		s.review(1)
		s.close("PHASE_ADVANCED")
		return s
	}
	t.Run("the phase keeps its branch", func(t *testing.T) {
		s := handedOff(t)
		s.amend(append(chain(3), task{number: 8}))
		s.equal("branch", s.phases()[1].Text("branch"), s.Git("branch", "--show-current"))
		s.do(8)
		s.review(2)
		s.amend(append(chain(3), task{number: 8}, task{number: 9}))
		s.close("PHASE_ADVANCED")
		s.equal("branch", s.phases()[2].Text("branch"), s.Git("branch", "--show-current"))
		s.do(9)
		s.finish(3)
	})
	t.Run("all that is left is dropped", func(t *testing.T) {
		s := handedOff(t)
		s.amend(chain(3))
		s.Must(s.offers("close").Texts("args")...)
		s.equal("status", s.log().Child("header").Text("status"), "DONE")
	})
}
