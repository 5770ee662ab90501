package guard

import (
	"slices"
	"strings"
	"unicode"
)

// How formatters, fixers and patch are told to rewrite code.
const (
	rewritesAlways = "black isort rustfmt stylua patch"
	rewritesWithW  = "gofmt gofumpt goimports golines shfmt prettier"
	rewritesWithI  = "clang-format autopep8 yapf google-java-format swift-format"
	rewritesWithA  = "rubocop"

	rewritingOptions = "--write --fix --fix-only --in-place --apply --autocorrect"
	checkingOptions  = "--check --check-only -check --diff -diff --dry-run --verify-no-changes --version --help"

	// These rewrite when a subcommand, script or target has such a word, as in `cargo fmt` or `npm run lint:fix`.
	taskRunners = "go cargo deno dotnet mix terraform dart zig ruff biome golangci-lint " +
		"make just task npm pnpm yarn bun gradle gradlew mvn mvnw"
	rewritingTasks = "fmt format fix prettify spotlessapply apply"

	rewritingGo = "tidy get generate edit vendor" // after `go` or `go mod`

	// These rewrite snapshots, which may stand in the tests, when given -u.
	snapshotRunners = "vitest jest playwright"
	snapshotOptions = "-u --update --updateSnapshot --update-snapshots"
)

func isFormatter(program string) bool {
	return among(program, rewritesAlways+" "+rewritesWithW+" "+rewritesWithI+" "+rewritesWithA)
}

// rewritesCode reports a command that rewrites source files of its own choosing.
func rewritesCode(program string, args, operands []string) bool {
	// A script's options follow a "--".
	args = slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "--" })
	switch {
	case hasOption(args, "", checkingOptions), among(program, readers):
		return false
	case hasOption(args, "", rewritingOptions), among(program, rewritesAlways):
		return true
	case updatesSnapshots(program, args, operands), program == "go" && rewritesModule(operands):
		return true
	case among(program, rewritesWithW):
		return hasOption(args, "w", "")
	case among(program, rewritesWithI):
		return hasOption(args, "i", "")
	case among(program, rewritesWithA):
		return hasOption(args, "aAx", "")
	}
	if len(operands) > 0 && among(operands[0], "run run-script task") && program != "go" {
		operands = operands[1:]
	}
	return among(program, taskRunners) && len(operands) > 0 && isRewritingTask(operands[0])
}

func updatesSnapshots(program string, args, operands []string) bool {
	runsTests := among(program, "npm pnpm yarn bun") && slices.Contains(operands, "test")
	return (runsTests || among(program, snapshotRunners)) && hasOption(args, "", snapshotOptions)
}

func rewritesModule(operands []string) bool {
	if len(operands) > 0 && operands[0] == "mod" {
		operands = operands[1:]
	}
	return len(operands) > 0 && among(operands[0], rewritingGo)
}

func isRewritingTask(name string) bool {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	rewrites := slices.ContainsFunc(words, func(word string) bool { return among(word, rewritingTasks) })
	return rewrites && !slices.Contains(words, "check") && !slices.Contains(words, "test")
}

// formatter asks before a formatter rewrites a learner's code: the files that it names, or else the folder.
func (c invocation) formatter() {
	if c.workDir != "" || !rewritesCode(c.Program(), c.Args(), c.operands()) {
		return
	}
	namesFiles := false
	c.each(c.operands(), func(file string) {
		if c.stat(file).Exists() && !among(c.Program(), taskRunners) {
			namesFiles = true
			c.edit(file)
		}
	})
	if !namesFiles {
		c.takeOver(c.w.Dir, "rewrite it with "+c.Program())
	}
}
