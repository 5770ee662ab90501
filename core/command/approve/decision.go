package approve

import (
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/rules/decision"
)

// Decision is the question that Approve stands for. It leaves it to Approve to refuse a file that cannot be read.
func Decision(w *world.World, typed string) decision.Decision {
	file, _ := store.Argument(w, typed)
	source, _ := store.Read(w, file, "")
	return decision.Approve(typed, source)
}
