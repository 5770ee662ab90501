package guard

// What a find command acts on is worked out by trying its expression on the real
// tree. Names, types and depths are tested. Any other test, such as an age, may
// go either way, so it protects nothing.

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/shell"
	"pocketto/core/base/world"
)

const (
	findActions = "-delete -print -print0 " + shell.FindRunners
	findBare    = "-depth -xdev -mount -follow -daystart -ls -quit -true -readable -writable -executable"
	maxFindArgs = 500 // keeps nested groups off the stack
)

// find judges -delete, and the commands that -exec runs.
func (c invocation) find() {
	args := c.Args()
	if slices.Contains(args, "-delete") {
		for _, file := range c.found() {
			c.remove(file)
		}
	}
	runs := shell.FindCommands(args)
	for _, words := range runs[:min(len(runs), maxFindArgs)] {
		script := diag.Shell{}.Words(withFound(words)...)
		commands, _ := shell.Commands(script)
		for _, command := range commands {
			command.From = c.Command
			if command.Program() != "find" {
				invocation{judge: c.judge, Command: command}.judgeAll()
			}
		}
	}
}

// A found path reaches a command as {}, and a script as its arguments.
var foundPath = strings.NewReplacer("{}", shell.Unknown, "$0", shell.Unknown, "$1", shell.Unknown, "$@", shell.Unknown)

func withFound(words []string) (replaced []string) {
	for _, word := range words {
		replaced = append(replaced, foundPath.Replace(word))
	}
	return replaced
}

// found lists the paths that a find command would act on or print.
func (c invocation) found() (files []string) {
	args := c.Args()
	for len(args) > 0 && among(args[0], "-H -L -P -E") {
		args = args[1:]
	}
	var roots []string
	for len(args) > 0 && !shell.IsFlag(args[0]) && !among(args[0], "( !") {
		roots, args = append(roots, args[0]), args[1:]
	}
	if roots == nil {
		roots = []string{"."}
	}
	expression := args[:min(len(args), maxFindArgs)]
	if !slices.ContainsFunc(expression, func(arg string) bool { return among(arg, findActions) }) {
		expression = slices.Concat([]string{"("}, expression, []string{")", "-print"})
	}
	for _, typed := range roots {
		c.each([]string{typed}, func(root string) {
			shown := typed
			if isPattern(typed) {
				shown = c.w.Show(root)
			}
			files = append(files, c.foundBelow(root, shown, expression)...)
		})
	}
	return files
}

func (j *judge) foundBelow(root, shown string, expression []string) (files []string) {
	least, most := depthLimit(expression, "-mindepth", 0), depthLimit(expression, "-maxdepth", maxWord)
	pruned := map[string]bool{}
	try := func(file, shown string, isDir bool, depth int) {
		trial := &findTrial{judge: j, args: expression, file: file, shown: shown, isDir: isDir}
		skipped := pruned[world.Parent(file)]
		if !skipped && depth >= least && depth <= most {
			trial.either(yes)
		}
		if skipped || trial.pruned {
			pruned[file] = true
		}
		if trial.acted {
			files = append(files, file)
		}
	}
	try(root, shown, j.stat(root).IsDir(), 0)
	for file, isDir := range j.walk(root) {
		below, _ := world.Rel(root, file)
		try(file, strings.TrimSuffix(shown, "/")+"/"+below, isDir, 1+strings.Count(below, "/"))
	}
	return files
}

func depthLimit(args []string, option string, otherwise int) int {
	if _, values := cutValues(args, "", option); values != nil {
		if limit, err := strconv.Atoi(values[0]); err == nil {
			return limit
		}
	}
	return otherwise
}

// truth is ordered, so that "and" is min, "or" is max, and "not" is negation.
type truth int

const (
	no truth = iota - 1
	maybe
	yes
)

func truthOf(holds bool) truth {
	if holds {
		return yes
	}
	return no
}

// findTrial reads an expression for one path. Each step is told whether find would reach it.
type findTrial struct {
	*judge
	args          []string
	file, shown   string
	isDir         bool
	acted, pruned bool
}

func (t *findTrial) nextIs(words string) bool { return len(t.args) > 0 && among(t.args[0], words) }

func (t *findTrial) take() (word string) {
	if len(t.args) > 0 {
		word, t.args = t.args[0], t.args[1:]
	}
	return word
}

func (t *findTrial) either(reached truth) truth {
	result := t.all(reached)
	for t.nextIs("-o -or") {
		t.take()
		result = max(result, t.all(min(reached, -result)))
	}
	return result
}

func (t *findTrial) all(reached truth) truth {
	result := yes
	for len(t.args) > 0 && !t.nextIs("-o -or )") {
		result = min(result, t.test(min(reached, result)))
	}
	return result
}

func (t *findTrial) test(reached truth) truth {
	switch name := t.take(); name {
	case "!", "-not":
		return -t.test(reached)
	case "(":
		result := t.either(reached)
		t.take()
		return result
	case "-name", "-iname":
		return findMatches(name, t.take(), path.Base(t.shown))
	case "-path", "-ipath", "-wholename":
		return findMatches(name, t.take(), t.shown)
	case "-type":
		kinds := t.take()
		return truthOf(t.isDir && strings.Contains(kinds, "d") || !t.isDir && strings.Contains(kinds, "f"))
	case "-empty":
		return truthOf(reached != no && !t.isDir && t.stat(t.file).Size == 0)
	case "-prune":
		t.pruned = t.pruned || reached == yes
	case "-maxdepth", "-mindepth":
		t.take()
	case "-a", "-and":
	default:
		return t.other(name, reached)
	}
	return yes
}

func (t *findTrial) other(name string, reached truth) truth {
	switch {
	case among(name, shell.FindRunners):
		_, t.args = shell.CutFindCommand(t.args)
	case !among(name, findActions+" "+findBare):
		t.take()
	}
	t.acted = t.acted || among(name, findActions) && reached != no
	return maybe
}

// findMatches lets a star cross slashes, as find does.
func findMatches(test, pattern, text string) truth {
	if strings.HasPrefix(test, "-i") {
		pattern, text = strings.ToLower(pattern), strings.ToLower(text)
	}
	return truthOf(matches(strings.ReplaceAll(pattern, "/", "\x00"), strings.ReplaceAll(text, "/", "\x00")))
}
