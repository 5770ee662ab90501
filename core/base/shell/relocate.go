package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Relocate rewrites the paths in a script that start at the root or at "~". moved gives a path's
// replacement, or nothing to keep it. A path is a whole word, or what follows its first "=".
func Relocate(text string, moved func(path string) string) string {
	s, err := readScript(text)
	if err != nil {
		return text
	}
	each(s.statements, func(statement *syntax.Stmt) {
		if inner := s.inner(statement); inner != nil {
			s.rewriteInner(inner, func(text string) string { return Relocate(text, moved) })
		}
	})
	each(s.statements, func(word *syntax.Word) {
		var unused Command
		value := (&lister{variables: map[string]variable{}}).text(&unused, word)
		option, path := "", value
		if name, rest, found := strings.Cut(value, "="); found && !strings.Contains(name, "/") {
			option, path = name+"=", rest
		}
		// A pattern must stay outside the quotes.
		pattern := ""
		if at := strings.IndexAny(path, "*?[{"); at >= 0 && word.Lit() != "" {
			cut := max(strings.LastIndexByte(path[:at], '/'), 0)
			path, pattern = path[:cut], path[cut:]
		}
		hasDrive := len(path) > 2 && path[1] == ':'
		if !hasDrive && strings.IndexAny(path, "/~") != 0 || strings.ContainsAny(path, "$\n") {
			return
		}
		if to := moved(path); to != "" {
			s.replace(startOf(word), endOf(word), Quote(option+to)+pattern)
		}
	})
	return s.edited()
}

// StayIn is shell text after which a `cd` that ends up in one checkout goes on to the same folder
// of another. It catches the paths that are only known when the script runs.
func StayIn(tree, checkout, worktrees string) string {
	return `__pocketto_from=$(cd ` + Quote(checkout) + ` && pwd -P); cd() { builtin cd "$@" || return; ` +
		`set -- "$(pwd -P)/"; case $1 in "$__pocketto_from"/` + worktrees + `/*) ;; "$__pocketto_from"/*) ` +
		`set -- ` + Quote(tree) + `"${1#"$__pocketto_from"}"; if [ -d "$1" ]; then builtin cd "$1"; fi;; esac; }; ` +
		`command -v builtin >/dev/null || unset -f cd; `
}
