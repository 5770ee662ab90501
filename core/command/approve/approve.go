// Package approve records the user's approval of a spec or a plan.
package approve

import (
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/markdown"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/structure"
	"pocketto/core/format/plan"
	"pocketto/core/format/template"
	"pocketto/core/model/locate"
)

// Approve records the user's approval of a file, and returns SpecApproved or PlanApproved.
func Approve(w *world.World, typed string) (diag.Result, error) {
	site, file, err := locate.FindFile(w, typed)
	if err != nil {
		return nil, err
	}
	spec, err := readSpec(w, file)
	if err != nil {
		return nil, err
	}
	if spec == nil {
		return approvePlan(site, file)
	}
	return approveSpec(site, file, spec)
}

// ApprovalRefusal is why the file itself cannot be approved, or nil. It writes nothing.
func ApprovalRefusal(w *world.World, typed string) error {
	site, file, err := locate.FindFile(w, typed)
	if err != nil {
		return err
	}
	spec, err := readSpec(w, file)
	if err != nil || spec != nil {
		return err
	}
	source, err := locate.ReadPlan(w, file)
	if err != nil {
		return err
	}
	return structure.Refusal(site, source, structure.Options{Strict: true})
}

// readSpec is nil for a plan, and refuses a spec that cannot be approved.
func readSpec(w *world.World, file string) (*specText, error) {
	if strings.Contains(file, "/"+store.Artifacts+"/plans/") {
		return nil, nil
	}
	source, err := locate.ReadText(w, file, "FILE_NOT_UTF8")
	if err != nil {
		return nil, err
	}
	doc, err := markdown.Parse(file, source.Text)
	if err != nil || plan.Resembles(doc) {
		return nil, err
	}
	if strings.TrimSpace(doc.Text) == "" {
		return nil, diag.Fail("SPEC_EMPTY", "there is nothing here to approve").In(file).Remedy("write the spec first")
	}
	if refusal := template.Unfilled(doc, 0, len(doc.Lines), "SPEC_EMPTY"); refusal != nil {
		return nil, refusal
	}
	approved, _ := doc.AsApproved(source.Raw)
	return &specText{Source: source, approved: approved}, nil
}
