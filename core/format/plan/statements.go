package plan

import (
	"slices"
	"strings"
	"unicode"

	"pocketto/core/base/markdown"
)

// A packet is written one statement to a line: "Test file: …", "Verify: …". A
// formatter that wraps prose runs those lines together and breaks them
// elsewhere. statements undoes that, so that the readers of commands and files
// can go on reading lines. A break is the writer's if the next words would have
// fitted before it, and then it stays. Any other is taken out, and a new line
// starts at each label.

var (
	commandVerbs = []string{"Run", "Re-run", "Rerun", "Verify", "Verification"}
	commandWords = append([]string{"Exact", "Command", "Test"}, commandVerbs...)
	fileWords    = []string{"Create", "Modify", "Delete", "File", "Files", "Test"}
	// A command that follows one of these in a line may be one that must not run.
	cautions = []string{"manual", "manually", "optional", "optionally", "opt-in"}
	denials  = []string{"not", "never", "don't"}
)

// maxLabel bounds each look ahead, in bytes.
const maxLabel = 80

// statements is the lines, each with the offset of the one on which it starts.
func statements(doc *markdown.Document, first, end int) []markdown.Line {
	c := &cutter{width: wrapWidth(doc.Lines[first:end]), lines: make([]markdown.Line, 0, end-first)}
	for i, next := first, 0; i < end; i = next {
		next = min(doc.ParagraphEnd(i), end)
		text := doc.Between(i, next)
		initial := markdown.Initial(text)
		if doc.Lines[i].Kind != markdown.Prose || initial == '|' || initial == '>' || !strings.ContainsAny(text, ":`") {
			c.lines = append(c.lines, doc.Lines[i:next]...)
			continue
		}
		c.paragraph(doc, i, text)
	}
	return c.lines
}

func (t *Task) statements() []markdown.Line {
	if t.cut == nil {
		t.cut = statements(t.doc, t.first, t.end)
	}
	return t.cut
}

// wrapWidth is at most the width that a formatter kept to: that of the longest line which it could have broken.
func wrapWidth(lines []markdown.Line) int {
	width := 0
	for _, line := range lines {
		text := markdown.Unlisted(line.Text)
		breakable := strings.Count(text, " ") > 1 && !strings.ContainsAny(text, "`|<") && !strings.Contains(text, "](")
		if line.Kind == markdown.Prose && breakable {
			width = max(width, columns(line.Text))
		}
	}
	return width
}

func columns(text string) (count int) {
	const firstWide = 0x2e80
	for _, r := range text {
		count++
		if r >= firstWide {
			count++
		}
	}
	return count
}

// cutter builds the statements of one paragraph after another.
type cutter struct {
	width int
	lines []markdown.Line
	statement
}

// statement is what is known of the one that is being built.
type statement struct {
	text      []byte
	offset    int
	opening   string // its first word, past any list marker
	previous  string // its last word
	labelled  bool   // it has had its colon
	cautioned bool
	step      bool // it is a numbered one
	brackets  int  // that are open
}

func (c *cutter) paragraph(doc *markdown.Document, first int, text string) {
	base, line := doc.Lines[first].Offset, first
	c.statement = statement{offset: base, step: isStep(doc.Lines[first])}
	for rest := text; strings.TrimSpace(rest) != ""; {
		word, after := markdown.CutWord(rest)
		gap := rest[:len(rest)-len(after)-len(word)]
		broken := strings.Contains(gap, "\n")
		if broken {
			line, gap = doc.LineAt(base+len(text)-len(after)-len(word)), " "
		}
		if broken && c.wouldFit(doc.Lines[line-1].Text, word, after) || c.endsBefore(word, after, broken) {
			c.finish()
			source := doc.Lines[line].Text
			c.statement = statement{offset: doc.Lines[line].Offset}
			gap = source[:len(source)-len(strings.TrimLeft(source, " \t"))]
		}
		c.add(gap, word)
		rest = after
	}
	c.finish()
}

// wouldFit counts two words, since a formatter keeps a word such as "-" from starting a line.
func (c *cutter) wouldFit(above, word, after string) bool {
	second, _ := markdown.CutWord(after)
	return !strings.Contains(word, "[") && columns(above)+columns(word)+columns(second)+2 <= c.width
}

func (c *cutter) add(gap, word string) {
	part, rest, wrapped := strings.Cut(word, "\n")
	c.text = append(append(c.text, gap...), part...)
	for wrapped {
		part, rest, wrapped = strings.Cut(rest, "\n")
		c.text = append(append(c.text, ' '), strings.TrimLeft(part, " \t")...)
	}
	if c.opening == "" && strings.ContainsFunc(word, unicode.IsLetter) {
		c.opening = bare(word)
	}
	c.previous = word
	if !strings.Contains(word, "`") {
		c.labelled = c.labelled || strings.Contains(word, ":")
		c.cautioned = c.cautioned || isAmong(cautions, bare(word), true)
	}
	prose := word[strings.LastIndexByte(word, '`')+1:]
	if strings.HasPrefix(word, "(") {
		c.brackets++
	}
	if strings.Contains(prose, ")") {
		c.brackets = max(c.brackets-1, 0)
	}
}

