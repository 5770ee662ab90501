package audit

import (
	"pocketto/core/base/world"
	"pocketto/core/model/load"
	"pocketto/core/rules/decision"
	"pocketto/core/rules/gate"
)

// PassDecision is the question that the user's own pass stands for. It leaves it to Record to refuse what is not there.
func PassDecision(w *world.World, planDir, subject, reason string) decision.Decision {
	s, err := load.Open(w, planDir)
	if err != nil || s.GatherWork() != nil {
		return decision.PassByUser(subject, reason)
	}
	if phase := s.PhaseNamed(subject); phase != nil {
		return decision.PassByUser(subject, reason, gate.PassQuestions(s.Snapshot, phase)...)
	}
	task, err := s.FindTask(subject)
	if err != nil {
		return decision.PassByUser(subject, reason)
	}
	return decision.PassByUser(subject, reason, gate.OpenQuestions(s.Snapshot, s.Work(task))...)
}
