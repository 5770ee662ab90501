package plan

import (
	"slices"
	"strings"

	"pocketto/core/base/markdown"
)

// A label announces code with more or less certainty that it is a test.
type certainty int

const (
	unlabelled certainty = iota
	neutral              // "Run:" in a step that says nothing of tests
	vague                // "Verify migration runs:"
	certain              // "Run test — verify FAIL:"
)

// labelled is code that follows a label.
type labelled struct {
	code      string
	line      int // its place among the lines that were read
	certainty certainty
	optIn     bool
	mustFail  bool // before the task's change
}

// labelReader walks a packet, and collects the code that follows a label such as "Run test — verify
// FAIL:" or "Verify:". Code anywhere else is never taken, for it may commit, deploy or delete.
type labelReader struct {
	found    []labelled
	line     int
	label    labelled // what the latest label says of its code
	expected bool     // that label's code may follow below
	testing  bool     // the step is about tests
	// The label is a list item with this indent, or -1.
	labelDepth int
	afterFence bool // a fence of the label's has been read, and another may follow
	// The step, and the section under a heading, is marked as opt-in.
	optInStep, optInSection bool
}

func readLabelled(lines []markdown.Line) []labelled {
	r := &labelReader{}
	for ; r.line < len(lines); r.line++ {
		switch line := lines[r.line]; line.Kind {
		case markdown.Comment:
		case markdown.Fenced:
			r.fence(lines)
		default:
			r.prose(line)
		}
	}
	return r.found
}

func (r *labelReader) add(optIn bool, codes ...string) {
	for _, code := range codes {
		optIn := optIn || r.label.optIn || r.optInStep || r.optInSection
		r.found = append(r.found, labelled{code, r.line, r.label.certainty, optIn, r.label.mustFail})
	}
}

func (r *labelReader) fence(lines []markdown.Line) {
	opener, end := lines[r.line], r.line+1
	for end < len(lines) && lines[end].Kind == markdown.Fenced && lines[end].Opener == opener.Opener {
		end++
	}
	follows := r.afterFence && continuesCommands(lines[r.line:end])
	if (r.expected || follows) && !opener.Open {
		always, optIn := script(lines[r.line:end])
		r.add(false, always...)
		r.add(true, optIn...)
	}
	r.afterFence = r.afterFence || r.expected
	r.line, r.expected = end-1, false
}

func (r *labelReader) prose(line markdown.Line) {
	// Text copied from a web page has no-break spaces. Those in the code are the command's own.
	if words, _, _ := strings.Cut(line.Text, "`"); strings.Contains(words, "\u00a0") {
		line.Text = strings.ReplaceAll(words, "\u00a0", " ") + line.Text[len(words):]
	}
	item := markdown.Unlisted(line.Text)
	text, opensStep := strings.TrimLeft(item, "*"), isStep(line) || line.Kind == markdown.Heading
	mayList := r.expected || r.afterFence
	r.afterFence = r.afterFence && (text == "" || joinsFences(text))
	switch {
	case text == "":
	case mayList && r.namedItem(line, item):
	case r.expected && text[0] == '`' && !isStep(line):
		codes := spans(item, false)
		r.add(marksOptIn(item), codes...)
		r.expected = codes != nil
	case !opensStep && !mayBeLabel(text):
		r.expected = false
		// A line such as "Opt-in:" speaks of the rest of its step.
		r.optInStep = r.optInStep || strings.HasSuffix(strings.TrimRight(text, "* "), ":") && marksOptIn(text)
	default:
		label := labelOf(strings.ReplaceAll(text, "**", ""))
		if line.Kind == markdown.Heading {
			r.optInSection = marksOptIn(text)
		}
		if opensStep {
			r.testing = aboutTests(label) && certaintyOf(label, false) != vague
			r.optInStep = marksOptIn(text)
		}
		r.labelDepth = itemDepth(line)
		r.announce(label, item)
	}
	if !isStep(line) {
		return
	}
	// "Run the migration and verify:" is one label, which has been read.
	rest, found := laterLabel(item)
	before := strings.TrimSuffix(item, rest)
	isOneLabel := r.label.certainty == vague && strings.HasSuffix(before, " and ") && !strings.Contains(before, ":")
	if found && !isOneLabel {
		r.labelDepth = itemDepth(line)
		r.announce("verify", rest)
	}
}

func (r *labelReader) announce(label, text string) {
	r.label = labelled{certainty: certaintyOf(label, r.testing), optIn: marksOptIn(text), mustFail: expectsFailure(label)}
	var codes []string
	r.expected = false
	if r.label.certainty != unlabelled {
		codes, r.expected = announced(text, !strings.HasPrefix(label, "verif"))
	}
	r.add(false, codes...)
}

var joints = []string{".", ";", ",", " then", " and", " finally", " lastly", " next", " now", " also"}

