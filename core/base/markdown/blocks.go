// Package markdown tells the lines of a document that are structure from those
// that are only text, and escapes text that we put into Markdown.
package markdown

import (
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"

	"pocketto/core/base/diag"
)

// Kind is the block that a line belongs to.
type Kind uint8

// Nested is a heading inside a list or quote.
const (
	Prose Kind = iota
	Heading
	Nested
	Fenced
	Comment
	HTML
)

// Line is one line of a document.
type Line struct {
	Text   string
	Offset int
	Kind   Kind
	Opener int  // in a fence, comment or HTML block: the index of its first line
	Open   bool // that fence or comment is never closed
}

// Literal reports whether the line is quoted or commented out.
func (l Line) Literal() bool { return l.Kind == Fenced || l.Kind == Comment }

// Document is a Markdown file by lines.
type Document struct {
	File  string
	Text  string
	Lines []Line
}

// Parse classifies the lines of a text with LF line ends.
func Parse(file, source string) (*Document, error) {
	d := &Document{File: file, Text: source, Lines: make([]Line, 0, min(len(source)/24, 20_000))}
	offset := 0
	for line := range strings.Lines(source) {
		d.Lines = append(d.Lines, Line{Text: strings.TrimSuffix(line, "\n"), Offset: offset})
		offset += len(line)
	}
	if err := d.checkNesting(); err != nil {
		return nil, err
	}
	d.classifyFrom(d.classifyPlain())
	if err := d.checkHeadings(); err != nil {
		return nil, err
	}
	return d, nil
}

var blockParser = sync.OnceValue(func() parser.Parser {
	return parser.New(parser.WithDefaultParsers(false), parser.WithBlockParsers(
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized[parser.BlockParser](listParser{parser.NewListParser()}, 300),
		util.Prioritized[parser.BlockParser](listParser{parser.NewListItemParser()}, 400),
		util.Prioritized[parser.BlockParser](fenceParser{parser.NewFencedCodeBlockParser()}, 450),
		util.Prioritized[parser.BlockParser](indentedParser{parser.NewCodeBlockParser()}, 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(parser.NewBlockquoteParser(), 800),
		util.Prioritized(parser.NewHTMLBlockParser(), 900),
		util.Prioritized[parser.BlockParser](paragraphParser{parser.NewParagraphParser()}, 1000),
	))
})

// paragraphParser forgets a paragraph's text, which goldmark would go through again for inline marks.
type paragraphParser struct{ parser.BlockParser }

func (paragraphParser) Close(node ast.Node, _ text.Reader, _ parser.Context) {
	node.(*ast.Paragraph).SetSource(nil)
}

// classifyFrom gives goldmark the rest of the text, from a line at which no block is open.
func (d *Document) classifyFrom(first int) {
	if first == len(d.Lines) {
		return
	}
	base := d.Lines[first].Offset
	for i := first; i < len(d.Lines); i++ {
		d.Lines[i] = Line{Text: d.Lines[i].Text, Offset: d.Lines[i].Offset}
	}
	d.classify(blockParser().ParseStringSource(d.Text[base:]), base, true)
}

func (d *Document) classify(parent ast.Node, base int, top bool) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch block := node.(type) {
		case *ast.Heading:
			line := &d.Lines[d.LineAt(base+node.Pos())]
			line.Kind = Nested
			if top {
				line.Kind = Heading
			}
		case *ast.CodeBlock:
			if block.CodeBlockKind != ast.CodeBlockKindFenced {
				continue
			}
			first, last := d.extent(node, base, block.Value.Segments())
			if last+1 < len(d.Lines) && FenceMarks(d.Text[base+node.Pos():]).ClosedBy(d.Lines[last+1].Text) {
				d.mark(first, last+1, Fenced, false)
			} else {
				d.mark(first, last, Fenced, true)
			}
		case *ast.HTMLBlock:
			first, last := d.extent(node, base, block.Value.Segments())
			if block.HTMLBlockKind == ast.HTMLBlockKind2 {
				d.mark(first, last, Comment, !strings.Contains(d.Lines[last].Text, "-->"))
			} else {
				d.mark(first, last, HTML, false)
			}
		default:
			d.classify(node, base, false)
		}
	}
}

func (d *Document) extent(node ast.Node, base int, content []text.Segment) (first, last int) {
	first = d.LineAt(base + node.Pos())
	if len(content) == 0 {
		return first, first
	}
	return first, max(first, d.LineAt(base+content[len(content)-1].Stop-1))
}

func (d *Document) mark(first, last int, kind Kind, open bool) {
	for i := first; i <= last; i++ {
		d.Lines[i].Kind, d.Lines[i].Opener, d.Lines[i].Open = kind, first, open
	}
}

// LineAt is the index of the line that holds a byte.
func (d *Document) LineAt(offset int) int {
	return sort.Search(len(d.Lines), func(i int) bool { return d.Lines[i].Offset > offset }) - 1
}

// At is the place of a byte in a line, both counted from 0.
func (d *Document) At(line, at int) diag.Place {
	if line >= len(d.Lines) {
		return diag.Place{File: d.File, Line: line + 1, Column: 1}
	}
	source := d.Lines[line].Text
	return diag.Place{File: d.File, Line: line + 1, Column: utf8.RuneCountInString(source[:at]) + 1, Source: source}
}

// Between is the text of the lines from first up to, but without, end.
func (d *Document) Between(first, end int) string {
	if first >= end {
		return ""
	}
	last := d.Lines[end-1]
	return d.Text[d.Lines[first].Offset : last.Offset+len(last.Text)]
}

// SplitHeading takes "### Title" apart, with or without the space. The level
// is 0 for any other line.
func SplitHeading(line string) (level int, title string) {
	line = strings.TrimSpace(line)
	title = strings.TrimLeft(line, "#")
	level = len(line) - len(title)
	if closed := strings.TrimRight(title, "#"); strings.HasSuffix(closed, " ") {
		title = closed
	}
	return level, strings.TrimSpace(title)
}
