package testsource

// Two versions of a test are compared by statement, not by line, so that reformatting changes
// nothing. Each row of a table is a statement, so a new row is only an addition. An assertion or
// an expected value is one statement however it nests, so a value added to it is a change.

import "strings"

// Statement is a piece of source that a formatter leaves the same.
type Statement struct {
	Key        string // its tokens, without those that formatters add or drop
	Line, Last int

	tokens tokens
}

type splitter struct {
	statements []Statement
	current    tokens
	open       []string // the brackets around the position
	heldAt     int      // the depth below which nothing is divided, or -1
}

func statementsOf(language Language, source tokens) []Statement {
	s := splitter{heldAt: -1}
	for i, t := range source {
		continues := among(source.at(i-1), "= + - * & | . , ? < > (") || among(t.text, ". + - & | ? : = < >")
		if t.startsLine && !continues && s.dividesAt("{") {
			s.flush()
		}
		isRow := among(t.text, "{ [") && among(source.at(i-1), "{ [ ,") && s.dividesAt("{ [")
		isExpected := isAssertion(t.text) || strings.HasPrefix(t.text, "want")
		if s.heldAt < 0 && (isRow || isExpected) {
			s.heldAt = len(s.open)
		}
		s.take(language, t)
	}
	s.flush()
	return s.statements
}

// dividesAt reports whether a statement may end here, directly inside one of some brackets.
func (s *splitter) dividesAt(brackets string) bool {
	isHeld := s.heldAt >= 0 && len(s.open) > s.heldAt
	return !isHeld && (len(s.open) == 0 || among(s.open[len(s.open)-1], brackets))
}

func (s *splitter) take(language Language, t token) {
	divides := false
	switch {
	case nesting(t.text) > 0:
		opensBlock := t.text == "{" && len(s.open) == s.heldAt && among(s.current.at(0), "if for else while match")
		divides = t.text != "(" && s.heldAt < 0 || opensBlock
		s.open = append(s.open, t.text)
	case nesting(t.text) < 0:
		s.open = s.open[:max(len(s.open)-1, 0)]
		if len(s.open) < s.heldAt {
			s.heldAt = -1
		}
		divides = t.text != ")" && s.heldAt < 0
	case t.text == ";":
		divides = s.dividesAt("{")
	case t.text == ",":
		divides = len(s.open) > 0 && s.dividesAt("{ [")
	case t.text == ":" && language == Python:
		divides = len(s.open) == 0
	}
	s.current = append(s.current, t)
	if divides {
		s.flush()
	}
}

func (s *splitter) flush() {
	var key []string
	for _, t := range s.current {
		if !among(t.text, "( ) { } [ ] , ;") {
			key = append(key, t.text)
		}
	}
	if key != nil {
		last := s.current[len(s.current)-1]
		s.statements = append(s.statements, Statement{
			Key:    strings.Join(key, " "),
			Line:   s.current[0].line,
			Last:   last.line + strings.Count(last.text, "\n"),
			tokens: s.current,
		})
	}
	s.current, s.heldAt = nil, -1
}

// linesOf reads a shell script or data, in which a line is a statement.
func linesOf(language Language, text string) (statements []Statement) {
	number := 0
	for line := range strings.Lines(text) {
		number++
		key := strings.Join(strings.Fields(line), " ")
		isComment := language == Shell && strings.HasPrefix(key, "#")
		key = strings.TrimSuffix(key, ",")
		if key != "" && !isComment {
			statements = append(statements, Statement{Key: key, Line: number, Last: number})
		}
	}
	return statements
}

// Missing lists the statements of one version that another lacks.
func Missing(from, in []Statement) (missing []Statement) {
	left := map[string]int{}
	for _, statement := range in {
		left[statement.Key]++
	}
	for _, statement := range from {
		left[statement.Key]--
		if left[statement.Key] < 0 {
			missing = append(missing, statement)
		}
	}
	return missing
}
