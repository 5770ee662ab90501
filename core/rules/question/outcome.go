package question

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/format/pathrole"
	"pocketto/core/format/testoutput"
	"pocketto/core/format/testsource"
)

// outcome is what the commands, taken together, did with a new test.
type outcome testoutput.Fate

const (
	absent  = outcome(testoutput.Absent)
	unknown = outcome(testoutput.Unknown)
	skipped = outcome(testoutput.Skipped)
	ran     = outcome(testoutput.Ran)
)

// excuses knows a conditional skip that did not apply. A runner cannot see an early return, or what `only` shut out.
func (o outcome) excuses(escape testsource.Statement) bool {
	return o == ran && strings.Contains(strings.ToLower(escape.Key), "skip")
}

func outcomeOf(file string, test testsource.Test, commands []Command) outcome {
	if len(commands) == 0 || test.IsComputed {
		return unknown
	}
	// A suite may report another file's test of the same name, so a run of just this file knows better.
	ofFile := slices.DeleteFunc(slices.Clone(commands), func(command Command) bool { return !command.listsFile(file) })
	if len(ofFile) > 0 {
		commands = ofFile
	}
	best := absent
	for _, command := range commands {
		fate := outcome(command.Report.FateOf(test.Name))
		if fate != unknown || !command.passesOver(file, test.Name) {
			best = max(best, fate)
		}
	}
	return best
}

func allPassOver(commands []Command, file, name string) bool {
	mayRun := func(command Command) bool { return !command.passesOver(file, name) }
	return len(commands) > 0 && !slices.ContainsFunc(commands, mayRun)
}

func (c Command) words() []string {
	return strings.FieldsFunc(c.Text, func(r rune) bool { return strings.ContainsRune(" \t\n'\";&=", r) })
}

// listsFile reports a command that names a file, selects no tests in it, and names all that it ran.
func (c Command) listsFile(file string) bool {
	filters := strings.Fields("-t -k -m -g -run --grep --test-name-pattern --testNamePattern --test-only")
	isFilter := func(word string) bool { return slices.Contains(filters, word) }
	namesIt := func(word string) bool { return strings.HasSuffix("/"+file, "/"+path.Clean(word)) }
	return c.Report.ListsAll && slices.ContainsFunc(c.words(), namesIt) && !slices.ContainsFunc(c.words(), isFilter)
}

// passesOver reports a command that plainly selects other tests, for a runner whose output names none.
func (c Command) passesOver(file, name string) bool {
	words := c.words()
	if at := slices.Index(words, "-run"); at >= 0 && at+1 < len(words) && strings.Count(c.Text, "go test") == 1 {
		return !mayMatch(words[at+1], name)
	}
	namesAnother := func(word string) bool {
		isSource := testsource.LanguageOf(word) == testsource.LanguageOf(file)
		return isSource && pathrole.ByConvention(path.Base(word)) && !strings.ContainsAny(word, "*{$")
	}
	return !strings.Contains(c.Text, path.Base(file)) && slices.ContainsFunc(words, namesAnother)
}

// mayMatch reads a pattern of plain alternatives. Any other may match.
func mayMatch(pattern, name string) bool {
	pattern, _, _ = strings.Cut(pattern, "/")
	for choice := range strings.SplitSeq(pattern, "|") {
		choice = strings.Trim(choice, "^$()")
		if strings.ContainsAny(choice, `.*+?[(\`) || strings.Contains(name, choice) {
			return true
		}
	}
	return false
}
