package changes

import (
	"testing"

	"pocketto/core/base/jsondoc"
)

// abandon requires that only the header changes, and that --undo restores it.
func (s *story) abandon() {
	s.t.Helper()
	files, log := s.records(), s.log()
	s.Must("abandon", planDir, "--reason", "not needed")
	abandoned := s.records()
	header := s.log().Child("header")
	s.equal("status and reason", header.Text("status")+": "+header.Text("abandoned_reason"), "ABANDONED: not needed")
	s.equal("the active plan", s.Must("next").Text("state"), "none")
	s.equal("its state", s.Must("next", planDir).Text("state"), "abandoned")
	s.Must("abandon", planDir, "--reason", "again")
	s.equal("files after a repeat", s.records(), abandoned)
	for name, content := range files {
		if name != logFile {
			s.equal(name, abandoned[name], content)
		}
	}
	s.Must("abandon", planDir, "--undo")
	s.equal("the log after --undo", jsondoc.Compact(s.log()), jsondoc.Compact(log))
}

func TestAbandonOnEveryPipeline(t *testing.T) {
	s := start(t, chain(2))
	s.do(1)
	for _, pipeline := range []any{5, 6, 4, "3", nil} {
		log := s.log()
		if log.Child("header").Set("pipeline", pipeline, "unknown", "kept"); pipeline == nil {
			log.Child("header").Delete("pipeline")
		}
		s.Write(logFile, jsondoc.Pretty(log))
		s.abandon()
	}
}

func TestAbandonedPlanTakesNoWork(t *testing.T) {
	s := start(t, chain(1))
	s.work(1)
	s.refused("USAGE", "--reason", "abandon", planDir, "--reason", " ")
	s.Must("abandon", planDir, "--reason", "not needed")
	for _, args := range [][]string{
		relink, {"structure", planFile, "--amend"}, {"packet", planDir, "T1"}, {"verify", planDir, "T1"}, {"close", planDir}, {"log", "close", planDir},
		{"review", "record", planDir, "T1", "--no-findings"}, {"log", "update", planDir, "index.md", "BLOCKED"}, {"worktree", "open", planDir, "T1"},
	} {
		s.refused("PLAN_ABANDONED", "--undo", args...)
	}
	s.Must("abandon", planDir, "--undo")
	s.accept(1)
	s.finish(1)
	s.refused("PLAN_CLOSED", "", "abandon", planDir, "--reason", "too late")
}
