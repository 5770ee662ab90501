package guard

import (
	"slices"
	"strings"

	"pocketto/core/base/shell"
)

// Claude Code gives an agent that has a shell no search tools, so a reviewer searches with these.
const readers = "ls cat head tail wc grep egrep fgrep rg find sed sort uniq cut tr nl diff cmp stat jq " +
	"cd pwd echo basename dirname realpath true"

var readingGit = strings.Fields(
	"diff show log grep blame status ls-files ls-tree cat-file rev-parse rev-list merge-base shortlog describe")

const reviewersShell = "A reviewer changes and runs nothing. Its shell takes pipes, but no variable, substitution " +
	"or output file. It runs Pocketto's `packet`, git commands that read, `sed -n 1,9p`, and: " +
	"ls, cat, head, tail, wc, grep, rg, find, sort, diff, jq."

// onlyReads reports a script that can change nothing.
func onlyReads(script string) bool {
	if !shell.IsPlain(script) {
		return false
	}
	commands, err := shell.Commands(script)
	mayChange := func(command *shell.Command) bool { return !reads(script, command) }
	return err == nil && !slices.ContainsFunc(commands, mayChange)
}

func reads(script string, command *shell.Command) bool {
	writes := slices.ContainsFunc(command.Outputs, func(file string) bool { return file != "/dev/null" })
	if writes || len(command.Words) == 0 {
		return false
	}
	if command.Wrappers != nil {
		return readsThroughXargs(script[command.Start:command.End])
	}
	// A path could lead to any program, so only the bare name counts.
	program, args := command.Words[0], command.Args()
	switch program {
	case "node":
		return len(args) > 1 && strings.HasSuffix(args[0], "/pi-extension/cli.js") && args[1] == "packet"
	case "pocketto":
		return len(args) > 0 && args[0] == "packet"
	case "git":
		call, _ := command.Git()
		configures := slices.ContainsFunc(call.Options, func(option string) bool { return option != "--no-pager" })
		return !configures && gitOnlyReads(append([]string{call.Subcommand}, call.Args...))
	}
	return among(program, readers) && !optionsWrite(program, args)
}

// readsThroughXargs allows only programs that no option makes write, since the input may hold options.
func readsThroughXargs(typed string) bool {
	words := strings.Fields(typed)
	if len(words) == 0 || words[0] != "xargs" {
		return false
	}
	for _, word := range words[1:] {
		if !among(word, "-0 -r -0r -r0 -n1 --null --no-run-if-empty") {
			return among(word, "grep egrep fgrep cat head tail wc ls stat")
		}
	}
	return false
}

// optionsWrite knows the options with which a reader writes a file or starts a program.
// Claude Code's grep and find are ugrep and bfs, which have more of them.
func optionsWrite(program string, args []string) bool {
	operands := shell.Operands(args)
	switch program {
	case "grep", "egrep", "fgrep":
		return hasPrefixed(args, "--filter --save --config --pager --view --query ---") || slices.Contains(args, "-Q")
	case "rg":
		return hasOption(args, "", "--pre --hostname-bin")
	case "find":
		return hasPrefixed(args, "-delete -rm -exec -ok -fprint -fls")
	case "sort":
		return hasOption(args, "o", "") || hasPrefixed(args, "--o --co")
	case "uniq":
		return len(operands) > 1
	case "sed":
		printsLines := len(operands) > 0 && strings.Trim(operands[0], "0123456789,$;p") == ""
		return !printsLines || len(operands)+len(onlyOptions(args, "-n")) != len(args)
	}
	return false
}

// gitOnlyReads judges the arguments of a reviewer's git. It also refuses the options
// that write a file or start a program, which git accepts abbreviated.
func gitOnlyReads(args []string) bool {
	if len(args) > 0 && args[0] == "branch" {
		return len(onlyOptions(args, "--show-current --list -a --all -r --remotes -v -vv")) == len(args)-1
	}
	if len(args) == 0 || !slices.Contains(readingGit, args[0]) {
		return false
	}
	pages := args[0] == "grep" && hasOption(args, "O", "")
	return !pages && !hasPrefixed(args, "--out --op --ext-")
}

func hasPrefixed(args []string, prefixes string) bool {
	for prefix := range strings.FieldsSeq(prefixes) {
		if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, prefix) }) {
			return true
		}
	}
	return false
}
