// Package plan reads an execution plan: its header, its tasks and their packets.
package plan

import (
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/markdown"
	"pocketto/core/base/store"
)

// MaxTasks is the limit on one plan.
const MaxTasks = 5000

// What a plan's header holds when it lacks a line.
const (
	Unknown        = "UNKNOWN"
	unknownFeature = "Unknown Feature"
)

const (
	titleWords     = "EXECUTION PLAN"
	titlePrefix    = titleWords + " — "
	packetsHeading = "Pocket Packets"
	summaryHeading = "Plan Summary"
)

// Plan is a parsed execution plan.
type Plan struct {
	Source    *store.Source
	Doc       *markdown.Document
	Feature   string
	Date      string
	Spec      string
	SpecPlace diag.Place
	Tasks     []*Task // in document order

	// Refused holds the ids of headings that were refused, so that references
	// to them are not reported as well.
	Refused map[string]bool

	first, end int // the lines of the task section
}

// Parse reads a plan and reports every problem of its shape. The plan is nil
// only when the file is past a limit.
func Parse(source *store.Source) (*Plan, diag.List) {
	p, findings := open(source)
	if p == nil {
		return nil, findings
	}
	section := p.findSection()
	title := p.readTitle()
	tasks := p.readTasks()
	if section == nil && len(p.Tasks) == 0 {
		section = diag.Fail("NO_TASKS", "no task was found under `## %s`", packetsHeading).At(p.Doc.At(p.first-1, 0)).
			Remedy("start each task with a line such as `### Task 1: Add the parser [prereq]`")
	}
	findings.Add(section, title)
	return p, append(findings, tasks...)
}

// ParseTasks reads the tasks of a file that holds only some of a plan: a task
// file, or a phase file of the layout before execution-plan/.
func ParseTasks(source *store.Source) (*Plan, diag.List) {
	p, findings := open(source)
	if p == nil {
		return nil, findings
	}
	return p, p.readTasks()
}

func open(source *store.Source) (*Plan, diag.List) {
	doc, err := markdown.Parse(source.Path, source.Text)
	if err != nil {
		return nil, diag.Of(err)
	}
	p := &Plan{
		Source:  source,
		Doc:     doc,
		Feature: unknownFeature,
		Date:    Unknown,
		Spec:    Unknown,
		Refused: map[string]bool{},
		end:     len(doc.Lines),
	}
	p.SpecPlace = doc.At(0, 0)
	if _, _, date := doc.Label("Date"); date != "" {
		p.Date = diag.Name(date)
	}
	if line, at, spec := doc.Label("Spec"); markdown.Target(spec) != "" {
		p.Spec, p.SpecPlace = diag.Name(markdown.Target(spec)), doc.At(line, at)
	}
	return p, nil
}

// Task finds a task by id.
func (p *Plan) Task(id string) *Task {
	for _, task := range p.Tasks {
		if task.ID == id {
			return task
		}
	}
	return nil
}

// Resembles reports whether a document is meant to be a plan, well formed or not.
func Resembles(doc *markdown.Document) bool {
	p := &Plan{Doc: doc}
	if line := p.firstHeading(); line >= 0 {
		if _, title := markdown.SplitHeading(doc.Lines[line].Text); hasPrefixFold(title, titleWords) {
			return true
		}
	}
	return p.heading(packetsHeading, 0) >= 0
}

// heading is the first line from start on that is a heading with this title.
// One at level 2 wins, since a packet may have a subheading of the same name.
func (p *Plan) heading(title string, start int) int {
	other := -1
	for i := start; i < len(p.Doc.Lines); i++ {
		if line := p.Doc.Lines[i]; line.Kind == markdown.Heading {
			switch level, text := markdown.SplitHeading(line.Text); {
			case !strings.EqualFold(markdown.Squeeze(text), title):
			case level == 2:
				return i
			case other < 0:
				other = i
			}
		}
	}
	return other
}

func (p *Plan) firstHeading() int {
	for i, line := range p.Doc.Lines {
		if line.Kind == markdown.Heading {
			return i
		}
	}
	return -1
}

