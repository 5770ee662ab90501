package trial

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/format/review"
)

// Command is one of the task's, which has passed with the change.
type Command struct {
	Text     string
	MustFail bool // its step says "verify FAIL"
	RanTests bool // a runner that we know reported in it
}

// Step is a command to run without the change.
type Step struct {
	Text string
	// Builds marks one that only makes what a later one tests. Its result does not count.
	Builds bool
}

// Steps picks the most focused commands that there are, and the builds that come before them.
func Steps(commands []Command, tests []string) (steps []Step) {
	isFocused := func(c Command) bool { return namesAny(c.Text, tests) || selectsTests(c.Text) }
	for _, isChosen := range []func(Command) bool{
		func(c Command) bool { return c.MustFail },
		func(c Command) bool { return c.RanTests && isFocused(c) },
		func(c Command) bool { return namesAny(c.Text, tests) && !onlyInspects(c.Text) },
		func(c Command) bool { return c.RanTests },
		func(c Command) bool { return !builds(c) && !onlyInspects(c.Text) },
	} {
		var pending []Step
		for _, command := range commands {
			if isChosen(command) {
				steps, pending = append(append(steps, pending...), Step{Text: command.Text}), nil
			} else if builds(command) {
				pending = append(pending, Step{Text: command.Text, Builds: true})
			}
		}
		if steps != nil {
			break
		}
	}
	return steps
}

func words(command string) []string {
	return strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune(" \t\n'\"=:;&|()", r) })
}

func hasWord(command string, wanted ...string) bool {
	return slices.ContainsFunc(words(command), func(word string) bool { return slices.Contains(wanted, path.Base(word)) })
}

func builds(c Command) bool {
	isBuild := hasWord(c.Text, "build", "compile", "tsc", "generate") || c.Text == "make"
	return isBuild && !c.RanTests && !hasWord(c.Text, "test", "check", "--noEmit")
}

// onlyInspects reports a linter, which fails for a missing file whatever the tests are worth.
func onlyInspects(command string) bool {
	return !hasWord(command, "test") && hasWord(command, "lint", "eslint", "biome", "prettier", "ruff", "flake8",
		"mypy", "vet", "gofmt", "golangci-lint", "clippy", "fmt", "shellcheck", "typecheck", "--noEmit")
}

func selectsTests(command string) bool {
	return hasWord(command, "-run", "-k", "-t", "-g", "--grep", "--test-name-pattern", "--testNamePattern")
}

// namesAny reports whether a command names one of the files, with or without its endings, or a Go test's package.
func namesAny(command string, files []string) bool {
	named := map[string]bool{}
	for _, word := range words(command) {
		named[path.Base(strings.TrimSuffix(word, "/..."))] = true
	}
	return slices.ContainsFunc(files, func(file string) bool {
		name := path.Base(file)
		stem, _, _ := strings.Cut(name, ".")
		folder := path.Base(path.Dir(file))
		namesPackage := path.Ext(file) == ".go" && folder != "." && named[folder]
		return named[name] || stem != "test" && named[stem] || namesPackage
	})
}

var interpreters = strings.Fields("sh bash node tsx bun deno python python3 pytest ruby perl php")

// Script is the file, among those taken out, that a command hands to an interpreter. It may be the test itself.
func Script(command string, code []string) string {
	isArgument := false
	for _, word := range words(command) {
		if strings.HasPrefix(word, "-") {
			continue
		}
		isIt := func(file string) bool { return strings.HasSuffix("/"+file, "/"+path.Clean(word)) }
		if isArgument && slices.ContainsFunc(code, isIt) {
			return word
		}
		isArgument = slices.Contains(interpreters, path.Base(word))
	}
	return ""
}

// Statuses of the shell and of timeout(1).
const (
	timedOut      = 124
	notExecutable = 126
	notFound      = 127
	killed        = 137
	terminated    = 143
)

// Doubt says why a command's failure is no proof, or is empty. Idle is a runner that found no test.
func Doubt(failed review.CommandResult, idle string) string {
	const pytestFoundNone = 5
	if failed.Exit == nil {
		return failed.Summary
	}
	switch status := *failed.Exit; {
	case status == notExecutable, status == notFound:
		return "lacks a program"
	case status == timedOut, status == killed, status == terminated:
		return "was stopped"
	case status == 0, idle == "pytest" && status == pytestFoundNone:
		return "runs no test"
	}
	return ""
}
