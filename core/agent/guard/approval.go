package guard

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/plan"
	"pocketto/core/model/locate"
)

// setsApproved reports a tool's input, as JSON, that puts "approved" after a status
// label, in place of "draft", or as the whole of a replacement.
func setsApproved(input string) bool {
	parts := strings.Split(strings.ToLower(input), "approved")
	return slices.ContainsFunc(parts[:len(parts)-1], func(before string) bool {
		before = strings.TrimRightFunc(before, func(r rune) bool { return !unicode.IsLetter(r) })
		leads := []string{"status", "draft", `"newtext`, `"new_string`}
		return slices.ContainsFunc(leads, func(word string) bool { return strings.HasSuffix(before, word) })
	})
}

// approval refuses an agent that marks a plan approved by editing it.
func (j *judge) approval(file string) {
	if path.Base(file) != "execution-plan.md" || !j.isPlan(world.Parent(file)) || !setsApproved(jsondoc.Compact(j.input)) {
		return
	}
	if source, _ := store.Read(j.w, file, ""); source == nil || !plan.Approved(source) {
		j.deny("Only the user approves a plan. Leave its status as draft, and ask them with: " +
			locate.Shell(j.w).Command("approve", j.w.Show(file)))
	}
}
