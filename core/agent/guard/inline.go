package guard

// A one-off program in Python, JavaScript or Ruby is read just far enough to see
// which paths its writing calls are given. An expression stands for the strings in
// it, joined as a path, and a name for the expression last assigned to it.

import (
	"slices"
	"strconv"
	"strings"
)

const interpreters = "python node bun deno ruby perl php"

// Calls, by what they do with their paths.
const (
	opening = "open openSync fopen" // these write if the mode says so
	writing = "writeFile writeFileSync appendFile appendFileSync writeTextFile writeTextFileSync createWriteStream " +
		"truncate truncateSync file_put_contents File.write Bun.write to_json"
	removing = "os.remove Deno.remove removeSync unlink unlinkSync rm rmSync rmtree rm_rf File.delete"
	copying  = "shutil.copy copy2 copyfile copyFile copyFileSync cp cpSync"
	moving   = "os.replace shutil.move rename renameSync mv"

	ofPathObject = "open write_text write_bytes touch unlink rename" // methods of Python's Path
)

func (c invocation) inline() {
	if !among(strings.TrimRight(c.Program(), "0123456789."), interpreters) {
		return
	}
	texts := append(slices.Clone(c.Args()), c.Input)
	if c.From != nil && c.From.Program() == "cat" {
		texts = append(texts, c.From.Input)
	}
	for _, text := range texts {
		program := snippet{invocation: c, tokens: lex(text), values: map[string]string{}}
		program.read()
	}
}

type snippet struct {
	invocation
	tokens []token
	values map[string]string

	suspected bool // every string has been judged
}

func (s *snippet) read() {
	for at, t := range s.tokens {
		if t.kind != identifier {
			continue
		}
		switch next := s.mark(at + 1); {
		case next == "(":
			s.call(at)
		case next == "=" && s.mark(at+2) != "=" && s.mark(at+2) != ">", next == "in", next == "of":
			s.values[t.text], _ = s.path(s.expression(at + 2))
		}
	}
}

// mark is the name or punctuation at a place, if that is what is there.
func (s *snippet) mark(at int) string {
	if at < 0 || at >= len(s.tokens) || s.tokens[at].kind == quoted {
		return ""
	}
	return s.tokens[at].text
}

// maxExpression keeps the reading linear.
const maxExpression = 64

// expression takes the tokens from a place to the end of an argument or statement.
func (s *snippet) expression(from int) []token {
	from = min(from, len(s.tokens))
	depth, end := 0, from
	for ; end < min(from+maxExpression, len(s.tokens)); end++ {
		mark := s.mark(end)
		depth += nesting(mark)
		if depth < 0 || depth == 0 && (mark == "\n" || among(mark, ", ; :")) {
			break
		}
	}
	return s.tokens[from:end]
}

// receiver takes the tokens before the dot at a place, as in `(base / "x").unlink`.
func (s *snippet) receiver(dot int) []token {
	depth, start := 0, dot
	for ; start > max(0, dot-maxExpression); start-- {
		mark := s.mark(start - 1)
		depth -= nesting(mark)
		isCall := s.mark(start) == "(" && s.tokens[start-1].kind == identifier
		continues := mark == "." || s.mark(start) == "." || nesting(mark) > 0 || isCall
		if depth < 0 || depth == 0 && !continues {
			break
		}
	}
	return s.tokens[start:dot]
}

func nesting(mark string) int {
	switch mark {
	case "(", "[", "{":
		return 1
	case ")", "]", "}":
		return -1
	}
	return 0
}

// path is what an expression stands for. It is not known if nothing in it has a value, as with a parameter.
func (s *snippet) path(tokens []token) (path string, known bool) {
	for i, t := range tokens {
		value, has := s.values[t.text]
		switch {
		case t.kind == quoted:
			value, has = s.interpolated(t.text), true
		case t.text == "argv" && i+2 < len(tokens):
			value, has = s.argument(tokens[i+2].text), true
		case i > 0 && tokens[i-1].text == "." && tokens[i-1].kind != quoted:
			continue
		}
		known = known || has
		if value == "" || len(path)+len(value) > maxWord {
			continue
		}
		if path != "" && tokens[i-1].text != "+" {
			path += "/"
		}
		path += value
	}
	return path, known
}

// interpolated fills in {name} and ${name}.
func (s *snippet) interpolated(text string) string {
	before, rest, _ := strings.Cut(text, "{")
	variable, after, _ := strings.Cut(rest, "}")
	if value := s.values[variable]; value != "" {
		return strings.TrimSuffix(before, "$") + value + after
	}
	return text
}

// argument is argv[index], where the program's own text or "-" is the first.
func (s *snippet) argument(index string) string {
	operands := s.operands()
	if at, err := strconv.Atoi(index); err == nil && at < len(operands) {
		return operands[at]
	}
	return ""
}

func (s *snippet) call(at int) {
	called, owner := s.mark(at), ""
	if s.mark(at-1) == "." {
		owner = s.mark(at - 2)
	}
	is := func(calls string) bool { return among(called, calls) || among(owner+"."+called, calls) }
	if !is(opening + " " + writing + " " + removing + " " + copying + " " + moving + " " + ofPathObject) {
		return
	}
	first := s.expression(at + 2)
	second := s.expression(at + 3 + len(first))
	if s.mark(at+2+len(first)) != "," {
		second = nil
	}
	onPath := owner != "" && is(ofPathObject) && !among(owner, "os io codecs fs promises File")
	namesOwnPaths := called == "rename" && second != nil || called == "unlink" && first != nil
	if onPath && !namesOwnPaths {
		first, second = s.receiver(at-1), first
	}
	switch {
	case is(opening) && !slices.ContainsFunc(second, isWritingMode):
	case is(removing):
		s.target(first, s.removeTree)
	case is(copying):
		s.target(second, s.write)
	case is(moving):
		s.target(first, s.move)
		s.target(second, s.write)
	default:
		s.target(first, s.write)
	}
}

func isWritingMode(t token) bool {
	return t.kind == quoted && strings.Trim(t.text, "rwaxbt+") == "" && strings.ContainsAny(t.text, "wax+")
}

// target judges the path that a call is given. If that is not known, any string of the program may be it.
func (s *snippet) target(tokens []token, judge func(file string)) {
	path, known := s.path(tokens)
	s.each([]string{path}, judge)
	if known || s.suspected {
		return
	}
	s.suspected = true
	for _, t := range s.tokens {
		if t.kind == quoted && len(t.text) < maxWord {
			s.deny(s.kept(s.abs(t.text)))
		}
	}
}