func (c *cutter) finish() {
	c.lines = append(c.lines, markdown.Line{Text: string(c.text), Offset: c.offset})
}

// bare is asked of every word, and strings.Trim would build its set each time.
func bare(word string) string {
	for word != "" && isPunctuation(word[0]) {
		word = word[1:]
	}
	for word != "" && isPunctuation(word[len(word)-1]) {
		word = word[:len(word)-1]
	}
	return word
}

func isPunctuation(c byte) bool {
	switch c {
	case '*', '_', ':', '.', ',', ';', '(', ')', '[', ']':
		return true
	}
	return false
}

func isAmong(words []string, word string, inAnyCase bool) bool {
	for _, known := range words {
		if len(known) == len(word) && (known == word || inAnyCase && strings.EqualFold(known, word)) {
			return true
		}
	}
	return false
}

func isCapitalised(word string) bool {
	return strings.IndexFunc(strings.TrimLeft(word, "*_["), unicode.IsUpper) == 0
}

// endsBefore reports whether a word starts a new statement. One that starts a line may be in lower case.
func (c *cutter) endsBefore(word, after string, broken bool) bool {
	if c.opening == "" || c.brackets > 0 {
		return false
	}
	onItsOwnLine := broken && strings.LastIndexAny(c.previous, "`).") == len(c.previous)-1
	name := bare(word)
	namesCommand := isAmong(commandWords, name, onItsOwnLine)
	if namesCommand || isAmong(fileWords, name, onItsOwnLine) {
		label, isLabel := labelAhead(word, after)
		if _, _, isFiles := fileLabel(label); isLabel && isFiles {
			return c.previous != "Test" && c.previous != "**Test"
		}
		if isLabel && namesCommand {
			return c.mayPrecedeCommand(label, onItsOwnLine)
		}
	}
	if !c.labelled || !isCapitalised(word) || !c.valueEnds(word) {
		return false
	}
	// A remark that makes a command opt-in stays with it.
	remark, _, _ := strings.Cut(word+after[:min(len(after), maxLabel)], "`")
	return slices.Contains(fileWords, c.opening) || !marksOptIn(remark) || strings.Contains(remark, ":")
}

// labelAhead is the words from here to a colon, if one comes before any code or the end of a sentence.
func labelAhead(word, after string) (label string, found bool) {
	text := word + after[:min(len(after), maxLabel)]
	end := strings.IndexAny(text, ":`.")
	if end < 0 || text[end] != ':' {
		return "", false
	}
	label = markdown.Squeeze(text[:end+1])
	return label, !strings.Contains(strings.Trim(label, "*:"), "**")
}

// mayPrecedeCommand tells "… is stored Run: `x`" from "Dry Run: `x`" and "Never Run: `x`".
func (c *cutter) mayPrecedeCommand(label string, onItsOwnLine bool) bool {
	opensLabel := slices.Contains(commandVerbs, c.opening)
	switch {
	case c.cautioned, slices.Contains(denials, strings.ToLower(strings.Trim(c.previous, "*_"))):
		return false
	case onItsOwnLine:
		return true
	case opensLabel && !c.labelled && !strings.HasSuffix(c.previous, "`"):
		// The title of a step may be followed by a label, as in "5. Verify the folders Command: `ls`".
		return c.step && !strings.Contains(label, " ") && !isCapitalised(c.previous)
	case strings.HasSuffix(strings.TrimRight(c.previous, "*"), ":"):
		return opensLabel || strings.HasPrefix(c.opening, "Step")
	}
	inTitle := isCapitalised(c.previous) && !strings.ContainsAny(c.previous[1:], ".*") && !c.labelled
	return !inTitle
}

// valueEnds reports that a list of commands or files is over, and a word with a capital starts something else.
func (c *cutter) valueEnds(word string) bool {
	closed := strings.HasSuffix(c.previous, "`") || strings.HasSuffix(c.previous, ")")
	if !slices.Contains(fileWords, c.opening) {
		return closed && slices.Contains(commandWords, c.opening)
	}
	goesOn := strings.ContainsAny(c.previous[len(c.previous)-1:], ",;:*") && !strings.HasSuffix(c.previous, "/*") ||
		c.previous == "and"
	isPath := strings.ContainsAny(c.previous, "./")
	return !goesOn && (closed || isPath || strings.HasSuffix(word, ":"))
}
