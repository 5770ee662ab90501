// Package body writes the Markdown that goes to GitHub. Whatever text it is
// given stays text there: it notifies nobody, links or closes no issue, holds
// no marker and fits the limit.
package body

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"

	"pocketto/core/diag"
	"pocketto/core/markdown"
	"pocketto/core/store"
)

// Limit is the most characters that GitHub takes in a body.
const Limit = 65536

// gap is a zero-width space: unseen, it ends any word that GitHub would act on.
const gap = "\u200b"

var (
	secrets = regexp.MustCompile(`\b(?:gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{30,}|(?:AKIA|ASIA)[A-Z0-9]{16}\b|xox[abprs]-[\w-]{20,}|sk-[\w-]*[A-Za-z0-9]{32}[\w-]*)` +
		`|-----BEGIN [A-Z ]*PRIVATE KEY-----(?s:.*?-----END [A-Z ]*PRIVATE KEY-----|[\w\s+/=]*)`)
	passwords = regexp.MustCompile(`(://[^\s/:@]*:)[^\s/]+@`)
	// A reference is #1, GH-1 or an issue's URL. Markdown drops backslashes before GitHub looks.
	references = regexp.MustCompile(`(?i)(#|gh\\*-|(?:issues|pull|discussions)\\*/)(\d)`)
	// An entity can spell any of those, but the three that Plain writes cannot.
	entities = regexp.MustCompile(`&(?:#|[A-Za-z]\w*;)`)
	openers  = strings.NewReplacer("@", "@"+gap, "<", "<"+gap, "![", "!"+gap+"[")
)

// Redact removes what is recognisably a secret.
func Redact(text string) string {
	return passwords.ReplaceAllString(secrets.ReplaceAllString(text, "[redacted]"), "${1}[redacted]@")
}

// clean is text that may be published, cut short where no body could hold it.
func clean(text string) string {
	lines := strings.Split(Redact(store.Normalise(diag.Shorten(text, 2*Limit))), "\n")
	for i, line := range lines {
		lines[i] = diag.Printable(line)
	}
	return strings.TrimRight(strings.Join(lines, "\n"), " \t\n")
}

// defuse works on the characters, inside code too: a squash merge makes a
// commit message of a body, and there Markdown means nothing.
func defuse(text string) string {
	text = entities.ReplaceAllStringFunc(text, func(entity string) string {
		if entity == "&lt;" || entity == "&gt;" || entity == "&amp;" {
			return entity
		}
		return "&" + gap + entity[1:]
	})
	return openers.Replace(references.ReplaceAllString(text, "${1}"+gap+"${2}"))
}

// inline is text as one short line, fit for a table cell or a bullet.
func inline(text string, limit int) string {
	return defuse(markdown.Plain(diag.Shorten(markdown.Squeeze(clean(text)), limit)))
}

// code is a name as a code span.
func code(text string) string {
	return "`" + defuse(strings.ReplaceAll(diag.Shorten(markdown.Squeeze(clean(text)), 300), "`", "'")) + "`"
}

// prose keeps Markdown's formatting within room characters, and lets none of it reach what follows.
func prose(text string, room int, rest string) string {
	return fit(clean(text), room, rest, func(text string) string {
		text = defuse(text)
		if _, err := markdown.Parse("", text); err != nil {
			return markdown.Fence(text) // nested past the limits
		}
		return text + missingCloser(text)
	})
}

// commonMark finds blocks strictly, since Core's parser forgives what GitHub does not.
var commonMark = parser.New(parser.WithDefaultParsers(false), parser.WithBlockParsers(
	util.Prioritized(parser.NewSetextHeadingParser(), 100),
	util.Prioritized(parser.NewThematicBreakParser(), 200),
	util.Prioritized(parser.NewListParser(), 300),
	util.Prioritized(parser.NewListItemParser(), 400),
	util.Prioritized(parser.NewCodeBlockParser(), 500),
	util.Prioritized(parser.NewATXHeadingParser(), 600),
	util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
	util.Prioritized(parser.NewBlockquoteParser(), 800),
	util.Prioritized(parser.NewParagraphParser(), 1000),
))

// missingCloser ends a fence that is left open.
func missingCloser(text string) string {
	source := text + "\n\nnext"
	if last, ok := commonMark.ParseStringSource(source).LastChild().(*ast.CodeBlock); ok {
		return "\n" + string(markdown.FenceMarks(source[last.Pos():]))
	}
	return ""
}

// quoted shows a document as it is. In a fence only markers, which are found by their bytes, have any effect.
func quoted(text string, room int, rest string) string {
	return fit(clean(text), room, rest, func(text string) string {
		return markdown.Fence(strings.ReplaceAll(text, "<!-- pocket-", "<"+gap+"!-- pocket-"))
	})
}

func length(text string) int { return utf8.RuneCountInString(text) }

// fit renders as much of text as there is room for, and then says where the rest is.
func fit(text string, room int, rest string, render func(string) string) string {
	rendered := render(text)
	for kept := length(text); length(rendered) > room && kept > 1; {
		kept = max(int(int64(kept)*int64(room)/int64(length(rendered)))-100, 1)
		rendered = render(diag.Shorten(text, kept)) + cutNote(rest)
	}
	return rendered
}

func cutNote(rest string) string {
	return "\n\n_Cut to fit GitHub's limit. The rest is in " + rest + "._"
}

// fitLines keeps the whole lines of our own Markdown that there is room for.
func fitLines(text string, room int, rest string) string {
	if text = strings.TrimRight(text, "\n"); length(text) <= room {
		return text
	}
	head := diag.Shorten(text, room-length(cutNote(rest)))
	return strings.TrimRight(head[:max(strings.LastIndexByte(head, '\n'), 0)], "\n") + cutNote(rest)
}

// sections joins the parts that are not empty.
func sections(parts ...string) string {
	var out []string
	for _, part := range parts {
		if part = strings.TrimRight(part, "\n"); part != "" {
			out = append(out, part)
		}
	}
	return strings.Join(out, "\n\n") + "\n"
}