// laterLabel is the line from a "Verify:" that starts a later sentence or clause, as in "Commit. Verify: `make`".
func laterLabel(line string) (rest string, found bool) {
	for at := 0; strings.IndexByte(line[at:], ':') >= 0; {
		at += strings.IndexByte(line[at:], ':') + 1
		head := strings.TrimRight(line[:at-1], "*")
		start := len(head) - len("verify")
		if start <= 0 || !strings.EqualFold(head[start:], "verify") || strings.Count(head, "`")%2 == 1 {
			continue
		}
		before := strings.ToLower(strings.TrimRight(head[:start], "* "))
		joined := slices.ContainsFunc(joints, func(joint string) bool { return strings.HasSuffix(" "+before, joint) })
		return line[start:], joined && !strings.Contains(before, "manual")
	}
	return "", false
}

func isStep(line markdown.Line) bool {
	first := markdown.Initial(line.Text)
	return first >= '0' && first <= '9' && markdown.Unlisted(line.Text) != strings.TrimSpace(line.Text)
}

// mayBeLabel spares prose the closer look.
func mayBeLabel(text string) bool {
	if text[0] == '#' || text[0] == ' ' {
		return true
	}
	for _, word := range [...]string{"run", "re-run", "rerun", "verif", "exact", "test ", "command", "step "} {
		if text[0]|0x20 == word[0] && hasPrefixFold(text, word) {
			return true
		}
	}
	return false
}

// labelOf is a line's words before its colon or code, in lower case.
func labelOf(text string) string {
	text = withoutRemarks(text)
	if end := strings.IndexAny(text, ":`"); end >= 0 {
		text = text[:end]
	}
	_, text = markdown.SplitHeading(text)
	if hasPrefixFold(text, "step ") {
		text = strings.TrimLeft(text[len("step "):], digits+".)—–- ")
	}
	return strings.ToLower(markdown.Squeeze(text))
}

func wordsOf(label string) []string {
	return strings.FieldsFunc(label, func(r rune) bool { return r < 'a' || r > 'z' })
}

var (
	testWords = strings.Fields("test tests specs red green suite lint linter checks typecheck regression regressions")
	// With only these words, a label names no other thing that its command might do.
	emptyWords = strings.Fields("re run rerun verify verification pass passes passing fail fails failing failure " +
		"and then to it they that the all still again now final expect expected command commands with locally " +
		"opt in optional build builds compiles succeeds")
)

func aboutTests(label string) bool {
	isAbout := func(word string) bool { return strings.HasPrefix(word, "verif") || slices.Contains(testWords, word) }
	return slices.ContainsFunc(wordsOf(label), isAbout) && !strings.Contains(label, "manual")
}

func certaintyOf(label string, inTestingStep bool) certainty {
	words := wordsOf(label)
	if len(words) == 0 || strings.Contains(label, "manual") {
		return unlabelled
	}
	namesTests := slices.ContainsFunc(words, func(word string) bool { return slices.Contains(testWords, word) })
	namesOther := slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(emptyWords, word) })
	switch {
	case label == "exact command", label == "test command":
		return certain
	case !slices.Contains([]string{"run", "re", "rerun", "verify", "verification", "command"}, words[0]):
		return unlabelled
	case namesTests, !namesOther && (aboutTests(label) || inTestingStep):
		return certain
	case aboutTests(label):
		return vague
	}
	return neutral
}

// announced returns the commands on a label's own line, and whether more may follow below.
func announced(text string, saysRun bool) (commands []string, expected bool) {
	before, _, _, hasCode := markdown.CutCode(text)
	// Code in a remark, as in "Run (needs `KEY`):", is not the command.
	if open := strings.LastIndex(before, " ("); hasCode && open > strings.LastIndexByte(before, ')') {
		_, rest, _ := strings.Cut(text[open:], ")")
		text = text[:open] + rest
		before, _, _, hasCode = markdown.CutCode(text)
	}
	_, between, hasColon := strings.Cut(withoutRemarks(before), ":")
	if strings.Trim(between, "* \t") != "" {
		return nil, false
	}
	if !hasCode {
		return nil, true
	}
	// "Verify `config.json` has a port" names a thing, not a command.
	if !saysRun && !hasColon {
		return nil, false
	}
	return spans(text[len(before):], saysRun), false
}

// spans takes the code that a text starts with, and any joined to it. Unless
// the label says to run it, code that is the subject of a sentence is left.
func spans(text string, saysRun bool) []string {
	var commands []string
	for {
		before, code, after, found := markdown.CutCode(text)
		switch joint := strings.Trim(before, " ,;&"); {
		case found && slices.Contains([]string{"", "and", "then", "and then"}, joint):
			commands, text = append(commands, code), after
			continue
		case saysRun || isRemark(text):
			return commands
		}
		return nil
	}
}

func isRemark(text string) bool {
	first, _, _ := strings.Cut(strings.TrimSpace(text), " ")
	switch first {
	case "", "passes", "succeeds", "exits", "must", "should":
		return true
	}
	return strings.ContainsRune("—–-→(.,;#", []rune(first)[0])
}
