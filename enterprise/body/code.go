package body

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"

	"pocketto/core/base/markdown"
)

// commonMark finds code strictly, since Core's parser forgives what GitHub does
// not. It knows no HTML, because defuse leaves none.
var commonMark = parser.New(parser.WithDefaultParsers(false),
	parser.WithBlockParsers(
		util.Prioritized(parser.NewSetextHeadingParser(), 100),
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(parser.NewListParser(), 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
		util.Prioritized(parser.NewBlockquoteParser(), 800),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	),
	parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 100)),
)

var (
	// swallows matches the text before a backtick that may belong to a link: a bare URL, a target, a label or a definition.
	swallows = regexp.MustCompile(`(?i)(?:://|www\.)\S*$|\]\((?:[^)]*$|[^)]*["'(\\<])|\]\[[^\]]*$|\]:`)
	// tableRule is the line below a table's heading. A table is cut into cells before code is looked for.
	tableRule = regexp.MustCompile(`(?m)^[\s>|:]*-[ \t|:-]*$`)
)

// longTicks is more backticks than a span needs; parsers put limits on such runs.
var longTicks = strings.Repeat("`", 16)

// stretch is the bytes from start up to stop.
type stretch struct{ start, stop int }

// codeIn lists, in order, what GitHub surely shows as code.
func codeIn(text string) (found []stretch) {
	hasTable := tableRule.MatchString(text)
	_ = ast.Walk(commonMark.ParseStringSource(text), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		if block, ok := node.(*ast.CodeBlock); ok {
			for _, line := range block.Value.Segments() {
				found = append(found, stretch{line.Start, line.Stop})
			}
		}
		found = append(found, spansOf(node, text, hasTable)...)
		return ast.WalkContinue, nil
	})
	return found
}

// spansOf lists a block's code spans up to the first that GitHub may read
// otherwise, since its backticks would then pair differently from there on.
func spansOf(block ast.Node, text string, hasTable bool) (found []stretch) {
	from := max(block.Pos(), 0)
	for child := block.FirstChild(); child != nil; child = child.NextSibling() {
		span, ok := child.(*ast.CodeSpan)
		if !ok {
			continue
		}
		lines := span.Value.Indices()
		if len(lines) == 0 {
			break
		}
		whole := stretch{lines[0].Start, lines[len(lines)-1].Stop}
		before, content := text[from:whole.start], text[whole.start:whole.stop]
		inLink := swallows.MatchString(before)
		cutByTable := hasTable && strings.ContainsAny(content, "|\n")
		inDefinition := strings.HasPrefix(text[max(block.Pos(), 0):], "[") && strings.Contains(content, "]:")
		if inLink || cutByTable || inDefinition || strings.HasSuffix(before, longTicks) {
			break
		}
		found, from = append(found, whole), whole.stop
	}
	return found
}

// defuseAroundCode leaves code byte for byte, so that a command can be copied.
func defuseAroundCode(text string) string {
	var out strings.Builder
	var kept []stretch
	done := 0
	for _, code := range codeIn(text) {
		out.WriteString(defuse(text[done:code.start]))
		kept = append(kept, stretch{out.Len(), out.Len() + code.stop - code.start})
		out.WriteString(text[code.start:code.stop])
		done = code.stop
	}
	out.WriteString(defuse(text[done:]))
	// What was kept must still be code, now that the text around it has changed.
	if kept != nil && !slices.Equal(codeIn(out.String()), kept) {
		return defuse(text)
	}
	return out.String()
}

// missingCloser ends a fence that is left open.
func missingCloser(text string) string {
	source := text + "\n\nnext"
	if last, ok := commonMark.ParseStringSource(source).LastChild().(*ast.CodeBlock); ok {
		return "\n" + string(markdown.FenceMarks(source[last.Pos():]))
	}
	return ""
}
