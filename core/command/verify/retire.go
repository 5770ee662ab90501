package verify

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/secret"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/change"
	"pocketto/core/format/execlog"
	"pocketto/core/format/review"
	"pocketto/core/model/load"
	"pocketto/core/rules/gate"
)

// Retired is the result of `verify --retire`.
type Retired struct {
	diag.Outcome
	PlanDir  string `json:"planDir"`
	PhaseKey string `json:"phaseKey"`
	Command  string `json:"retired"`

	verify string
}

// Print gives the text.
func (r *Retired) Print(text *diag.Text) {
	text.Indented("Retired: ", r.Command)
	text.Line("Run the others: %s", r.verify)
}

// Retire records the user's decision that a failing command is obsolete. It runs nothing.
func Retire(w *world.World, planDir, key, command, reason string) (*Retired, error) {
	return change.Plan(w, planDir, func(p *change.Locked) (*Retired, error) {
		phase, isRepeat, err := retirable(p.Plan, key, command)
		if err != nil {
			return nil, err
		}
		result := &Retired{PlanDir: p.Typed, PhaseKey: phase.Key(), Command: command}
		result.verify = p.Command(append(gate.PhaseVerifyCommand(p.Ledger, phase), "--reuse")...)
		if isRepeat {
			return result, nil
		}
		_, now, err := store.Clock(w)
		if err != nil {
			return nil, err
		}
		retirement := review.Retirement{
			Command: command, Reason: secret.Redact(reason), Tasks: execlog.IDs(finishedTasks(p.Plan)), Timestamp: now,
		}
		evidence := p.PhaseEvidence(phase).WithRetirement(phase.Key(), retirement)
		return result, p.Folder.Write(review.EvidenceFile(phase.Key()), jsondoc.Pretty(evidence))
	})
}

// RetireRefusal is why Retire would refuse, so that the user is not asked in vain.
func RetireRefusal(w *world.World, planDir, key, command string) error {
	s, err := load.Open(w, planDir)
	if err == nil {
		_, _, err = retirable(s, key, command)
	}
	return err
}

func retirable(s *load.Plan, key, command string) (phase *execlog.Phase, isRepeat bool, err error) {
	phase, err = findPhase(s, key)
	if err == nil {
		err = s.GatherFiles()
	}
	if err != nil {
		return nil, false, err
	}
	stillRuns := func(task *execlog.Task) bool { return !s.Retired(task, command) }
	if s.Retired(nil, command) && !slices.ContainsFunc(finishedTasks(s), stillRuns) {
		return phase, true, nil
	}
	if refusal := gate.Retire(s.Snapshot, phase, command); refusal != nil {
		return nil, false, refusal
	}
	return phase, false, nil
}
