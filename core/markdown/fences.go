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

// lookahead bounds the search for that closer, in lines.
const lookahead = 1000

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
	end := ownCloser(util.BytesToReadOnlyString(reader.Source()), line.Start+max(context.BlockOffset()-line.Padding, 0), line.Stop)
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
// start, or 0 when CommonMark should decide.
func ownCloser(source string, start, nextLine int) int {
	indent := source[strings.LastIndexByte(source[:start], '\n')+1 : start]
	marks := FenceMarks(source[start:nextLine])
	if marks == "" || indent == "" || strings.Contains(indent, ">") {
		return 0
	}
	end, lines := nextLine, 0
	for line := range strings.Lines(source[nextLine:]) {
		end += len(line)
		if lines++; lines > lookahead {
			break
		}
		lead := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
		if marks.MatchedBy(line) && line[len(lead)] != '>' && width(lead) <= width(indent)+3 {
			if marks.ClosedBy(line) {
				return end
			}
			break
		}
	}
	return 0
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
