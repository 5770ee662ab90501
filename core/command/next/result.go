package next

import (
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/rules/decision"
	"pocketto/core/rules/step"
)

// Result is what can be done with a plan now.
type Result struct {
	diag.Outcome
	PlanDir string     `json:"planDir" empty:"null"`
	State   step.State `json:"state"`
	Phase   *int       `json:"phase"` // the order of the open phase
	Ready   []string   `json:"ready"` // the tasks that can start, critical path first
	Group   []string   `json:"group"` // those that run side by side, in worktrees
	Steps   []Step     `json:"steps"`
	Hint    string     `json:"hint,omitempty"` // with no plan: how to get to one

	feature  string
	phaseKey string
}

// Step is a step with its commands spelled for the caller.
type Step struct {
	Kind      step.Kind          `json:"kind"`
	Subject   string             `json:"subject" empty:"null"`
	Summary   string             `json:"summary"`
	Command   string             `json:"command" empty:"null"`
	Args      []string           `json:"args" empty:"null"`
	Role      step.Role          `json:"role,omitempty"`
	Then      *Command           `json:"then,omitempty"`
	Otherwise []Alternative      `json:"otherwise,omitempty"`
	Decision  *decision.Decision `json:"decision,omitempty"`
	Findings  []diag.Shown       `json:"findings,omitempty"`

	findings diag.List
	show     diag.Shower
}

// Command is a command line to paste, and the same as arguments.
type Command struct {
	Line string   `json:"command"`
	Args []string `json:"args"`
}

// Alternative is another command, and when to use it.
type Alternative struct {
	Kind step.AlternativeKind `json:"kind"`
	When string               `json:"when"`
	Command
}

func spell(s step.Step, shell diag.Shell, show diag.Shower) Step {
	command := func(args []string) *Command { return &Command{Line: shell.Command(args...), Args: args} }
	spelled := Step{
		Kind: s.Kind, Subject: s.Subject, Summary: s.Summary, Args: s.Args, Role: s.Role,
		Findings: s.Findings.Shown(show), findings: s.Findings, show: show,
	}
	if s.Args != nil {
		spelled.Command = shell.Command(s.Args...)
	}
	if s.Then != nil {
		spelled.Then = command(s.Then)
	}
	for _, other := range s.Otherwise {
		spelled.Otherwise = append(spelled.Otherwise, Alternative{other.Kind, other.When, *command(other.Args)})
	}
	if s.Decision.ID != "" {
		spelled.Decision = &s.Decision
	}
	return spelled
}

// Print gives a headline, and then each step with its commands.
func (r *Result) Print(text *diag.Text) {
	switch {
	case r.State == step.NoPlan:
		text.Line("No plan is active.")
	case r.phaseKey == "":
		text.Line("%s: %s", r.feature, string(r.State))
	default:
		text.Line("%s: %s, %s", r.feature, r.phaseKey, string(r.State))
	}
	if r.Hint != "" {
		text.Line("%s", r.Hint)
	}
	for _, s := range r.Steps {
		s.print(text)
	}
}

// PrintBrief gives the step shortened, and without its alternatives.
func (s Step) PrintBrief(text *diag.Text) {
	const longestSummary = 200
	s.Summary, s.Otherwise = diag.Shorten(s.Summary, longestSummary), nil
	s.print(text)
}

func (s Step) print(text *diag.Text) {
	if s.Decision != nil {
		question, details, _ := strings.Cut(s.Summary, "\n")
		text.Line("- Ask the user: %s", question)
		text.Indented("    | ", details)
	} else {
		text.Line("- %s", s.Summary)
	}
	if s.Command != "" {
		text.Line("    %s", s.Command)
	}
	if s.Then != nil {
		text.Line("    then, with its answer as input: %s", s.Then.Line)
	}
	for _, finding := range s.findings {
		// The summary is the leading finding's message.
		if finding != s.findings.Lead() {
			text.Line("    %s%s", finding.Label(s.show), finding.Message)
		} else if finding.File != "" {
			text.Line("    in %s", strings.TrimSuffix(finding.Label(s.show), ": "))
		}
		text.Indented("    fix: ", finding.Fix)
	}
	for _, other := range s.Otherwise {
		text.Line("    if %s: %s", other.When, other.Line)
	}
}
