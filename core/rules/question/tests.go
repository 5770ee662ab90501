package question

// The tests before a change are matched with those after it, by name: in the same file
// or, if that is gone, in any, so that tests may move. What is left over was removed, or is new.

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/format/pathrole"
	"pocketto/core/format/review"
	"pocketto/core/format/testsource"
)

// source is one version of a file that holds tests.
type source struct {
	*testsource.File
	lines []string
}

// testFile is both versions of such a file, and the evidence that it gives.
type testFile struct {
	File
	old, now                                      source
	removed, changed, skipped, hollow, unreported evidence
}

// placed is a test of the new version that no old one has been matched with.
type placed struct {
	testsource.Test
	in      *testFile
	matched bool
	moved   bool // from another folder
}

// holdsTests knows that Rust keeps tests beside the code.
func (f File) holdsTests() bool { return f.Role == pathrole.Test || path.Ext(f.Path) == ".rs" }

func (f File) bearsOnTests() bool {
	return f.Role != pathrole.Code || f.holdsTests() || f.isTestScript()
}

func ofTests(work Work) (questions []review.Question) {
	files, unread := testFiles(work.Files)
	for _, test := range matchTests(files) {
		if !test.matched {
			test.in.judgeNew(test.Test, work.Commands)
		}
		if test.moved && outcomeOf(test.in.Path, test.Test, work.Commands) == absent {
			test.in.unreported.quote("+", test.in.now.lines, heading(test.Test))
		}
	}
	for _, f := range files {
		if f.Role == pathrole.Test {
			f.judgeSupport(work.Commands)
		}
		questions = append(questions, slices.Concat(
			f.removed.ask(TestRemoved, f.Path+": existing tests are gone or renamed. What covers them now?"),
			f.changed.ask(TestChanged, f.Path+": existing tests were changed. Does the task call for that?"),
			f.skipped.ask(Skipped, f.Path+": tests are skipped, to-do or cut short. Why is that right?"),
			f.hollow.ask(AssertsNothing, f.Path+": new tests seem to assert nothing. What would make each fail?"),
			f.unreported.ask(Unreported, f.Path+": no command reported a result for these. What runs them?"),
		)...)
	}
	return append(questions, askAbout(Unread, "These tests are too large to compare. Is any weakened?", unread)...)
}

func testFiles(changed []File) (files []*testFile, unread []string) {
	for _, file := range changed {
		switch {
		case !file.holdsTests():
		case file.isRead():
			old, now := readSource(file.Path, file.Before), readSource(file.Path, file.After)
			files = append(files, &testFile{File: file, old: old, now: now})
		case file.Role == pathrole.Test && file.Before.ID != "":
			unread = append(unread, file.Path+" "+file.After.ID)
		}
	}
	return files, unread
}

func readSource(file string, version Version) source {
	text := version.Text
	if isBinary := strings.Contains(text, "\x00"); isBinary {
		text = "binary content " + version.ID
	}
	return source{testsource.Read(file, text), strings.Split(text, "\n")}
}

// matchTests judges each old test, and returns the new version's.
func matchTests(files []*testFile) (tests []*placed) {
	waiting := map[[2]string][]*placed{}
	keysOf := func(f *testFile, test testsource.Test) [][2]string {
		var body strings.Builder
		for _, statement := range test.Statements {
			body.WriteString(statement.Key + "\n")
		}
		return [][2]string{{f.Path, body.String()}, {f.Path, test.Name}, {"", body.String()}, {"", test.Name}}
	}
	unmatched := map[*testFile][]testsource.Test{}
	for _, f := range files {
		unmatched[f] = slices.Clone(f.old.Tests)
		for _, test := range f.now.Tests {
			candidate := &placed{Test: test, in: f}
			tests = append(tests, candidate)
			for _, key := range keysOf(f, test) {
				waiting[key] = append(waiting[key], candidate)
			}
		}
	}
	// Names repeat across groups, so the surest matches are made first.
	const inOwnFile, inAnyFile = 2, 2
	for closeness := range inOwnFile + inAnyFile {
		for _, f := range files {
			// A new test elsewhere that happens to look the same does not replace one that a file has lost.
			if closeness >= inOwnFile && f.After.ID != "" {
				continue
			}
			unmatched[f] = slices.DeleteFunc(unmatched[f], func(old testsource.Test) bool {
				key := keysOf(f, old)[closeness]
				for len(waiting[key]) > 0 && waiting[key][0].matched {
					waiting[key] = waiting[key][1:]
				}
				if len(waiting[key]) > 0 {
					f.compare(old, waiting[key][0])
				}
				return len(waiting[key]) > 0
			})
		}
	}
	for _, f := range files {
		for _, test := range unmatched[f] {
			f.removed.quote("-", f.old.lines, heading(test))
		}
	}
	return tests
}

