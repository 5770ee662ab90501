package review

import (
	"slices"
	"strings"

	"pocketto/core/base/jsondoc"
	"pocketto/core/base/secret"
	"pocketto/core/base/store"
)

// Severities. All but Minor force a fix round.
const (
	Critical  = "Critical"
	Important = "Important"
	Minor     = "Minor"
)

// Finding is one thing that a reviewer found.
type Finding struct {
	Severity    string
	Description string
	Location    string
	Type        string // missing, extra or misunderstanding, when the work departs from its packet
	Task        string // in a phase pass, the task at fault
}

// ID names a finding across rounds.
func (f Finding) ID() string { return "F" + store.Hash(f.Description)[:6] }

// Summary is the finding on one line.
func (f Finding) Summary() string {
	text := f.Severity + ": " + f.Description
	if where := strings.TrimSpace(f.Task + " " + f.Location); where != "" {
		text += " (" + where + ")"
	}
	return text
}

// Blocking keeps the findings that force a fix round.
func Blocking(findings []Finding) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Severity == Minor })
}

// Minors keeps the others.
func Minors(findings []Finding) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Severity != Minor })
}

// oneOf is the choice that text names, in any letter case, or empty.
func oneOf(text string, choices ...string) string {
	for _, choice := range choices {
		if strings.EqualFold(strings.TrimSpace(text), choice) {
			return choice
		}
	}
	return ""
}

// findingsOf reads stored findings. One without a severity blocks if the review did,
// and one with an unknown severity always does. A file written by hand may quote a secret.
func findingsOf(list []any, failed bool) []Finding {
	var findings []Finding
	for _, item := range list {
		object, _ := item.(*jsondoc.Object)
		f := Finding{
			severityOf(object.Text("severity")), object.Text("description"),
			secret.Redact(object.Text("location")), object.Text("type"), object.Text("task_id"),
		}
		if f.Description == "" {
			f.Description = strings.Trim(jsondoc.Compact(item), `"`)
		}
		f.Description = secret.Redact(f.Description)
		if f.Severity == "" && (failed || object.Get("severity") != nil) {
			f.Severity = Important
		} else if f.Severity == "" {
			f.Severity = Minor
		}
		findings = append(findings, f)
	}
	return findings
}

func objects(findings []Finding) []*jsondoc.Object {
	list := make([]*jsondoc.Object, len(findings))
	for i, f := range findings {
		list[i] = jsondoc.New().SetText("type", f.Type).Set("severity", f.Severity, "description", f.Description).
			SetText("location", f.Location).SetText("task_id", f.Task)
	}
	return list
}
