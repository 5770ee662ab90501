package plan

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"pocketto/core/base/diag"
	"pocketto/core/base/markdown"
)

const digits = "0123456789"

// Task is one task heading and the packet below it.
type Task struct {
	ID         string
	Number     int
	Name       string
	Annotation string // as written
	Place      diag.Place

	Depends  []Reference
	Parallel []Reference
	Prereq   bool
	Manual   bool // the user's own work, never dispatched

	doc        *markdown.Document
	first, end int // the lines of the packet

	// These are worked out when first asked for.
	cut   []markdown.Line
	tests []Test
}

// Reference is a task id inside an annotation.
type Reference struct {
	ID    string
	Place diag.Place
}

// Heading is the task's heading in its standard form.
func (t *Task) Heading() string {
	return "### Task " + strconv.Itoa(t.Number) + ": " + t.Name + " " + t.Annotation
}

// Body is the packet, without the rules that separate tasks.
func (t *Task) Body() string { return strings.TrimRight(t.doc.Between(t.first, t.end), " \t") }

func (t *Task) lines() []markdown.Line { return t.doc.Lines[t.first:t.end] }

// closeAt ends the packet before a line, dropping blank lines and one rule at each end.
func (t *Task) closeAt(end int) {
	is := func(line int, text string) bool {
		return t.first < end && t.doc.Lines[line].Kind != markdown.Fenced && strings.TrimSpace(t.doc.Lines[line].Text) == text
	}
	for _, rule := range []bool{true, false} {
		for is(t.first, "") {
			t.first++
		}
		for is(end-1, "") {
			end--
		}
		if rule && is(t.first, "---") {
			t.first++
		}
		if rule && is(end-1, "---") {
			end--
		}
	}
	t.end = end
}

// FromRow is a task known only from a row of the index.
func FromRow(id, name, annotation string, place diag.Place) *Task {
	number, _ := strconv.Atoi(id[1:])
	task := &Task{ID: id, Number: number, Name: name, Annotation: annotation, Place: place}
	// `structure` has reported whatever is wrong with it.
	_ = task.readAnnotation(func(int) diag.Place { return place })
	return task
}

// IsID reports whether text is T and a number.
func IsID(text string) bool {
	return len(text) > 1 && text[0] == 'T' && strings.Trim(text[1:], digits) == ""
}

func idOf(number string) string {
	number = strings.TrimLeft(number, "0")
	if number == "" {
		return "T0"
	}
	return "T" + number
}

// heading is a line that starts like a task's heading.
type heading struct {
	level  int
	word   bool // it says "Task 3", not "T3" or "Task #3"
	number string
	rest   string // what follows the number
}

// taskLike recognises a task's heading however it is mistyped.
func taskLike(line markdown.Line) (h heading, like bool) {
	if !mayBeTask(line) {
		return h, false
	}
	text := strings.TrimLeftFunc(line.Text, func(r rune) bool { return unicode.IsSpace(r) || unicode.In(r, unicode.Cf) })
	if line.Kind == markdown.Nested {
		text = text[strings.IndexByte(text, '#'):]
	}
	if text == "" || strings.IndexByte("#*_Tt", text[0]) < 0 {
		return h, false
	}
	h.level, text = markdown.SplitHeading(text)
	// Emphasis or an emoji may come first.
	bare := strings.TrimLeftFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	number := bare
	switch {
	case hasPrefixFold(bare, "task"):
		spaced := strings.TrimSpace(bare[len("task"):])
		number = strings.TrimLeft(spaced, "#Tt-: ")
		h.word = bare == text && number == spaced
	case hasPrefixFold(bare, "t") && hasDependency(bare):
		number = bare[1:]
	default:
		return h, false
	}
	h.rest = strings.TrimLeft(number, digits)
	h.number = number[:len(number)-len(h.rest)]
	return h, h.number != "" && (h.level > 0 || hasDependency(h.rest))
}

// split separates the name from the trailing run of bracket groups.
func (h heading) split() (name, annotation string) {
	text := strings.TrimSpace(strings.TrimLeftFunc(h.rest, func(r rune) bool { return unicode.IsSpace(r) || r == ':' }))
	start, touching := len(text), len(text)
	for rest := text; strings.HasSuffix(rest, "]"); {
		open := strings.LastIndexAny(rest[:len(rest)-1], "[]")
		if open < 0 || rest[open] != '[' || open == len(rest)-2 {
			break
		}
		// A group that touches the name, as in "items[0]", belongs to it.
		rest, touching = strings.TrimSpace(rest[:open]), open
		if len(rest) < open || open == 0 {
			start = open
		}
	}
	if hasDependency(text[touching:start]) {
		start = touching
	}
	return strings.TrimSpace(text[:start]), text[start:]
}

// problem says why the line is not a task's heading, or is empty.
func (h heading) problem(line markdown.Line) string {
	name, annotation := h.split()
	switch {
	case h.level != 3:
		return "a task's heading must be at level 3"
	case hasNoBreakSpace(line):
		return "this heading has a no-break space after the ###"
	case line.Kind != markdown.Heading:
		return "a task's heading must start its line with `### `"
	case len(h.number) > 9:
		return "a task's number may have at most 9 digits"
	case !h.word || !strings.HasPrefix(strings.TrimSpace(h.rest), ":"):
		return "a task's heading needs `Task`, a whole number and a colon"
	case annotation == "" && hasDependency(name):
		return "a task's heading must end with its annotation"
	case annotation == "":
		return "a task's heading needs an annotation, such as [prereq] or [depends: T1]"
	case name == "":
		return "a task's heading needs a name"
	}
	return ""
}

// corrected is the heading that was probably meant.
func (h heading) corrected() string {
	number := idOf(h.number)[1:]
	if label, rest, found := strings.Cut(h.rest, ":"); found && label != "" && len(label) <= 3 && !strings.Contains(label, " ") {
		number, h.rest = "<unused number>", rest
	}
	h.rest = strings.TrimRight(strings.TrimLeft(h.rest, " :：.)-–—*_"), " .*_")
	name, annotation := h.split()
	if at := dependencyAt(name); at >= 0 {
		if end := at + strings.IndexAny(name[at:], "])"); end > at {
			name, annotation = markdown.Squeeze(name[:at]+name[end+1:]), strings.TrimSpace("["+name[at+1:end]+"] "+annotation)
		}
	}
	if name == "" {
		name = "<name>"
	}
	if annotation == "" {
		annotation = "[prereq]` or `… [depends: T1]"
	}
	return "### Task " + number + ": " + diag.Shorten(name, 200) + " " + diag.Shorten(annotation, 200)
}

// mayBeTask spares most lines a closer look, by their first character.
func mayBeTask(line markdown.Line) bool {
	first := markdown.Initial(line.Text)
	isVisibleASCII := first > ' ' && first < utf8.RuneSelf
	if !isVisibleASCII || first == '#' || line.Kind == markdown.Nested {
		return true
	}
	return strings.IndexByte("*_tT", first) >= 0 && hasDependency(line.Text)
}
