package approve

import (
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/structure"
	"pocketto/core/rules/decision"
)

// Decision is the question that Approve stands for. It leaves it to Approve to refuse a file that cannot be read.
func Decision(w *world.World, typed string) decision.Decision {
	file, _ := store.Argument(w, typed)
	source, _ := store.Read(w, file, "")
	if amend := structure.Decision(w, typed); amend != decision.None && isPlan(w, file) {
		return amend
	}
	return specDecision(w, []string{file}, decision.Approve(typed, source))
}

func isPlan(w *world.World, file string) bool {
	spec, err := readSpec(w, file)
	return spec == nil && err == nil
}
