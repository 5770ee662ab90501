package shell

import (
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// parseUpToFault reads text as bash does, and keeps the statements before a fault.
func parseUpToFault(text string) ([]*syntax.Stmt, error) {
	var statements []*syntax.Stmt
	var fault error
	parser := syntax.NewParser(syntax.Variant(syntax.LangBash))
	for statement, err := range parser.StmtsSeq(shallow{strings.NewReader(text)}) {
		if err != nil {
			fault = err
		} else if fault == nil {
			statements = append(statements, statement)
		}
	}
	return statements, fault
}

// shallow stops the parser, which recurses without a limit, before it overflows a host's stack.
// Feeding it a little at a time gives us the chance to look.
type shallow struct{ text *strings.Reader }

const (
	maxFrames = 500
	sip       = 64 // bytes
)

func (s shallow) Read(into []byte) (int, error) {
	var frame [1]uintptr
	// Walking the stack is dear, and most commands are over within one sip.
	midway := s.text.Len() > 0 && int64(s.text.Len()) < s.text.Size()
	if midway && runtime.Callers(maxFrames, frame[:]) > 0 {
		return 0, ErrTooComplex
	}
	return s.text.Read(into[:min(len(into), sip)])
}
