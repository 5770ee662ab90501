package shell

// Some programs start another, and unlike a wrapper also do work of their own, so Commands lists
// them as they are. What they start is read here.

import (
	"slices"
	"strings"
)

const (
	// FindRunners are the actions of find that start a command.
	FindRunners = "-exec -execdir -ok -okdir"
	// MaxLaunches bounds the launchers within launchers that are followed.
	MaxLaunches = 4

	packageValued = "-p --package --workspace --filter -F -C --dir --prefix --cwd --with --from --python --project"
)

// started lists what a command comes down to: the commands that it launches, or else itself.
func (c *Command) started() []*Command { return c.startedWithin(MaxLaunches) }

func (c *Command) startedWithin(launches int) (all []*Command) {
	if launches == 0 {
		return []*Command{c}
	}
	for _, script := range c.launchedScripts() {
		commands, _ := Commands(script)
		for _, command := range commands {
			if command.Dir == "" {
				command.Dir = c.Dir
			}
			all = append(all, command.startedWithin(launches-1)...)
		}
	}
	if all == nil {
		return []*Command{c}
	}
	return all
}

func (c *Command) launchedScripts() []string {
	program, args := c.Program(), c.Args()
	if git, isGit := c.Git(); isGit {
		if at := slices.Index(git.Args, "foreach"); git.Subcommand == "submodule" && at >= 0 {
			return asScript(pastOptions(git.Args[at+1:], ""))
		}
		return nil
	}
	if script, found := c.calledScript(); found {
		return []string{script}
	}
	if words, runs := c.PackageRun(); runs {
		return asScript(pastOptions(words, c.packageOptions()))
	}
	switch {
	case program == "find":
		return findScripts(args)
	case among(program, "xvfb-run chronic unbuffer caffeinate"):
		return asScript(pastOptions(args, c.packageOptions()))
	case among(program, "parallel watch"):
		return []string{strings.Join(pastOptions(args, "-j --jobs -n --interval -I"), " ")}
	case program == "concurrently":
		return Operands(args)
	case program == "flock":
		fromFile := pastOptions(args, "-w --timeout -E")
		return asScript(pastOptions(fromFile[min(1, len(fromFile)):], ""))
	case among(program, "dotenv dotenvx mise doppler op") && slices.Contains(args, "--"):
		return asScript(args[slices.Index(args, "--")+1:])
	}
	return nil
}

// PackageRun is what npx, `uv run` and their kin are asked to run, after any options of their own, which it includes.
func (c *Command) PackageRun() (words []string, runs bool) {
	var verbs string
	switch program := c.Program(); {
	case among(program, "npx pnpx bunx uvx"):
		return c.Args(), true
	case among(program, "npm pnpm yarn bun bundle rbenv pyenv"):
		verbs = "exec x dlx"
	case among(program, "uv poetry pipenv pipx"):
		verbs = "run exec"
	default:
		return nil, false
	}
	rest := pastOptions(c.Args(), c.packageOptions())
	if len(rest) == 0 || !among(rest[0], verbs) {
		return nil, false
	}
	return rest[1:], true
}

// packageOptions are those that take a value. To pnpm, -w is the workspace's root and takes none.
func (c *Command) packageOptions() string {
	if c.Program() == "pnpm" {
		return packageValued
	}
	return packageValued + " -w"
}

// calledScript is the text of `npx --call=…`.
func (c *Command) calledScript() (script string, found bool) {
	for _, arg := range c.Args() {
		script, found = strings.CutPrefix(arg, "--call=")
		if found && among(c.Program(), "npx npm") {
			return script, true
		}
	}
	return "", false
}

func pastOptions(args []string, valued string) []string {
	for len(args) > 0 && IsFlag(args[0]) {
		_, _, args = cutOption(args, valued)
	}
	return args
}

// asScript spells a command's words as shell text. One word alone is such text already, as after `npx -c`.
func asScript(words []string) []string {
	if len(words) <= 1 {
		return words
	}
	var quoted []string
	for _, word := range words {
		quoted = append(quoted, Quote(word))
	}
	return []string{strings.Join(quoted, " ")}
}

func findScripts(args []string) (scripts []string) {
	for _, words := range FindCommands(args) {
		scripts = append(scripts, asScript(words)...)
	}
	return scripts
}

// FindCommands lists the words of each command that find's arguments run.
func FindCommands(args []string) (commands [][]string) {
	for len(args) > 0 {
		action := args[0]
		args = args[1:]
		if among(action, FindRunners) {
			var words []string
			words, args = CutFindCommand(args)
			commands = append(commands, words)
		}
	}
	return commands
}

// CutFindCommand splits what follows one of FindRunners at the ";" or "+" that ends its command.
func CutFindCommand(args []string) (words, rest []string) {
	end := slices.IndexFunc(args, func(arg string) bool { return arg == ";" || arg == "+" })
	if end < 0 {
		return args, nil
	}
	return args[:end], args[end+1:]
}
