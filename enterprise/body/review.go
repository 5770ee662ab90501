package body

import (
	"regexp"
	"strconv"
	"strings"

	"pocketto/core/base/markdown"
)

// Verdict is the review of a task, or of the phase as a whole.
type Verdict struct {
	Task, Name string
	Word       string // PASS, FAIL, BLOCKED or SKIP
	ByUser     string // the user's reason, if the user and not an auditor gave the pass
}

// Finding is something that a review found, and that is still open.
type Finding struct {
	Task, Severity, Location, Description string
	Accepted                              bool // the user passed the work in spite of it
}

func (f Finding) label() string {
	label := "**" + word(f.Severity) + "** in " + word(f.Task)
	if f.Accepted {
		label += ", accepted by the user"
	}
	return label
}

// briefly is how many characters of a finding the summary shows.
const briefly = 2000

func (f Finding) heading() string {
	if f.Location == "" {
		return f.label()
	}
	return f.label() + ", at " + code(f.Location)
}

func (f Finding) item(limit int) string {
	return "- " + f.heading() + ": " + inline(f.Description, limit)
}

// Summary is a phase's review.
type Summary struct {
	Phase    int
	Issue    int // the plan's; 0 for none
	Verdicts []Verdict
	Findings []Finding
}

// SummaryMarker is the first line of a phase's summary.
func SummaryMarker(phase int) string {
	return "<!-- pocket-phase-" + strconv.Itoa(phase) + "-summary -->"
}

const reviews = "the plan's `reviews` folder"

func (s Summary) String() string {
	var action, findings strings.Builder
	for _, v := range s.Verdicts {
		if v.Word == "FAIL" || v.Word == "BLOCKED" {
			action.WriteString("- **" + word(v.Task) + "**: " + v.Word + "\n")
		}
	}
	for _, f := range s.Findings {
		findings.WriteString(f.item(briefly) + "\n")
	}
	plan := ""
	if s.Issue > 0 {
		plan = "The plan is #" + strconv.Itoa(s.Issue) + "."
	}
	return sections(
		SummaryMarker(s.Phase)+"\n## Review of Phase "+strconv.Itoa(s.Phase),
		plan,
		fitLines(s.table(), Limit/4, reviews),
		titled("### Action Required", fitLines(action.String(), Limit/8, reviews)),
		titled("### Open Findings", fitLines(findings.String(), Limit/2, reviews)),
	)
}

// SequelMarker is the first line of a comment that continues the one with marker. Pages count from 0.
func SequelMarker(marker string, page int) string {
	return strings.TrimSuffix(marker, " -->") + "-continued-" + strconv.Itoa(page+1) + " -->"
}

// Sequels are the comments for findings that have no thread, and that the summary cuts or leaves out.
func (s Summary) Sequels(threadless []Finding) []string {
	shown := map[string]bool{}
	for line := range strings.SplitSeq(s.String(), "\n") {
		shown[line] = true
	}
	var pages []string
	room := 0
	for _, f := range threadless {
		if shown[f.item(Limit)] {
			continue
		}
		entry := "\n\n" + f.heading() + ":\n\n" + fenced(f.Description, Limit-2000)
		if length(entry) > room {
			opening := SequelMarker(SummaryMarker(s.Phase), len(pages)) +
				"\n## Review of Phase " + strconv.Itoa(s.Phase) + ", continued"
			pages, room = append(pages, opening), Limit-length(opening)
		}
		pages[len(pages)-1] += entry
		room -= length(entry)
	}
	return pages
}

// fenced keeps one finding's Markdown from reaching the next.
func fenced(text string, room int) string {
	return fit(clean(text), room, reviews, func(text string) string { return markdown.Fence(defuseCode(text)) })
}

func (s Summary) table() string {
	var table strings.Builder
	table.WriteString("| Task | Verdict |\n|---|---|\n")
	for _, v := range s.Verdicts {
		task, verdict := word(v.Task), word(v.Word)
		if v.Name != "" {
			task += ": " + cell(v.Name, 200)
		}
		if v.ByUser != "" {
			verdict += ", **given by the user**: " + plain(oneLine(v.ByUser, 500))
		}
		table.WriteString("| " + task + " | " + verdict + " |\n")
	}
	return table.String()
}

// Mark is what the hidden lines of a thread say. pocketto-pi writes only the fingerprint.
type Mark struct{ Fingerprint, Plan, PhaseKey, Task string }

// Thread is the comment that opens a finding's thread.
func Thread(f Finding, mark Mark) string {
	owner := "<!-- pocket-finding:" + mark.Plan + ":" + mark.PhaseKey + ":" + mark.Task + " -->"
	fingerprint := "<!-- pocket-fp:" + mark.Fingerprint + " -->"
	return prose(f.Description, Limit-1000, reviews) + "\n\n" + f.label() + ".\n\n" + owner + "\n" + fingerprint
}

var threadMark = regexp.MustCompile(
	`(?:<!-- pocket-finding:([\w-]+):([\w-]+):(\S*) -->\s*)?<!-- pocket-fp:([0-9a-f]{16}) -->\s*$`)

// MarkOf reads a thread's opening comment; the zero value is none.
func MarkOf(comment string) Mark {
	if parts := threadMark.FindStringSubmatch(comment[max(len(comment)-1000, 0):]); parts != nil {
		return Mark{parts[4], parts[1], parts[2], parts[3]}
	}
	return Mark{}
}
