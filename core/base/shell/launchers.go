package shell

// Some programs start another, and unlike a wrapper also do work of their own, so Commands lists
// them as they are. What they start is read here.

import (
	"slices"
	"strings"
)

const (
	findRunners   = "-exec -execdir -ok -okdir"
	packageValued = "-p --package -w --workspace --filter -F -C --dir --prefix --cwd --with --from --python --project"
	maxLaunches   = 4 // launchers within launchers
)

// started lists what a command comes down to: the commands that it launches, or else itself.
func (c *Command) started() []*Command { return c.startedWithin(maxLaunches) }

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
	switch rest := pastOptions(args, packageValued); {
	case program == "find":
		return findScripts(args)
	case among(program, "npx pnpx bunx uvx xvfb-run chronic unbuffer caffeinate"):
		return asScript(rest)
	case among(program, "npm pnpm yarn bun uv poetry pipenv bundle rbenv pyenv") && len(rest) > 0:
		runsProgram := rest[0] == "run" && among(program, "uv poetry pipenv")
		if runsProgram || among(rest[0], "exec x dlx") {
			return asScript(pastOptions(rest[1:], packageValued))
		}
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

// calledScript is the text of `npx --call=…`.
func (c *Command) calledScript() (script string, found bool) {
	for _, arg := range c.Args() {
		if script, found = strings.CutPrefix(arg, "--call="); found && among(c.Program(), "npx npm") {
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
	start := -1
	for i, arg := range args {
		switch {
		case start < 0 && among(arg, findRunners):
			start = i + 1
		case start >= 0 && among(arg, "; +"):
			scripts, start = append(scripts, asScript(args[start:i])...), -1
		}
	}
	return scripts
}
