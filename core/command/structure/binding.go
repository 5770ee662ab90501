// `structure` is how an edit to a started plan is taken in: the run that applies it also binds the
// new text, in the same write of the log. The binding, and not the generated files, says what has
// changed, since those can be edited to match, or be left half written by a crash.

package structure

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/format/plan"
	"pocketto/core/format/review"
	"pocketto/core/format/wording"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
	"pocketto/core/rules/decision"
)

// Decision is the question that applying a plan's file stands for, if any. It leaves refusals to Run.
func Decision(w *world.World, typed string) decision.Decision {
	site, file, err := locate.FindFile(w, typed)
	if err != nil {
		return decision.None
	}
	log, _ := read.Log(w, site.Dir)
	if log == nil {
		return decision.None
	}
	s, err := load.WithLog(site, log)
	source, _ := locate.ReadPlan(w, file)
	if err != nil || source == nil {
		return decision.None
	}
	return DecisionOf(s, source)
}

// DecisionOf is Decision for a plan that is loaded.
func DecisionOf(s *load.Plan, source *store.Source) decision.Decision {
	if !s.Running() {
		return decision.None
	}
	p, _ := plan.Parse(source)
	if p == nil {
		return decision.None
	}
	found, _ := s.FindSpec(p.Spec, p.SpecPlace)
	spec, _ := s.Text(found.File)
	change := textChange(s, p, spec)
	if !change.Any() {
		return decision.None
	}
	planText, specText := decision.Rewording{After: source}, decision.Rewording{After: spec}
	if change.Plan {
		planText.Before = s.Earlier(source.Path, func(old *store.Source) bool { return !s.PlanEdited(old) })
	}
	if change.Spec {
		specText.Before = s.Earlier(s.Spec.File, func(old *store.Source) bool { return !s.SpecEdited(old) })
	}
	return decision.Amend(s.Arg(), change, planText, specText)
}

// textChange is how a plan and its spec depart from the approved ones.
func textChange(s *load.Plan, p *plan.Plan, spec *store.Source) execlog.TextChange {
	change := execlog.TextChange{Plan: s.PlanEdited(p.Source), Spec: s.SpecEdited(spec)}
	if !change.Plan {
		return change
	}
	approved, planned := approvedPackets(s), map[string]bool{}
	for _, task := range p.Tasks {
		planned[task.ID] = true
		if s.Log.Task(task.ID) == nil {
			change.Added = append(change.Added, task.ID)
		} else if approved[task.ID] != wording.OfPacket(task) {
			change.Edited = append(change.Edited, task.ID)
		}
	}
	for _, task := range s.Log.Tasks {
		if !planned[task.ID] {
			change.Dropped = append(change.Dropped, task.ID+" ("+task.Name()+")")
		}
	}
	// With no binding yet, the plan's present text is taken as it is, but for its tasks.
	change.Plan = s.Log.Bound() || len(change.Added)+len(change.Edited)+len(change.Dropped) > 0
	return change
}

// approvedPackets takes the task files' word for it until the log is bound.
func approvedPackets(s *load.Plan) map[string]string {
	approved := s.Log.Binding().Packets
	if s.Log.Bound() || s.GatherFiles() != nil {
		return approved
	}
	for _, task := range s.Log.Tasks {
		if packet, _ := s.Packet(task); packet != nil {
			approved[task.ID] = wording.OfPacket(packet)
		}
	}
	return approved
}

// judgeRewording protects closed work. The reviews of an open task stay, so that its findings and
// spent rounds do; the packet's new revision is what keeps a pass from counting.
func (r *structuring) judgeRewording() error {
	if r.Log == nil || r.Reset {
		return nil
	}
	r.change = textChange(r.Plan, r.Layout.Plan, r.spec)
	var closed, reopened []string
	for _, id := range r.change.Edited {
		switch task := r.Log.Task(id); {
		case !task.IsDone():
		case task.Phase.Status() == execlog.Done:
			closed = append(closed, id)
		default:
			reopened = append(reopened, id)
			r.outdated = append(r.outdated, task.Phase)
		}
	}
	if closed != nil {
		return altersFinished("the packet of %s is changed, and its phase is closed", diag.Some(closed)).
			At(r.Layout.Plan.Task(closed[0]).Place).
			Remedy("undo that edit, and add a task for the new work")
	}
	if reopened != nil {
		const message = "the packet of %s changed after it was DONE, so it is tested and audited again"
		r.Warnings.Add(diag.Warn("finished-task-reworded", message, diag.Some(reopened)).
			At(r.Layout.Plan.Task(reopened[0]).Place).
			Remedy("%s", r.Command("next", r.Arg())))
	}
	return r.retirePasses()
}

// retirePasses drops the phase passes that say nothing of what came after them. One with findings stays.
func (r *structuring) retirePasses() error {
	for _, phase := range r.outdated {
		pass, err := read.Pass(r.W, r.Dir, phase.Key())
		if err != nil {
			return err
		}
		if pass.Passes() && !phase.Reviewed() {
			r.retired = append(r.retired, review.PassFile(phase.Key()))
		}
	}
	return nil
}

// bind records the change, and binds the text that this run leaves.
func (r *structuring) bind(today string) error {
	if !r.Running() {
		return nil
	}
	if r.change.Any() {
		r.change.Date, r.change.Phase = today, len(r.Log.Phases)
		if open := r.Log.Open(); open != nil {
			r.change.Phase = open.Order()
		}
		r.Log.AddTextChange(r.change)
	}
	// A run with nothing to do leaves the log as it is, bound or not.
	filesChanged := len(r.changes.Writes) > 0 || r.restored != nil
	if r.change.Any() || r.rearrange || filesChanged {
		return r.Bind(r.Layout.Plan, r.spec)
	}
	return nil
}
