package shell

import (
	"slices"
	"strings"
)

// role is what a command is there for, as far as its name tells. A later role says more about the code.
type role int

const (
	talk  role = iota // prints or filters: echo, tail, a grep that shows lines
	chore             // tidies or steers, and may well fail: rm, kill, export, break
	setUp             // what follows depends on it: cd, source, wait
	probe             // answers a question: test, grep -q
	work              // any other program, and so every test suite
)

func among(word, list string) bool { return word != "" && strings.Contains(" "+list+" ", " "+word+" ") }

const (
	talkers = "true : echo printf cat tail head tee less more sort uniq cut tr wc sed awk column nl tac fold ts " +
		"ls pwd date yes seq sleep env printenv tput logger"
	chores = "rm rmdir mkdir touch cp mv ln chmod kill pkill killall fuser dropdb createdb " +
		"export local declare readonly unset set shopt trap umask ulimit shift read break continue popd disown"
	probes   = "test [ which type hash command pgrep lsof"
	greps    = "grep egrep fgrep rg"
	tidyings = "clean down stop rm kill prune kill-port" // as in `make clean` or `docker compose down`
)

func (c *Command) role() role {
	program, operands := c.Program(), Operands(c.Args())
	switch {
	case among(program, "exit return") && !c.fails():
		return talk
	case among(program, greps) && slices.ContainsFunc(c.Args(), isQuiet), among(program, probes):
		return probe
	case among(program, talkers) && c.writesFile() && program != "tee":
		return chore
	case among(program, talkers), among(program, greps), c.showsState():
		return talk
	case program == "", among(program, chores):
		return chore
	case among(program, "cd pushd source . wait"):
		return setUp
	case !c.runsTests() && slices.ContainsFunc(operands[:min(len(operands), 2)], isTidying):
		return chore
	}
	return work
}

func isTidying(word string) bool { return among(word, tidyings) }

func isQuiet(flag string) bool {
	isLetters := IsFlag(flag) && flag[1] != '-'
	return flag == "--quiet" || flag == "--silent" || isLetters && strings.Contains(flag, "q")
}

func (c *Command) writesFile() bool {
	return slices.ContainsFunc(c.Outputs, func(file string) bool { return !strings.HasPrefix(file, "/dev/") })
}

func (c *Command) hasArg(list string) bool {
	return slices.ContainsFunc(c.Args(), func(arg string) bool { return among(arg, list) })
}

// showsState reports the commands with which people look around after a failure.
func (c *Command) showsState() bool {
	if git, isGit := c.Git(); isGit {
		return among(git.Subcommand, "status log show diff grep") && !c.hasArg("--exit-code --quiet -q --check")
	}
	return c.Program() == "journalctl" || among(c.Program(), "docker docker-compose podman kubectl") && c.hasArg("logs ps")
}

// neverEnds reports a monitor or a server, which has no result to wait for.
func (c *Command) neverEnds() bool {
	serves := among(c.Program(), launchers) && c.hasArg("dev serve runserver http.server")
	monitors := among(c.Program(), "ping watch top vmstat iostat tcpdump inotifywait") || c.hasArg("--follow")
	return (serves || monitors) && !c.runsTests()
}

// fails reports a command that is written in order to fail.
func (c *Command) fails() bool {
	exitsWithStatus := among(c.Program(), "exit return") && len(c.Args()) > 0 && c.Args()[0] != "0"
	return exitsWithStatus || c.Program() == "false"
}

const (
	testRunners = "vitest jest mocha ava tap pytest unittest tox nox rspec phpunit pest bats ctest nextest"
	launchers   = "npm npx pnpm pnpx yarn bun bunx deno node go cargo python python3 uv poetry pipenv make just mvn " +
		"mvnw gradle gradlew dotnet bundle rake rails mix swift flutter dart composer php playwright sh bash"
)

func (c *Command) runsTests() bool {
	if !among(c.Program(), launchers) {
		return c.Program() != "test" && namesTests(c.Program())
	}
	// The first word that is not about launching names what is launched.
	for _, arg := range c.Args() {
		name := ProgramName(arg)
		if name == "--test" || !IsFlag(arg) && namesTests(name) {
			return true
		}
		if !IsFlag(arg) && !among(name, "run exec x dlx artisan") && !among(name, launchers) {
			break
		}
	}
	return false
}

func namesTests(name string) bool {
	words := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(":-_.@", r) })
	switch {
	case len(words) == 0:
		return false
	case among(words[0], "run"):
		words = words[min(1, len(words)-1):]
	}
	return among(words[0], "test tests") || among(words[0], testRunners)
}

// OnlyTests reports whether text starts a well-known test runner, and no other program that does work.
func OnlyTests(text string) bool {
	s, err := readScript(text)
	if err != nil {
		return false
	}
	isOtherWork := func(c *Command) bool { return c.role() == work && !c.runsTests() && !c.onlyPublishes() }
	return slices.ContainsFunc(s.commands, (*Command).runsTests) && !slices.ContainsFunc(s.commands, isOtherWork)
}
