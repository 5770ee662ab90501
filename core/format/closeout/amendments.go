package closeout

import "pocketto/core/format/execlog"

// amendments lists the changes to the plan and the spec that the user approved while a phase was open.
func (a Account) amendments(phase *execlog.Phase) (lines []string) {
	for _, change := range a.Log.TextChanges() {
		if min(change.Phase, len(a.Log.Phases)) == phase.Order() {
			lines = append(lines, "On "+change.Date+" the user approved an amendment, which "+change.Summary()+".")
		}
	}
	return lines
}
