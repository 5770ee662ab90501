package review

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
)

// A reviewer is asked for one JSON object, and writes what it likes around it.
// Every object in the text that speaks of findings or a verdict is an answer.
// There must be exactly one, and it must be whole: to pick among several, or
// to read past one that is cut off, could turn a failure into a pass.

// answer is the reviewer's object, and all that it wrote outside it.
type answer struct {
	*store.Document
	prose string
}

const maxAnswers = 20

func findAnswer(source *store.Source) (*answer, error) {
	var found *store.Document
	var prose strings.Builder
	text, done, count := source.Text, 0, 0
	for start := nextObject(text, 0); start >= 0; {
		object := scanObject(text[start:])
		end := start + len(object)
		if isAnswer(object) {
			document, err := parseAt(source, start, object)
			if err != nil {
				return nil, err
			}
			count++
			differs := found != nil && jsondoc.Compact(found.Object) != jsondoc.Compact(document.Object)
			if differs || count > maxAnswers {
				return nil, diag.Fail(badInput, "this is a second answer").At(source.At(start)).
					See(found.Where(found.Object, ""), "the first is here").Remedy("give only one: %s", InputForm)
			}
			prose.WriteString(text[done:start] + "\n")
			found, done = document, end
		}
		start = nextObject(text, end)
	}
	if found != nil {
		return &answer{found, prose.String() + text[done:]}, nil
	}
	document, err := store.ParseJSON(source, badInput, "write "+InputForm)
	return &answer{Document: document}, err
}

// nextObject finds a brace that a quoted key follows.
func nextObject(text string, from int) int {
	for {
		brace := strings.IndexByte(text[from:], '{')
		if brace < 0 {
			return -1
		}
		from += brace + 1
		rest := strings.TrimLeft(text[from:], " \t\n")
		if strings.HasPrefix(rest, `"`) || strings.HasPrefix(rest, "'") || strings.HasPrefix(rest, "“") {
			return from - 1
		}
	}
}

// scanObject is the text up to the matching brace, or all of it, with a space for each trailing comma.
func scanObject(text string) string {
	var object []byte
	depth, comma, quoted, escaped := 0, -1, false, false
	for i := 0; i < len(text) && (i == 0 || depth > 0); i++ {
		c := text[i]
		object = append(object, c)
		switch {
		case quoted:
			quoted, escaped = c != '"' || escaped, c == '\\' && !escaped
		case c == ' ' || c == '\t' || c == '\n':
			continue
		case c == ',':
			comma = i
			continue
		case c == '"':
			quoted = true
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
			if comma >= 0 {
				object[comma] = ' '
			}
		}
		comma = -1
	}
	return string(object)
}

// isAnswer tells a judgement, or a part of one, from code that the reviewer quotes.
func isAnswer(object string) bool {
	lower := strings.ToLower(object)
	isForm := object == InputForm
	return !isForm && slices.ContainsFunc([]string{"findings", "severity", "verdict", `"issues"`, `"overall"`, `"approved"`},
		func(word string) bool { return strings.Contains(lower, word) })
}

// parseAt reads an object behind blanks as long as the text before it, so that errors name the right place.
func parseAt(source *store.Source, start int, object string) (*store.Document, error) {
	before := []byte(source.Text[:start])
	for i, c := range before {
		if c != '\n' {
			before[i] = ' '
		}
	}
	return store.ParseJSON(&store.Source{Path: source.Path, Text: string(before) + object}, badInput, "write "+InputForm)
}
