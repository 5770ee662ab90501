package body

import (
	"regexp"
	"strconv"
	"strings"
)

// Verdict is a task's review in one word: PASS, FAIL, BLOCKED or SKIP.
type Verdict struct{ Task, Word string }

// Fails reports a verdict that asks for action.
func (v Verdict) Fails() bool { return v.Word == "FAIL" || v.Word == "BLOCKED" }

// Finding is something that a task's review found.
type Finding struct{ Task, Location, Description string }

// Summary is a phase's review.
type Summary struct {
	Phase    int
	Verdicts []Verdict
	Unplaced []Finding // those that have no thread
	Linked   bool      // the pull request names its issue
}

// SummaryMarker is the first line of a phase's summary.
func SummaryMarker(phase int) string {
	return "<!-- pocket-phase-" + strconv.Itoa(phase) + "-summary -->"
}

const reviews = "the plan's `reviews` folder"

var forPeople = []string{
	"The issue was approved", "The project builds", "CI passes", "No secret is committed", "Errors are handled",
	"The change can be rolled back", "Tests cover the change", "The README is up to date", "A maintainer has signed off",
}

func (s Summary) String() string {
	var table, action, unplaced strings.Builder
	judged := len(s.Verdicts) > 0
	for _, v := range s.Verdicts {
		judged = judged && v.Word != "" && v.Word != "SKIP"
		if table.WriteString("| " + word(v.Task) + " | " + word(v.Word) + " |\n"); v.Fails() {
			action.WriteString("- **" + word(v.Task) + "**: " + v.Word + "\n")
		}
	}
	for _, f := range s.Unplaced {
		where := ""
		if f.Location != "" {
			where = " at " + code(f.Location)
		}
		unplaced.WriteString("- **" + word(f.Task) + "**" + where + ": " + inline(f.Description, 2000) + "\n")
	}
	titled := func(title string, list *strings.Builder, room int) string {
		if list.Len() == 0 {
			return ""
		}
		return "## " + title + "\n\n" + fitLines(list.String(), room, reviews)
	}
	box := map[bool]string{true: "- [x] ", false: "- [ ] "}
	return sections(
		SummaryMarker(s.Phase)+"\n## Phase Review Summary", "| Task | Verdict |\n|---|---|\n"+fitLines(table.String(), Limit/4, reviews),
		titled("Action Required", &action, Limit/8), titled("Findings Without a Thread", &unplaced, Limit/2),
		"## Definition of Done (advisory)",
		box[s.Linked]+"The pull request links its issue\n"+box[judged]+"Every task has a verdict\n"+box[false]+strings.Join(forPeople, "\n"+box[false]),
	)
}

// Mark is what the hidden lines of a thread say. pocketto-pi writes only the fingerprint.
type Mark struct{ Fingerprint, Plan, PhaseKey, Task string }

// Thread is the comment that opens a finding's thread.
func Thread(description string, mark Mark) string {
	return prose(description, Limit-1000, reviews) + "\n\n<!-- pocket-finding:" + mark.Plan + ":" + mark.PhaseKey + ":" + mark.Task + " -->\n<!-- pocket-fp:" + mark.Fingerprint + " -->"
}

var threadMark = regexp.MustCompile(`(?:<!-- pocket-finding:([\w-]+):([\w-]+):(\S*) -->\s*)?<!-- pocket-fp:([0-9a-f]{16}) -->\s*$`)

// MarkOf reads a thread's opening comment; the zero value is none.
func MarkOf(comment string) Mark {
	if parts := threadMark.FindStringSubmatch(comment[max(len(comment)-1000, 0):]); parts != nil {
		return Mark{parts[4], parts[1], parts[2], parts[3]}
	}
	return Mark{}
}
