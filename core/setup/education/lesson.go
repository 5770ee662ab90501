package education

// A lesson is the labelled lines of one entry in the learning journal. Agents
// write them freely, so each is read in any form that has one meaning. Any other
// is reported, and the lesson then speaks for no change of level.

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/markdown"
	"pocketto/core/format/guide"
)

// Rung is how much help a hint gave; more help is greater.
type Rung int

// The rungs that decide a level. Those from 0 to 4 are their own number.
const (
	NoHint          Rung = -1
	WhereToLook     Rung = 1
	FullExplanation Rung = 5
)

var rungs = map[string]Rung{"none": NoHint, "0": 0, "1": 1, "2": 2, "3": 3, "4": 4, "full": FullExplanation}

// Lesson is what a task says of the learner.
type Lesson struct {
	Completed  bool
	Revealed   bool              // the learner was shown the code
	Levels     map[string]string // by skill, as they then were; nil when they cannot be read
	Hints      map[string]Rung   // the deepest, by skill
	Unreadable diag.List
}

// field is a labelled line, with its reader and an example of it.
type field struct {
	label, example string
	read           func(l *Lesson, value string) (understood bool)
}

// The skills come before the hints, which refer to them.
var fields = []field{
	{label: "outcome", example: "`Outcome: completed`, or `handed-over` or `paused`", read: (*Lesson).readOutcome},
	{label: "skill", example: "`Skills: testing (guided), git (foundation)`", read: (*Lesson).readSkills},
	{label: "deepest", example: "`Deepest hint: testing=2, git=none`, a rung for each skill", read: (*Lesson).readHints},
	{label: "solution", example: "`Solution revealed: no`, or `yes`", read: (*Lesson).readRevealed},
}

// ReadLesson reads an entry of the journal.
func ReadLesson(doc *markdown.Document) Lesson {
	var lesson Lesson
	report := func(line int, problem string, f field) {
		warning := diag.Warn("journal-unreadable", "%s, so this task counts towards no change of level", problem)
		lesson.Unreadable.Add(warning.At(doc.At(line, 0)).Remedy("write it as in %s", f.example))
	}
	for _, f := range fields {
		lines := labelled(doc, f)
		if len(lines) == 0 {
			report(0, "a line is missing", f)
			continue
		}
		first := lines[0]
		differs := slices.IndexFunc(lines, func(other labelledLine) bool { return other.value != first.value })
		if differs >= 0 {
			report(lines[differs].line, "this line contradicts an earlier one", f)
		} else if !f.read(&lesson, first.value) {
			report(first.line, "this line cannot be read", f)
		}
	}
	return lesson
}

type labelledLine struct {
	line  int
	value string
}

