package guard

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/base/shell"
	"pocketto/core/base/world"
	"pocketto/core/model/locate"
)

// launcher judges Pocketto itself, and the programs that start another from a package. It reports that this was one.
func (c invocation) launcher() bool {
	name, args := c.Program(), c.Args()
	first, rest := "", args
	if at := slices.IndexFunc(args, func(arg string) bool { return !shell.IsFlag(arg) }); at >= 0 {
		first, rest = args[at], args[at+1:]
	}
	runsJavaScript := among(name, "npm pnpm yarn bun node")
	packaged, runsPackage := c.PackageRun()
	switch {
	case name == "pocketto" || name == "pocketto-pi":
		c.pocketto(args)
	case name == "pi" && hasOption(args, "", "--pocketto-grant"):
		c.deny("Only the user gives --pocketto-grant. Run the Pocketto command itself, and they will be asked.")
	case runsPackage:
		c.fetch(packaged)
	case runsJavaScript && (first == "pocketto" || c.isOurs(first)):
		c.pocketto(rest)
	case among(name, "pnpm yarn bun") && (among(first, sweepers) || isFormatter(first)):
		c.fetch(args)
	case strings.HasPrefix(name, "python") && len(args) > 1 && args[0] == "-m":
		c.fetch(args[1:])
	default:
		return false
	}
	return true
}

func (j *judge) isOurs(script string) bool {
	file := j.abs(script)
	return file == j.w.Program || strings.HasSuffix(file, "/pi-extension/cli.js") ||
		path.Base(world.Parent(file)) == ".bin" && strings.HasPrefix(shell.ProgramName(file), "pocketto")
}

// fetch judges what npx and its kin are asked to run.
func (c invocation) fetch(args []string) {
	for i, arg := range args {
		name, _, _ := strings.Cut(path.Base(strings.TrimPrefix(arg, "--package=")), "@")
		switch {
		case name == "pocketto-pi":
			c.deny("That fetches the original pocketto-pi, which has none of the gates. Give the same arguments to: " +
				locate.Shell(c.w).Command())
		case name == "pocketto" || name == "pocketto-wasi":
			c.pocketto(args[i+1:])
		case shell.IsFlag(arg):
			continue
		case c.launches < shell.MaxLaunches:
			fetched := c.with(append([]string{name}, args[i+1:]...)...)
			fetched.launches = c.launches + 1
			fetched.program()
		}
		return
	}
}

func (j *judge) pocketto(args []string) {
	decision := j.decisionOf(args)
	records := slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(recording, arg) })
	if j.workDir != "" && (decision.ID != "" || records) {
		j.deny(notItsOwnJudge)
	}
	j.ask(decision)
}
