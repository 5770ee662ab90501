package cli

import (
	"pocketto/core/api"
	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/rules/decision"
)

// noCommand is the envelope's command for a line that names none.
const noCommand = "cli"

// Envelope is the line that --json prints. It has either data or an error.
type Envelope struct {
	OK       bool     `json:"ok"`
	Command  string   `json:"command"`
	Version  string   `json:"cliVersion"`
	Contract int      `json:"contract"`
	Data     any      `json:"data"` // the command's result, and then Warned
	Error    *Failure `json:"error"`
}

// Warned is what the envelope adds to every result.
type Warned struct {
	Warnings []diag.Shown `json:"warnings"`
}

// Failure is why a command was refused.
type Failure struct {
	Code    string         `json:"code"`
	Message string         `json:"message"`
	Details FailureDetails `json:"details"`
}

// FailureDetails are the facts of the leading error, and all the findings.
type FailureDetails struct {
	diag.Details
	Decision decision.ID  `json:"decision,omitempty"` // these three come with DECISION_REQUIRED
	Question string       `json:"question,omitempty"`
	Grant    string       `json:"grant,omitempty"`
	Findings []diag.Shown `json:"findings"`
}

func (e Envelope) line() string {
	e.OK, e.Version, e.Contract = e.Error == nil, api.Version, Contract
	return jsondoc.Compact(jsondoc.From(e)) + "\n"
}

func resultEnvelope(response api.Response, warnings []diag.Shown) string {
	data := jsondoc.From(response.Result).Merge(jsondoc.From(Warned{warnings}))
	return Envelope{Command: response.Name, Data: data}.line()
}

func refusalEnvelope(command string, response api.Response, show diag.Shower) string {
	lead := response.Refusal.Lead()
	failure := &Failure{Code: lead.Code, Message: lead.Label(show) + lead.Message}
	if lead.Fix != "" {
		failure.Message += ". Fix: " + lead.Fix
	}
	details := &failure.Details
	details.Details = lead.Details
	details.Findings = response.Refusal.InFileOrder().Shown(show)
	if asked := response.Asked; asked != nil {
		details.Decision, details.Question, details.Grant = asked.ID, asked.Question, asked.Grant
	}
	return Envelope{Command: command, Error: failure}.line()
}
