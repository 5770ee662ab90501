package guard

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/state"
	"pocketto/core/world"
)

// session follows a script's folder and variables from command to command.
type session struct {
	*judge
	variables map[string]string
	depth     int
	expanded  int // bytes that variables have added
}

func (j *judge) shell(script string, powershell bool) {
	(&session{judge: j, variables: map[string]string{}}).script(script, powershell)
}

func (s *session) script(text string, powershell bool) {
	if s.depth == maxNesting {
		return
	}
	dirs := []string{s.w.Dir}
	s.depth++
	for _, command := range tokenize(text, powershell) {
		switch last := len(dirs) - 1; {
		case command.nesting > 0:
			dirs = append(dirs, s.w.Dir)
		case command.nesting < 0 && last > 0:
			s.w.Dir, dirs = dirs[last], dirs[:last]
		case s.refusal == "":
			s.command(command)
		}
	}
	s.depth--
	s.w.Dir = dirs[0]
}

const (
	maxWord      = 4096    // longer than any path
	maxExpansion = 1 << 20 // stops a variable that doubles or runs itself
)

// expand fills in the variables that the script itself has set.
func (s *session) expand(word string) string {
	parts := strings.Split(word, "$")
	for i, part := range parts[1:] {
		bare, braced := strings.CutPrefix(part, "{")
		rest := strings.TrimLeftFunc(bare, inName)
		name := bare[:len(bare)-len(rest)]
		value, known := s.variables[name]
		switch name {
		case "PWD":
			value, known = s.w.Dir, true
		case "HOME":
			value, known = s.abs("~"), true
		}
		if braced {
			rest, braced = strings.CutPrefix(rest, "}")
			known = known && braced
		}
		if parts[i+1] = "$" + part; known && s.expanded < maxExpansion {
			parts[i+1], s.expanded = value+rest, s.expanded+len(value)
		}
	}
	return strings.Join(parts, "")
}

func inName(r rune) bool {
	return r == '_' || r >= '0' && r <= '9' || r|0x20 >= 'a' && r|0x20 <= 'z'
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }

func operands(args []string) []string { return slices.DeleteFunc(slices.Clone(args), isFlag) }

// programName is a command word without its folder, case or Windows ending.
func programName(word string) string {
	name := strings.ToLower(path.Base(strings.ReplaceAll(word, `\`, "/")))
	return strings.TrimSuffix(strings.TrimSuffix(name, ".exe"), ".cmd")
}

// Words that only lead up to the real command.
var preludes = strings.Fields("! { if then elif else while until do time command builtin exec env export local sudo nohup nice timeout xargs")

func (s *session) command(command *simple) {
	for _, output := range command.outputs {
		s.each([]string{s.expand(output)}, s.write)
	}
	var words []string
	for _, written := range command.words {
		word := s.expand(written)
		name, value, assigns := strings.Cut(word, "=")
		switch {
		case words != nil:
			words = append(words, word)
		case assigns && strings.TrimFunc(name, inName) == "":
			s.variables[name] = value
		case word == "" || isFlag(word) || word[0] >= '0' && word[0] <= '9': // a prelude's option or duration
		case !slices.Contains(preludes, programName(word)):
			// A variable may hold a program together with its first arguments.
			if words = []string{word}; word != written && !strings.Contains(written, "/") && strings.TrimSpace(word) != "" {
				words = strings.Fields(word)
			}
		}
	}
	if words != nil {
		s.run(words[0], words[1:], command.input)
	}
}

// each judges the files that some words name.
func (s *session) each(words []string, judge func(file string)) {
	for _, word := range words {
		if word == "" || word == "/dev/null" || len(word) > maxWord {
			continue
		}
		file := s.abs(word)
		if judge(file); strings.ContainsAny(word, "*?[") {
			for _, match := range s.glob(file) {
				judge(match)
			}
		}
	}
}

func (s *session) run(program string, args []string, input string) {
	switch name := programName(program); name {
	case "cd", "pushd", "set-location":
		if dirs := operands(args); len(dirs) > 0 && len(dirs[0])+len(s.w.Dir) < maxWord {
			s.w.Dir = s.abs(dirs[0])
		}
	case "sh", "bash", "zsh", "dash", "pwsh", "powershell":
		if at := slices.IndexFunc(args, runsText); at >= 0 && at+1 < len(args) {
			input = args[at+1]
		}
		s.script(input, name[0] == 'p')
	case "for":
		if len(args) > 2 {
			s.variables[args[0]] = args[2]
		}
	case "eval":
		s.script(strings.Join(args, " "), false)
	case "pocketto", "pocketto-pi":
		s.pocketto(args)
	case "pi":
		if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "--pocketto-grant") }) {
			s.deny("Only the user gives --pocketto-grant. Run the Pocketto command itself, and they will be asked.")
		}
	case "npx", "bunx", "pnpx":
		s.fetch(args)
	case "npm", "pnpm", "yarn", "bun", "node":
		s.javaScript(args, input)
	default:
		s.writer(name, args, input)
	}
}

func runsText(flag string) bool {
	return strings.EqualFold(flag, "-command") || isFlag(flag) && flag[1] != '-' && strings.HasSuffix(flag, "c")
}

func (s *session) isOurs(script string) bool {
	file := s.abs(script)
	return file == s.w.Program || strings.HasSuffix(file, "/pi-extension/cli.js") ||
		path.Base(world.Parent(file)) == ".bin" && strings.HasPrefix(programName(file), "pocketto")
}

func (s *session) javaScript(args []string, input string) {
	at := slices.IndexFunc(args, func(arg string) bool { return !isFlag(arg) })
	switch {
	case at >= 0 && slices.Contains([]string{"exec", "x", "dlx"}, args[at]):
		s.fetch(args[at+1:])
	case at >= 0 && (s.isOurs(args[at]) || args[at] == "pocketto"):
		s.pocketto(args[at+1:])
	default:
		s.inline(append(slices.Clone(args), input))
	}
}

// fetch judges what npx and its kin are asked to run.
func (s *session) fetch(args []string) {
	for i, arg := range args {
		name, _, _ := strings.Cut(strings.TrimPrefix(arg, "--package="), "@")
		switch {
		case name == "pocketto-pi":
			s.deny("That fetches the original pocketto-pi, which has none of the gates. Give the same arguments to: " + state.Shell(s.w).Command())
		case name == "pocketto" || name == "pocketto-wasi":
			s.pocketto(args[i+1:])
		case isFlag(arg):
			continue
		}
		return
	}
}

func (s *session) pocketto(args []string) {
	decision := s.decisionOf(args)
	records := slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(recording, arg) })
	if s.workDir != "" && (decision.ID != "" || records) {
		s.deny(notItsOwnJudge)
	}
	s.ask(decision)
}
