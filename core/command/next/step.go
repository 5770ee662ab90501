package next

import (
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/rules/decision"
)

// Step is one thing that can be done now.
type Step struct {
	Kind      string
	Subject   string // a task's id or a phase's key; may be empty
	Summary   string
	Args      []string          // the command, without the program; nil when a person must act first
	Role      string            // for a packet: the subagent to give it to
	Then      []string          // the command that takes a reviewer's answer
	Otherwise []Alternative     // for when the step turns out not to be the right one
	Decision  decision.Decision // set when it is the user's
	Findings  diag.List         // what stands in the way, when there is no command
}

// Alternative is another command, and when to use it.
type Alternative struct {
	Kind string // for a program: blocked, no-change, retest, packet or accept
	When string
	Args []string
}

// Users reports a step that an agent cannot take by itself.
func (s Step) Users() bool { return s.Decision.ID != "" || s.Args == nil }

// rank puts the user's steps last. The records' commit comes first, and then the rest
// of a half-opened group, so that all of it starts from one commit.
func (s Step) rank() int {
	switch {
	case s.Users():
		return 2
	case s.Kind == "commit":
		return -1
	case s.Kind == "open":
		return 0
	}
	return 1
}

// attention is a step for whatever a gate would refuse.
func attention(subject string, findings diag.List) Step {
	return Step{Kind: "attention", Subject: subject, Summary: findings.Lead().Message, Findings: findings}
}

func (s Step) json(shell diag.Shell, show diag.Shower) *jsondoc.Object {
	command := func(args []string) *jsondoc.Object {
		return jsondoc.New("command", shell.Command(args...), "args", args)
	}
	step := jsondoc.New("kind", s.Kind, "subject", jsondoc.OrNull(s.Subject), "summary", s.Summary, "command", nil, "args", nil).SetText("role", s.Role)
	if s.Args != nil {
		step.Merge(command(s.Args))
	}
	if s.Then != nil {
		step.Set("then", command(s.Then))
	}
	for _, alternative := range s.Otherwise {
		step.Append("otherwise", jsondoc.New("kind", alternative.Kind, "when", alternative.When).Merge(command(alternative.Args)))
	}
	if s.Decision.ID != "" {
		step.Set("decision", jsondoc.New("id", s.Decision.ID, "question", s.Decision.Question))
	}
	if s.Findings != nil {
		step.Set("findings", s.Findings.Shown(show))
	}
	return step
}

// Describe prints the step; in brief, shortened and without its alternatives.
func (s Step) Describe(text *diag.Text, shell diag.Shell, show diag.Shower, brief bool) {
	if brief {
		s.Summary = diag.Shorten(s.Summary, 200)
	}
	if s.Decision.ID != "" {
		text.Line("- Ask the user: %s", s.Summary)
	} else {
		text.Line("- %s", s.Summary)
	}
	if s.Args != nil {
		text.Line("    %s", shell.Command(s.Args...))
	}
	if s.Then != nil {
		text.Line("    then, with its answer as input: %s", shell.Command(s.Then...))
	}
	for _, finding := range s.Findings {
		if finding != s.Findings.Lead() {
			text.Line("    %s%s", finding.Label(show), finding.Message)
		} else if finding.File != "" {
			text.Line("    in %s", strings.TrimSuffix(finding.Label(show), ": "))
		}
		text.Indented("    fix: ", finding.Fix)
	}
	for _, alternative := range s.Otherwise {
		if !brief {
			text.Line("    if %s: %s", alternative.When, shell.Command(alternative.Args...))
		}
	}
}
