package markdown

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// People indent fences loosely: the closer sits a column further in, or a line
// of the content falls out of the list item. CommonMark then pairs the wrong
// fences, and text becomes structure. The parsers here end an indented fence
// where its writer did, at its own closer.

// spentKey holds the bytes that searches for a closer have read in vain. They
// stop at a few times the file's size, which keeps the time linear.
var spentKey = parser.NewContextKey()

// closerKey holds the offset just past the closer of the open indented fence.
var closerKey = parser.NewContextKey()

// Marks is the run of backticks or tildes that opens a fence.
type Marks string

// FenceMarks is the run that a line starts with, or empty if it is no fence.
func FenceMarks(line string) Marks {
	line = strings.TrimLeft(line, "> \t")
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	return Marks(line[:len(line)-len(strings.TrimLeft(line, line[:1]))])
}

// MatchedBy reports whether a line starts with marks at least as long.
func (m Marks) MatchedBy(line string) bool {
	return m != "" && strings.HasPrefix(string(FenceMarks(line)), string(m))
}

// ClosedBy reports whether a line has such marks and nothing else.
func (m Marks) ClosedBy(line string) bool {
	return m.MatchedBy(line) && strings.Trim(line, "> \t\n") == string(FenceMarks(line))
}

type fenceParser struct{ parser.BlockParser }

func (fenceParser) CanAcceptIndentedLine() bool { return true }

func (p fenceParser) Open(parent ast.Node, reader text.Reader, context parser.Context) (ast.Node, parser.State) {
	_, line := reader.PeekLine()
	source, end := util.BytesToReadOnlyString(reader.Source()), 0
	if spent, _ := context.Get(spentKey).(int); spent < 2*len(source)+1<<20 {
		var found bool
		end, found = ownCloser(source, line.Start+max(context.BlockOffset()-line.Padding, 0), line.Stop)
		if !found {
			context.Set(spentKey, spent+end-line.Stop)
			end = 0
		}
	}
	if end == 0 && context.BlockIndent() > 3 {
		return nil, parser.NoChildren
	}
	node, state := p.BlockParser.Open(parent, reader, context)
	if node != nil && end > 0 {
		context.Set(closerKey, end)
	}
	return node, state
}

// ownCloser is the offset past the closer of an indented fence that opens at
// start. When CommonMark should decide, it is where the search stopped.
func ownCloser(source string, start, nextLine int) (end int, found bool) {
	indent := source[strings.LastIndexByte(source[:start], '\n')+1 : start]
	marks := FenceMarks(source[start:nextLine])
	if marks == "" || indent == "" || strings.Contains(indent, ">") {
		return nextLine, false
	}
	end = nextLine
	for line := range strings.Lines(source[nextLine:]) {
		end += len(line)
		lead := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		if marks.MatchedBy(line) && line[len(lead)] != '>' && width(lead) <= width(indent)+3 {
			return end, marks.ClosedBy(line)
		}
	}
	return end, false
}

func width(indent string) int { return len(indent) + 3*strings.Count(indent, "\t") }

func (p fenceParser) Continue(node ast.Node, reader text.Reader, context parser.Context) parser.State {
	end, ok := context.Get(closerKey).(int)
	if !ok {
		return p.BlockParser.Continue(node, reader, context)
	}
	_, line := reader.PeekLine()
	reader.AdvanceToEOL()
	if line.Stop >= end {
		context.Set(closerKey, nil)
		return parser.Close
	}
	node.(*ast.CodeBlock).Value.AppendSegment(line)
	return parser.Continue | parser.NoChildren
}

// listParser keeps a list open for as long as a fence inside it is.
type listParser struct{ parser.BlockParser }

func (p listParser) Continue(node ast.Node, reader text.Reader, context parser.Context) parser.State {
	if context.Get(closerKey) != nil {
		return parser.Continue | parser.HasChildren
	}
	return p.BlockParser.Continue(node, reader, context)
}

// indentedParser ends indented code at each line, so that a fence can open on the next.
type indentedParser struct{ parser.BlockParser }

func (indentedParser) Continue(ast.Node, text.Reader, parser.Context) parser.State {
	return parser.Close
}