var decoration = strings.NewReplacer("*", "", "`", "", `\`, "", "\u00a0", " ", "：", ":")

func plain(line string) string {
	return markdown.Squeeze(strings.ToLower(decoration.Replace(markdown.Unlisted(line))))
}

// labelled lists the lines whose label starts with a word, in the first section that has any.
// Later sections are free text, where only a second answer counts.
func labelled(doc *markdown.Document, f field) []labelledLine {
	var found []labelledLine
	inFreeText := false
	for i, line := range doc.Lines {
		if line.Literal() {
			continue
		}
		if level, _ := markdown.SplitHeading(line.Text); level > 0 && found != nil {
			inFreeText = true
		}
		label, value := cutLabel(plain(line.Text))
		if !strings.HasPrefix(label, f.label) || len(strings.Fields(label)) > 2 {
			continue
		}
		value = strings.Trim(value+continuation(doc.Lines[i:]), " ._")
		if !inFreeText || f.repeats(label, value) {
			found = append(found, labelledLine{i, value})
		}
	}
	return found
}

// repeats tells a second answer from a sentence that starts with the same word.
func (f field) repeats(label, value string) bool {
	isOurs := label == "deepest hint" || label == "solution revealed"
	return isOurs || f.label != "deepest" && f.read(&Lesson{}, value)
}

// cutLabel divides a line at its first separator. Without one, it has no label.
func cutLabel(line string) (label, value string) {
	for _, separator := range []string{":", "?", "=", " - ", "—", "–"} {
		before, after, found := strings.Cut(line, separator)
		if found && (label == "" || len(before) < len(label)) {
			label, value = before, after
		}
	}
	return strings.Trim(label, "_ "), strings.TrimLeft(value, ": ")
}

// continuation is what stands indented below the first line: its wrapped end, or a list of its parts.
func continuation(lines []markdown.Line) string {
	indent := func(text string) int { return len(text) - len(strings.TrimLeft(text, " \t")) }
	var rest strings.Builder
	for _, line := range lines[1:] {
		text := strings.TrimSpace(line.Text)
		if text == "" || line.Literal() || indent(line.Text) <= indent(lines[0].Text) {
			break
		}
		if isItem := markdown.Unlisted(text) != text; isItem {
			rest.WriteString(",")
		}
		rest.WriteString(" " + plain(text))
	}
	return rest.String()
}

// withoutRemark drops what follows a value in brackets or after a dash.
func withoutRemark(value string) string {
	for _, opener := range []string{"(", "—", "–", " - "} {
		value, _, _ = strings.Cut(value, opener)
	}
	return strings.TrimSpace(value)
}

// items splits a list at the commas that no bracket holds.
func items(value string) []string {
	var list []string
	depth, start := 0, 0
	for i, r := range value + "," {
		switch {
		case r == '(':
			depth++
		case r == ')':
			depth--
		case i == len(value) || depth == 0 && (r == ',' || r == ';'):
			list = append(list, strings.TrimSpace(value[start:i]))
			start = i + 1
		}
	}
	return slices.DeleteFunc(list, func(item string) bool { return item == "" })
}

var pairing = strings.NewReplacer("=", " ", ":", " ", "(", " ", ")", " ")

// words reads `a (b)`, `a=b` and `a: b` alike.
func words(item string) []string {
	return slices.DeleteFunc(strings.Fields(pairing.Replace(item)), func(word string) bool { return word == "rung" })
}

func (l *Lesson) readOutcome(value string) bool {
	outcome := strings.ReplaceAll(withoutRemark(value), " ", "-")
	l.Completed = outcome == "completed"
	return l.Completed || outcome == "handed-over" || outcome == "paused"
}

func (l *Lesson) readRevealed(value string) bool {
	answer := withoutRemark(value)
	l.Revealed = answer == "yes" || answer == "true"
	return l.Revealed || answer == "no" || answer == "false"
}

func (l *Lesson) readSkills(value string) bool {
	levels := map[string]string{}
	for _, item := range items(value) {
		pair := words(item)
		if len(pair) != 2 || !guide.IsSkillID(pair[0]) || !slices.Contains(guide.Levels, pair[1]) || levels[pair[0]] != "" {
			return false
		}
		levels[pair[0]] = pair[1]
	}
	if len(levels) > 0 {
		l.Levels = levels
	}
	return l.Levels != nil
}

func (l *Lesson) readHints(value string) bool {
	if l.Levels == nil {
		return true // the line of the skills is the one to mend
	}
	l.Hints = map[string]Rung{}
	list := items(value)
	for _, item := range list {
		parts := words(withoutRemark(item))
		if len(parts) == 1 && l.Levels[parts[0]] != "" {
			parts = words(item)
		}
		if len(parts) == 0 {
			return false
		}
		rung, isRung := rungs[parts[len(parts)-1]]
		// A rung alone does not say which of several skills needed it.
		fitsAll := len(list) == 1 && (len(l.Levels) == 1 || rung == NoHint)
		switch {
		case isRung && len(parts) == 2 && l.Levels[parts[0]] != "":
			l.deepen(parts[0], rung)
		case isRung && len(parts) == 1 && fitsAll:
			for skill := range l.Levels {
				l.deepen(skill, rung)
			}
		default:
			return false
		}
	}
	return len(l.Hints) == len(l.Levels)
}

func (l *Lesson) deepen(skill string, rung Rung) {
	if earlier, known := l.Hints[skill]; !known || rung > earlier {
		l.Hints[skill] = rung
	}
}
