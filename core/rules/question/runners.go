package question

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/base/jsondoc"
	"pocketto/core/format/pathrole"
	"pocketto/core/format/review"
	"pocketto/core/format/testsource"
)

// narrowing is the words with which a new configuration runs fewer tests, or lets them fail.
var narrowing = []string{
	"exclude", "ignore", "deselect", "passwithnotests", "norecursedirs", "pattern", "grep", "retr", " -k", " -m",
	"--co", "= false",
}

// ofRunners asks about changes to what the test commands mean. A project's first set-up is none.
func ofRunners(work Work) (questions []review.Question) {
	for _, file := range work.Files {
		if !file.isRead() {
			continue
		}
		old, now := settings(file, file.Before.Text, work.Commands), settings(file, file.After.Text, work.Commands)
		gone, added := testsource.Missing(old, now), testsource.Missing(now, old)
		narrows := slices.ContainsFunc(added, func(s testsource.Statement) bool { return holdsAny(s.Key, narrowing) })
		extends := file.Role != pathrole.Manifest && old != nil && added != nil
		isFirstScript := (file.isTestScript() || file.startsRunner(work.Commands)) && file.Before.ID == ""
		if gone == nil && !narrows && !extends || isFirstScript {
			continue
		}
		var e evidence
		for _, line := range gone {
			e.add("- " + line.Key)
		}
		for _, line := range added {
			e.add("+ " + line.Key)
		}
		headline := file.Path + ": how the tests are run has changed. Do they all still run, and can they fail?"
		questions = append(questions, e.ask(RunnerChanged, headline)...)
	}
	return questions
}

func holdsAny(text string, words []string) bool {
	lower := strings.ToLower(text)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(lower, word) })
}

// settings is the lines of a file that say how tests are run.
func settings(file File, text string, commands []Command) []testsource.Statement {
	name := strings.ToLower(path.Base(file.Path))
	isRun := func(word string) bool {
		return slices.ContainsFunc(commands, func(c Command) bool { return slices.Contains(c.words(), word) })
	}
	switch {
	case file.Role == pathrole.Runner, file.isTestScript(), file.startsRunner(commands):
	case file.Role != pathrole.Manifest:
		return nil
	case name == "package.json":
		text = packageSettings(text, isRun)
	case among(path.Ext(name), ".toml", ".cfg"):
		text = tomlSettings(text)
	case among(name, "makefile", "gnumakefile", "justfile"):
		text = recipes(text, isRun)
	default:
		return nil
	}
	return testsource.Read("settings.sh", text).Support
}

// isTestScript reports a script among the code that runs the tests.
func (f File) isTestScript() bool {
	isScript := f.Role == pathrole.Code && testsource.LanguageOf(f.Path) == testsource.Shell
	return isScript && holdsAny("/"+path.Base(f.Path), []string{"test", "/check.", "/verify.", "/ci."})
}

// startsRunner knows a script of any name by a command that names it, and prints a runner's results.
func (f File) startsRunner(commands []Command) bool {
	isScript := f.Role == pathrole.Code && testsource.LanguageOf(f.Path) == testsource.Shell
	namesIt := func(word string) bool { return strings.HasSuffix("/"+f.Path, "/"+path.Clean(word)) }
	runsIt := func(command Command) bool {
		return command.Report.Run > 0 && slices.ContainsFunc(command.words(), namesIt)
	}
	return isScript && slices.ContainsFunc(commands, runsIt)
}

func among(word string, choices ...string) bool { return slices.Contains(choices, word) }

func packageSettings(text string, isRun func(string) bool) string {
	value, _ := jsondoc.Parse(text)
	manifest, _ := value.(*jsondoc.Object)
	var lines []string
	if scripts := manifest.Child("scripts"); scripts != nil {
		for _, script := range scripts.Members {
			command := jsondoc.Compact(script.Value)
			isPlaceholder := strings.Contains(command, "no test specified")
			if !isPlaceholder && (strings.Contains(script.Key, "test") || isRun(script.Key)) {
				lines = append(lines, script.Key+": "+command)
			}
		}
	}
	for _, runner := range []string{"jest", "vitest", "mocha", "ava"} {
		if manifest.Has(runner) {
			lines = append(lines, runner+": "+jsondoc.Compact(manifest.Get(runner)))
		}
	}
	return strings.Join(lines, "\n")
}

// tomlSettings keeps pytest's and cargo's tables of tests, and the keys that switch tests off.
func tomlSettings(text string) string {
	var kept strings.Builder
	inTests := false
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "[") {
			inTests = holdsAny(line, []string{"pytest", "[test]"})
		}
		key, _, _ := strings.Cut(line, " =")
		if inTests || among(key, "test", "autotests", "doctest", "harness") && strings.Contains(line, "false") {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// recipes keeps the targets that run tests.
func recipes(text string, isRun func(string) bool) string {
	var kept strings.Builder
	inTests := false
	for line := range strings.Lines(text) {
		if isRecipe := line[0] <= ' '; !isRecipe {
			target, _, isRule := strings.Cut(line, ":")
			inTests = isRule && (strings.Contains(target, "test") || isRun(target))
		}
		if inTests {
			kept.WriteString(line)
		}
	}
	return kept.String()
}
