// Package review is the formats under a plan's reviews/: verdicts, phase
// passes, phase notes and test evidence.
package review

import (
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
)

// Dir is the folder of reviews in a plan's folder.
const Dir = "reviews"

// A verdict's "overall".
const (
	Passed  = "REVIEW_PASS"
	Failed  = "REVIEW_FAIL"
	Blocked = "REVIEW_BLOCKED"
)

// VerdictFile is the path of a task's verdict, from the plan's folder.
func VerdictFile(id string) string { return Dir + "/" + id + "-review.json" }

// Record is a review file. Agents write these by hand, so one that cannot be
// read is kept with its problem, and stops only the step that needs it.
type Record struct {
	*jsondoc.Object // nil when the file is missing or unreadable
	Path            string
	Problem         *diag.Finding
	document        *store.Document
}

// Missing reports that there is no such file.
func (r Record) Missing() bool { return r.Object == nil && r.Problem == nil }

// Where is the place of a top-level key.
func (r Record) Where(key string) diag.Place { return r.where(r.Object, key) }

func (r Record) where(object *jsondoc.Object, key string) diag.Place {
	if r.document == nil {
		return diag.Place{File: r.Path}
	}
	return r.document.Where(object, key)
}

// Commit is the newest commit that the review covers, as written.
func (r Record) Commit() string { return strings.TrimSpace(r.Text("reviewed_sha")) }

// ByUser is the user's reason, if the user and not an auditor gave the pass.
func (r Record) ByUser() string { return r.Text("by_user") }

func word(object *jsondoc.Object, key string) string {
	return strings.ToUpper(strings.TrimSpace(object.Text(key)))
}

// Verdict is the audit of one task.
type Verdict struct{ Record }

// Overall is the verdict proper.
func (v *Verdict) Overall() string { return word(v.Object, "overall") }

// Passes reports a coherent pass.
func (v *Verdict) Passes() bool { return v.Problem == nil && v.Overall() == Passed }

// Fails reports a coherent verdict that is not a pass.
func (v *Verdict) Fails() bool { return v.Object != nil && v.Problem == nil && v.Overall() != Passed }

// Stub reports a pass given because the task changed no file.
func (v *Verdict) Stub() bool { return word(v.Object, "skip_reason") == "NO_FILE_CHANGES" }

// Escalated reports a verdict that waits for a person.
func (v *Verdict) Escalated() bool {
	return v.Overall() == Blocked && word(v.Object, "blocked_category") == "AUDIT-FAILED" ||
		strings.HasPrefix(word(v.Object, "fix_instructions"), "ESCALATE:")
}

func (v *Verdict) incoherence(id string) *diag.Finding {
	invalid := func(object *jsondoc.Object, key, format string, args ...any) *diag.Finding {
		return diag.Fail("VERDICT_INVALID", format, args...).At(v.where(object, key)).
			Remedy("audit %s again and write the verdict anew", id)
	}
	switch category := word(v.Object, "blocked_category"); {
	case word(v.Object, "task_id") != id:
		return invalid(v.Object, "task_id", `"task_id" must be %s, as in the file's name`, id)
	case v.Overall() != Passed && v.Overall() != Failed && v.Overall() != Blocked:
		return invalid(v.Object, "overall", `"overall" must be %s, %s or %s`, Passed, Failed, Blocked)
	case v.Overall() == Blocked && !v.Escalated() && category != "AUDITOR-UNAVAILABLE":
		return invalid(v.Object, "blocked_category",
			`a blocked verdict needs a "blocked_category": audit-failed or auditor-unavailable`)
	case v.Overall() != Passed:
		return nil
	case !git.IsID(v.Commit()):
		return invalid(v.Object, "reviewed_sha", `a pass needs "reviewed_sha", the id of the commit that was reviewed`)
	case v.Escalated():
		return invalid(v.Object, "fix_instructions", "this pass escalates")
	}
	for _, key := range []string{"stage_1", "stage_2"} {
		stage := v.Child(key)
		status := word(stage, "status")
		switch {
		case v.Get(key) == nil:
		case status != "PASS" && (status != "SKIPPED" || !v.Stub()):
			return invalid(v.Object, key, `this is a pass, but the "status" of %s is not PASS`, key)
		case strings.Contains(word(stage, "assessment"), "REQUEST") && !strings.HasPrefix(word(stage, "assessment"), "APPROVED"):
			return invalid(stage, "assessment", "this pass requests changes")
		case stage.Get("issues") != nil && (!stage.IsList("issues") || len(stage.List("issues")) != len(stage.Children("issues"))):
			return invalid(stage, "issues", `"issues" must be an array of objects`)
		}
		for _, issue := range stage.Children("issues") {
			if (key == "stage_2" || issue.Has("severity")) && word(issue, "severity") != "MINOR" {
				return invalid(issue, "severity", "this is a pass, but it has an issue that is not Minor")
			}
		}
	}
	return nil
}

// Findings lists the issues of both stages.
func (v *Verdict) Findings() []Finding {
	findings := findingsOf(v.Child("stage_1").List("issues"), v.Overall() != Passed)
	return append(findings, findingsOf(v.Child("stage_2").List("issues"), v.Overall() != Passed)...)
}