// heading is the first line of a test that holds its name.
func heading(test testsource.Test) testsource.Statement {
	holdsName := func(statement testsource.Statement) bool { return strings.Contains(statement.Key, test.Name) }
	named := test.Statements[max(slices.IndexFunc(test.Statements, holdsName), 0)]
	named.Last = named.Line
	return named
}

// compare lets a test gain anything but a way out.
func (f *testFile) compare(old testsource.Test, test *placed) {
	test.matched, test.moved = true, path.Dir(f.Path) != path.Dir(test.in.Path)
	now := test.in.now
	escapes := testsource.Missing(now.Escapes(test.Test), f.old.Escapes(old))
	if escapes != nil {
		test.in.skipped.quote("+", now.lines, escapes...)
	}
	gone := testsource.Missing(old.Statements, test.Statements)
	added := testsource.Missing(test.Statements, old.Statements)
	onlyMarked := len(gone) == 1 && escapes != nil && gone[0].Line == old.Statements[0].Line
	if gone != nil && !onlyMarked || slices.ContainsFunc(added, testsource.Statement.Swallows) {
		f.changed.quote("-", f.old.lines, gone...)
		f.changed.quote("+", now.lines, added...)
	}
}

func (f *testFile) judgeNew(test testsource.Test, commands []Command) {
	escapes, outcome := f.now.Escapes(test), outcomeOf(f.Path, test, commands)
	switch {
	case slices.ContainsFunc(escapes, func(escape testsource.Statement) bool { return !outcome.excuses(escape) }):
		f.skipped.quote("+", f.now.lines, escapes...)
	case outcome == skipped:
		f.skipped.quote("+", f.now.lines, heading(test))
	case !f.now.Asserts(test):
		f.hollow.quote("+", f.now.lines, test.Statements...)
	case outcome == absent:
		f.unreported.quote("+", f.now.lines, heading(test))
	}
}

// judgeSupport looks at what is outside the tests: helpers, tables, snapshots and whole shell scripts.
func (f *testFile) judgeSupport(commands []Command) {
	f.skipped.quote("+", f.now.lines, testsource.Missing(f.now.Switches(), f.old.Switches())...)
	gone := testsource.Missing(f.old.Support, f.now.Support)
	isNewScript := f.Before.ID == "" && f.now.Language == testsource.Shell && !strings.Contains(f.Path, "fixtures/")
	switch {
	case isNewScript && f.now.IsInert():
		f.hollow.add("the whole script")
		f.hollow.quote("+", f.now.lines, f.now.Support...)
	case isNewScript && pathrole.ByConvention(path.Base(f.Path)) && allPassOver(commands, f.Path, ""):
		f.unreported.add("the whole script")
	case f.After.ID == "" && len(f.old.Tests) == 0:
		f.removed.quote("-", f.old.lines, gone...)
	case f.After.ID != "" && gone != nil:
		f.changed.quote("-", f.old.lines, gone...)
		f.changed.quote("+", f.now.lines, testsource.Missing(f.now.Support, f.old.Support)...)
	}
}

// WithoutMoves drops the files that only moved, as long as a runner finds them as it did.
func WithoutMoves(files []File) []File {
	type identity struct {
		content, extension string
		role               pathrole.Role
		isNamedAsTest      bool
		testFolder         string // which a runner may not look in
	}
	identify := func(f File) identity {
		id := identity{content: f.Before.ID + f.After.ID, extension: path.Ext(f.Path), role: f.Role}
		id.isNamedAsTest = pathrole.ByConvention(path.Base(f.Path))
		language := testsource.LanguageOf(f.Path)
		namesItsTests := language != testsource.Shell && language != testsource.Data
		if id.isNamedAsTest && namesItsTests {
			id.testFolder = path.Dir(f.Path)
		}
		return id
	}
	deleted, added := map[identity]int{}, map[identity]int{}
	for _, f := range files {
		if f.After.ID == "" {
			deleted[identify(f)]++
		} else if f.Before.ID == "" {
			added[identify(f)]++
		}
	}
	return slices.DeleteFunc(files, func(f File) bool {
		partners := deleted
		if f.After.ID == "" {
			partners = added
		} else if f.Before.ID != "" {
			return false
		}
		id := identify(f)
		partners[id]--
		return partners[id] >= 0
	})
}
