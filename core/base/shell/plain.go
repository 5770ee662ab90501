package shell

import "mvdan.cc/sh/v3/syntax"

// IsPlain reports a script of simple commands and pipelines, whose words are just as they are
// written. Such a script does nothing that Commands does not list.
func IsPlain(script string) bool {
	statements, err := parseUpToFault(script)
	plain := err == nil && len(script) <= maxPath
	for _, statement := range statements {
		syntax.Walk(statement, func(node syntax.Node) bool {
			switch node.(type) {
			case nil, *syntax.Stmt, *syntax.BinaryCmd, *syntax.CallExpr, *syntax.Redirect:
			case *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
			default:
				plain = false
			}
			return plain
		})
	}
	return plain
}
