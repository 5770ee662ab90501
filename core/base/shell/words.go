package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Folders that stand in a word, since only the caller can know them.
const (
	Start = "$(start)" // where the script began
	Top   = "$(top)"   // what `git rev-parse --show-toplevel` prints
)

type variable struct {
	value string
	from  *Command // what printed the Unknown in it
}

// IsFlag reports a word that is written as an option.
func IsFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

// Operands are the arguments that are not written as options, and all those after "--".
func Operands(args []string) []string {
	var rest []string
	if at := slices.Index(args, "--"); at >= 0 {
		args, rest = args[:at], args[at+1:]
	}
	return append(slices.DeleteFunc(slices.Clone(args), IsFlag), rest...)
}

func (l *lister) assign(command *Command, assigns []*syntax.Assign) {
	for _, assign := range assigns {
		var source Command
		value := l.text(&source, assign.Value)
		if assign.Array != nil {
			var items []string
			for _, item := range assign.Array.Elems {
				items = append(items, l.text(&source, item.Value))
			}
			value = strings.Join(items, " ")
		}
		if assign.Name == nil || assign.Naked {
			continue
		}
		if assign.Append {
			value = l.variables[assign.Name.Value].value + value
			l.spend(len(value))
		}
		l.variables[assign.Name.Value] = variable{value, source.From}
		command.Assigns = append(command.Assigns, assign.Name.Value)
	}
}

// words expands braces and variables. It splits a variable that stands alone, unquoted, and an array.
func (l *lister) words(command *Command, written []*syntax.Word) []string {
	var words []string
	for _, word := range written {
		if splits(word.Parts) {
			words = append(words, strings.Fields(l.text(command, word))...)
			continue
		}
		braced := *word
		if hasFewBraces(word) {
			syntax.SplitBraces(&braced)
		}
		words = append(words, l.alternatives(command, braced.Parts)...)
	}
	return words
}

func splits(parts []syntax.WordPart) bool {
	if len(parts) != 1 {
		return false
	}
	if quoted, isQuoted := parts[0].(*syntax.DblQuoted); isQuoted {
		return splits(quoted.Parts) && quoted.Parts[0].(*syntax.ParamExp).Index != nil
	}
	_, isVariable := parts[0].(*syntax.ParamExp)
	return isVariable
}

// hasFewBraces keeps the nesting of braces, which the parser does not see, off the stack.
func hasFewBraces(word *syntax.Word) bool {
	count := 0
	for _, part := range word.Parts {
		if literal, isLiteral := part.(*syntax.Lit); isLiteral {
			count += strings.Count(literal.Value, "{")
		}
	}
	return count <= 32
}

func (l *lister) alternatives(command *Command, parts []syntax.WordPart) []string {
	words := []string{""}
	for len(parts) > 0 {
		var endings []string
		if braces, isBraces := parts[0].(*syntax.BraceExp); isBraces {
			for _, element := range braces.Elems {
				endings = append(endings, l.alternatives(command, element.Parts)...)
			}
			parts = parts[1:]
		} else {
			plain := 1
			for plain < len(parts) && !isBraceExp(parts[plain]) {
				plain++
			}
			endings, parts = []string{l.joined(command, parts[:plain], unquoted)}, parts[plain:]
		}
		words = l.product(words, endings)
	}
	return words
}

func isBraceExp(part syntax.WordPart) bool {
	_, is := part.(*syntax.BraceExp)
	return is
}

func (l *lister) product(starts, endings []string) []string {
	if len(starts) == 1 && starts[0] == "" {
		return endings
	}
	var words []string
	for _, start := range starts {
		for _, ending := range endings {
			if !l.spend(len(start) + len(ending) + 16) {
				return nil
			}
			words = append(words, start+ending)
		}
	}
	return words
}

// The characters that a backslash escapes.
const (
	unquoted   = "" // any
	inQuotes   = "$`\"\\"
	inDocument = "$`\\"
)

func (l *lister) text(command *Command, word *syntax.Word) string {
	if word == nil {
		return ""
	}
	return l.joined(command, word.Parts, unquoted)
}

func (l *lister) document(command *Command, redirect *syntax.Redirect) string {
	if redirect.Hdoc == nil {
		return ""
	}
	if isLiteralDocument(redirect) {
		return redirect.Hdoc.Lit()
	}
	return l.joined(command, redirect.Hdoc.Parts, inDocument)
}

func isLiteralDocument(redirect *syntax.Redirect) bool {
	delimiter := redirect.Word.Lit()
	return delimiter == "" || strings.Contains(delimiter, `\`)
}

func (l *lister) joined(command *Command, parts []syntax.WordPart, escapable string) string {
	var text strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text.WriteString(unescaped(part.Value, escapable))
		case *syntax.SglQuoted:
			text.WriteString(singleQuoted(part))
		case *syntax.DblQuoted:
			text.WriteString(l.joined(command, part.Parts, inQuotes))
		case *syntax.ParamExp:
			command.Literal = false
			text.WriteString(l.variable(command, part))
		default:
			command.Literal = false
			text.WriteString(l.substitution(command, part))
		}
	}
	return text.String()
}

func unescaped(text, escapable string) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		escapes := text[i] == '\\' && i+1 < len(text)
		if escapes && (escapable == unquoted || strings.IndexByte(escapable, text[i+1]) >= 0) {
			i++
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

// singleQuoted also reads the escapes of $'…' that C and Go share.
func singleQuoted(part *syntax.SglQuoted) string {
	if !part.Dollar {
		return part.Value
	}
	var out strings.Builder
	for rest := part.Value; rest != ""; {
		char, _, tail, err := strconv.UnquoteChar(rest, '\'')
		if err != nil {
			char, tail = rune(rest[0]), rest[1:]
		}
		out.WriteRune(char)
		rest = tail
	}
	return out.String()
}

func (l *lister) variable(command *Command, part *syntax.ParamExp) string {
	l.subshell(func() { l.within(part) })
	if part.Param == nil {
		return Unknown
	}
	name := part.Param.Value
	known, isSet := l.variables[name]
	keepsValue := part.Exp == nil || part.Exp.Op >= syntax.DefaultUnset && part.Exp.Op <= syntax.AssignUnsetOrNull
	isTransformed := part.Length || part.Excl || part.Slice != nil || part.Repl != nil
	switch {
	case !keepsValue || isTransformed:
	case isSet && l.spend(len(known.value)):
		if known.from != nil {
			command.From = known.from
		}
		return known.value
	case name == "PWD":
		return l.here()
	case name == "HOME":
		return "~"
	}
	return "$" + name
}

func (l *lister) here() string {
	l.spend(len(l.dir))
	if l.dir == "" {
		return Start
	}
	return Join(Start, l.dir)
}

func (l *lister) substitution(command *Command, part syntax.WordPart) string {
	before := len(l.commands)
	l.subshell(func() { l.within(part) })
	if len(l.commands) == before {
		return Unknown
	}
	if len(l.commands) == before+1 {
		switch strings.Join(l.last().Words, " ") {
		case "pwd":
			return l.here()
		case "git rev-parse --show-toplevel":
			return Top
		}
	}
	command.From = l.last()
	return Unknown
}