func (p *Plan) findSection() *diag.Finding {
	p.first = p.heading(packetsHeading, 0) + 1
	if end := p.heading(summaryHeading, p.first); end >= 0 && p.first > 0 {
		p.end = end
	}
	if p.first > 0 {
		return nil
	}
	missing := diag.Fail("NO_TASKS", "the plan has no `## %s` section", packetsHeading).Named("packets-section").
		At(p.Doc.At(0, 0)).Remedy("write the line `## %s` above the first task", packetsHeading)
	for i, line := range p.Doc.Lines {
		if _, like := taskLike(line); like && !line.Literal() {
			return missing.At(p.Doc.At(i, 0))
		}
		if line.Kind != markdown.Heading && strings.TrimSpace(line.Text) == "## "+packetsHeading {
			missing.See(p.Doc.At(line.Opener, 0), "that line is inside the block that opens here")
		}
	}
	return missing
}

func (p *Plan) readTitle() *diag.Finding {
	for _, line := range p.Doc.Lines {
		if line.Kind != markdown.Heading {
			continue
		}
		level, title := markdown.SplitHeading(line.Text)
		if words, name, found := strings.Cut(title, "—"); found && level == 1 && markdown.Squeeze(words) == titleWords && name != "" {
			p.Feature = diag.Name(name)
			return nil
		}
	}
	line, name := p.firstHeading(), "<feature name>"
	// What follows "#" may keep the title from being a heading at all.
	if len(p.Doc.Lines) > 0 && strings.HasPrefix(p.Doc.Lines[0].Text, "#") {
		line = 0
	}
	cause := "in capitals and with an em dash"
	if line >= 0 {
		if hasNoBreakSpace(p.Doc.Lines[line]) {
			cause = "but it has a no-break space after the #"
		}
		level, title := markdown.SplitHeading(p.Doc.Lines[line].Text)
		title = markdown.Squeeze(title)
		if hasPrefixFold(title, titleWords) {
			title = strings.TrimLeft(title[len(titleWords):], " :-–—")
		} else if level != 1 {
			title, line = "", 0
		}
		if title != "" {
			name = title
		}
	}
	return diag.Fail("BAD_PLAN_TITLE", "the title must be `# %s<name>`, %s", titlePrefix, cause).Named("plan-title").
		At(p.Doc.At(max(line, 0), 0)).Remedy("write the line `# %s%s`", titlePrefix, name)
}

// Approved reports whether a plan's header says so.
func Approved(source *store.Source) bool {
	p := Header(source)
	return p != nil && p.Doc.IsApproved()
}

// Header reads only the part of a plan above the packets; it is nil past a limit.
func Header(source *store.Source) *Plan {
	text, _, _ := strings.Cut(source.Text, "\n## "+packetsHeading)
	p, _ := open(&store.Source{Path: source.Path, Text: text})
	return p
}

// AsApproved is a plan's bytes with its status line set, and all else as it was.
func AsApproved(source *store.Source) string {
	p := Header(source)
	if p == nil || p.firstHeading() < 0 {
		return source.Raw
	}
	if raw, found := p.Doc.AsApproved(source.Raw); found {
		return raw
	}
	after, _, _ := p.Doc.Label("Spec")
	if after < 0 || after > p.Doc.FirstSection() {
		after = p.firstHeading()
	} else if markdown.Initial(p.Doc.Lines[after].Text) == '|' {
		return p.Doc.Edit(source.Raw, map[int]string{after: p.Doc.Lines[after].Text + "\n| **Status** | approved |"})
	} else if !strings.HasSuffix(strings.TrimRight(p.Doc.Lines[after].Text, "`) "), ".md") {
		// The line's end may lie inside a field that a formatter has wrapped.
		after = p.Doc.ParagraphEnd(after) - 1
	}
	return p.Doc.Edit(source.Raw, map[int]string{after: p.Doc.Lines[after].Text + "\n**Status:** approved"})
}

// hasNoBreakSpace finds what text copied from a web page has after a heading's marks.
func hasNoBreakSpace(line markdown.Line) bool {
	return strings.HasPrefix(strings.TrimLeft(line.Text, "#"), "\u00a0")
}

func hasPrefixFold(text, prefix string) bool {
	return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
}
