// Package body writes the Markdown that goes to GitHub. Whatever text it is
// given stays text there: it notifies nobody, links or closes no issue, holds
// no marker and fits the limit.
package body

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"pocketto/core/base/diag"
	"pocketto/core/base/markdown"
	"pocketto/core/base/secret"
	"pocketto/core/base/store"
)

// Limit is the most characters that GitHub takes in a body.
const Limit = 65536

// gap is a zero-width space: unseen, it ends any word that GitHub would act on.
const gap = "\u200b"

var (
	// A reference is #1, GH-1 or an issue's URL. Markdown drops backslashes before GitHub looks.
	references = regexp.MustCompile(`(?i)(#|gh\\*-|(?:issues|pull|discussions)\\*/)(\d)`)
	closers    = regexp.MustCompile(`(?i)((?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)[:\s]+\S*?(?:#|gh-|(?:issues|pull)/))(\d)`)
	markers    = regexp.MustCompile(`<(!--\s*pocket-)`)
	// An entity can spell any of those, but the three that Plain writes cannot.
	entities = regexp.MustCompile(`&(?:#|[A-Za-z]\w*;)`)
	openers  = strings.NewReplacer(
		"@", "@"+gap,
		"<", "<"+gap,
		"![^", "!"+gap+"["+gap+"^",
		"![", "!"+gap+"[",
		"[^", "["+gap+"^",
	)
)

// clean is text that may be published, cut short where no body could hold it.
func clean(text string) string {
	lines := strings.Split(secret.Redact(store.Normalise(diag.Shorten(text, 2*Limit))), "\n")
	for i, line := range lines {
		lines[i] = diag.Printable(line)
	}
	return strings.TrimRight(strings.Join(lines, "\n"), " \t\n")
}

// defuse breaks what GitHub acts on outside code.
func defuse(text string) string {
	text = entities.ReplaceAllStringFunc(text, func(entity string) string {
		if entity == "&lt;" || entity == "&gt;" || entity == "&amp;" {
			return entity
		}
		return "&" + gap + entity[1:]
	})
	return openers.Replace(references.ReplaceAllString(text, "${1}"+gap+"${2}"))
}

// unmark breaks our markers, which are found by their bytes, in code too.
func unmark(text string) string { return markers.ReplaceAllString(text, "<"+gap+"${1}") }

// defuseCode also breaks "fixes #1": a squash merge makes a commit message of a
// body, and there Markdown means nothing.
func defuseCode(text string) string { return closers.ReplaceAllString(unmark(text), "${1}"+gap+"${2}") }

func oneLine(text string, limit int) string {
	return diag.Shorten(markdown.Squeeze(clean(text)), limit)
}

// plain is one line with no formatting at all.
func plain(line string) string { return defuse(markdown.Plain(line)) }

// inline is text as one short line, which keeps only its code spans.
func inline(text string, limit int) string {
	line := oneLine(text, limit)
	var out strings.Builder
	for rest := line; rest != ""; {
		before, span, after, found := markdown.CutCode(rest)
		if !found {
			before, span, after = rest, "", ""
		} else if span == "" || strings.Contains(span, "`") || strings.HasPrefix(after, "`") || swallows.MatchString(before) {
			return plain(line)
		}
		// Plain trims, and the spaces beside a span must stay.
		words := strings.TrimSpace(before)
		out.WriteString(strings.Replace(before, words, plain(words), 1))
		rest = after
		if found {
			out.WriteString("`" + span + "`")
		}
	}
	return defuseCode(out.String())
}

// cell is inline for a table, where a bar ends the cell even inside code.
func cell(text string, limit int) string {
	if strings.Contains(text, "|") {
		return plain(oneLine(text, limit))
	}
	return inline(text, limit)
}

// code is a name as a code span.
func code(text string) string {
	return "`" + defuseCode(strings.ReplaceAll(oneLine(text, 300), "`", "'")) + "`"
}

// prose keeps Markdown's formatting within room characters, and lets none of it reach what follows.
func prose(text string, room int, rest string) string {
	return fit(clean(text), room, rest, func(text string) string {
		if _, err := markdown.Parse("", defuse(text)); err != nil {
			return markdown.Fence(defuseCode(text)) // nested past the limits
		}
		text = defuseCode(defuseAroundCode(text))
		return text + missingCloser(text)
	})
}

// quoted shows a document as it is, in an issue.
func quoted(text string, room int, rest string) string {
	return fit(clean(text), room, rest, func(text string) string { return markdown.Fence(unmark(text)) })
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
	text = strings.TrimRight(text, "\n")
	if length(text) <= room {
		return text
	}
	head := diag.Shorten(text, room-length(cutNote(rest)))
	return strings.TrimRight(head[:max(strings.LastIndexByte(head, '\n'), 0)], "\n") + cutNote(rest)
}

// titled is a section, or nothing if it would be empty.
func titled(heading, content string) string {
	if strings.TrimSpace(content) == "" {
		return ""
	}
	return heading + "\n" + content
}

// sections joins the parts that are not empty.
func sections(parts ...string) string {
	var out []string
	for _, part := range parts {
		part = strings.TrimRight(part, "\n")
		if part != "" {
			out = append(out, part)
		}
	}
	return strings.Join(out, "\n\n") + "\n"
}
