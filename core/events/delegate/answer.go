package delegate

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
)

// Relayed is the result of one of the Enterprise module's commands. Its type is
// declared there, so Core has only its data and its text.
type Relayed struct {
	diag.Outcome
	*jsondoc.Object
	text string
}

// Print gives the module's text.
func (r *Relayed) Print(text *diag.Text) { text.Indented("", r.text) }

// answer is a result or a refusal on its way from the module.
type answer struct {
	Data     diag.Result `json:"data"`
	Text     string      `json:"text"`
	Findings []finding   `json:"findings,omitempty"`
}

// finding keeps its absolute path, since Core shows it.
type finding struct {
	Code    string       `json:"code"`
	Rule    string       `json:"rule"`
	Warning bool         `json:"warning"`
	Message string       `json:"message"`
	Fix     string       `json:"fix"`
	Details diag.Details `json:"details"`
	File    string       `json:"file"`
	Line    int          `json:"line"`
	Column  int          `json:"column"`
	Source  string       `json:"source"`
}

// Answer is what the module prints for Command to read.
func Answer(result diag.Result, err error) string {
	if err != nil {
		return jsondoc.Compact(answer{Findings: sendable(diag.Explain(err))})
	}
	var text diag.Text
	result.Print(&text)
	return jsondoc.Compact(answer{result, text.String(), sendable(result.Ending().Warnings)})
}

func sendable(list diag.List) []finding {
	var findings []finding
	for _, f := range list {
		findings = append(findings, finding{
			Code: f.Code, Rule: f.Rule, Warning: f.Warning, Message: f.Message, Fix: f.Fix, Details: f.Details,
			File: f.File, Line: f.Line, Column: f.Column, Source: f.Source,
		})
	}
	return findings
}

func readAnswer(printed string) (result *Relayed, understood bool) {
	value, _ := jsondoc.Parse(printed)
	sent, understood := value.(*jsondoc.Object)
	result = &Relayed{Object: sent.Child("data"), text: sent.Text("text")}
	for _, f := range sent.Children("findings") {
		var details diag.Details
		f.Child("details").Into(&details)
		result.Warnings.Add(&diag.Finding{
			Code: f.Text("code"), Rule: f.Text("rule"), Warning: f.Bool("warning"),
			Message: f.Text("message"), Fix: f.Text("fix"), Details: details,
			Place: diag.Place{File: f.Text("file"), Line: f.Int("line"), Column: f.Int("column"), Source: f.Text("source")},
		})
	}
	return result, understood
}
