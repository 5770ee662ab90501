package body

import (
	"fmt"
	"strconv"
	"strings"
)

// FileLimit is the most files that a pull request should change.
const FileLimit = 20

// LinkKeyword closes the issue on merging only for the plan's last pull request.
func LinkKeyword(final bool) string {
	if final {
		return "closes"
	}
	return "refs"
}

func link(issue int, final bool) string {
	if issue == 0 {
		return ""
	}
	return LinkKeyword(final) + " #" + strconv.Itoa(issue)
}

// Pull describes a change.
type Pull struct {
	What, Why, HowToTest string
	Issue, Files         int
	Final                bool
}

func (p Pull) String() string {
	const share, rest = Limit/3 - 100, "the plan's closeout"
	warning := ""
	if p.Files > FileLimit {
		warning = fmt.Sprintf("> This changes %d files, over the limit of %d. Consider splitting it.", p.Files, FileLimit)
	}
	return sections("## What\n"+prose(p.What, share, rest), "## Why\n"+prose(p.Why, share, rest),
		"## How to Test\n"+prose(p.HowToTest, share, rest), link(p.Issue, p.Final), warning)
}

const (
	stackStart = "<!-- pocket-stack-context:start -->"
	stackEnd   = "<!-- pocket-stack-context:end -->"
)

// Stack is a phase's place among its plan's pull requests.
type Stack struct {
	PlanID, PhaseKey, Base string
	Phase, Phases          int
	Parent                 int // its pull request; 0 for none
}

func (s Stack) block() string {
	parent := "none; this is the root of the stack"
	if s.Parent > 0 {
		parent = "#" + strconv.Itoa(s.Parent)
	} else if s.Phase > 1 {
		parent = "none"
	}
	return fmt.Sprintf("%s\n## Stack context\n\n"+
		"- **Phase:** Phase %d of %d\n- **Plan:** %s\n- **Phase key:** %s\n"+
		"- **Base branch:** %s\n- **Parent PR:** %s\n\n"+
		"This pull request is for one phase. Merge the stack from its root up.\n%s",
		stackStart, s.Phase, s.Phases, code(s.PlanID), code(s.PhaseKey), code(s.Base), parent, stackEnd)
}

// Opening is the body of a new pull request. The last phase's closes the issue.
func (s Stack) Opening(snapshot, snapshotPath string, issue int) string {
	var lines []string
	for line := range strings.Lines(snapshot) {
		if !strings.HasPrefix(line, "<!-- pocket-closeout:") {
			lines = append(lines, line)
		}
	}
	tail := sections(s.block(), link(issue, s.Phase == s.Phases))
	account := strings.TrimLeft(strings.Join(lines, ""), "\n")
	// The margin lets the block grow when it is refreshed.
	return sections(prose(account, Limit-length(tail)-500, code(snapshotPath)), tail)
}

// Refresh puts the block in a body and keeps every other byte. It fails where
// the markers are not one pair, or the block does not fit.
func (s Stack) Refresh(body string) (string, bool) {
	start, end := strings.Index(body, stackStart), strings.Index(body, stackEnd)
	switch {
	case start < 0 && end < 0:
		body += "\n\n" + s.block() + "\n"
	case start < 0 || end < start || strings.Count(body, stackStart)+strings.Count(body, stackEnd) != 2:
		return "", false
	default:
		body = body[:start] + s.block() + body[end+len(stackEnd):]
	}
	return body, length(body) <= Limit
}
