// Package testsource finds the tests in a source file, and what each can do. It reads tokens
// and brackets, not grammar: its answers lead to questions, never to refusals.
package testsource

import (
	"slices"
	"strings"
)

// File is the tests of a source file.
type File struct {
	Language Language
	Tests    []Test
	// Support is what stands outside the tests, such as helpers and tables, without the imports.
	Support []Statement

	helpers map[string]bool // the functions of the file that assert
}

// Test is one test, with its attributes or decorators.
type Test struct {
	Name       string
	IsComputed bool // the runner reports it under other names
	Statements []Statement
}

// Read never fails. A shell script has no tests of its own, only Support.
func Read(file, text string) *File {
	f := &File{Language: LanguageOf(file), helpers: map[string]bool{}}
	if f.Language == Data || f.Language == Shell {
		f.Support = linesOf(f.Language, text)
		return f
	}
	source := tokens(tokenize(f.Language, text))
	var support tokens
	for i := 0; i < len(source); {
		test, end := f.testAt(source, i)
		if test.Name != "" {
			test.Statements = statementsOf(f.Language, source[i:end])
			f.Tests = append(f.Tests, test)
		} else if importEnd := source.afterImport(i); importEnd > i {
			end = importEnd
		} else {
			end = max(end, i+1)
			support = append(support, source[i:end]...)
		}
		i = end
	}
	f.Support = statementsOf(f.Language, support)
	f.findHelpers()
	return f
}

// testAt reads the test that starts at a position. With no name, end is how far there is surely none.
func (f *File) testAt(source tokens, i int) (test Test, end int) {
	switch f.Language {
	case Go:
		return source.goTest(i)
	case JavaScript:
		return source.javaScriptTest(i)
	case Python:
		return source.pythonTest(i)
	case Rust:
		return source.rustTest(i)
	case Data, Shell:
	}
	return Test{}, i
}

func (ts tokens) goTest(i int) (test Test, end int) {
	name := ts.at(i + 1)
	suffix, isTest := strings.CutPrefix(name, "Test")
	goesOnInLowerCase := suffix != "" && suffix[0] >= 'a' && suffix[0] <= 'z'
	if ts.at(i) != "func" || !isTest || goesOnInLowerCase || name == "TestMain" {
		return Test{}, i
	}
	return Test{Name: name}, ts.after(ts.after(i + 2))
}

func (ts tokens) javaScriptTest(i int) (test Test, end int) {
	if !among(ts.at(i), "test it xit xtest fit") || ts.at(i-1) == "." {
		return Test{}, i
	}
	end = i + 1
	for ts.at(end) == "." {
		modifier := ts.at(end + 1)
		end += 2
		if among(modifier, "each for skipIf runIf") {
			end, test.IsComputed = ts.after(end), true
		} else if !among(modifier, "skip only todo fixme fails failing fail concurrent sequential serial") {
			return Test{}, i
		}
	}
	if ts.at(end) != "(" || end+1 >= len(ts) || !ts[end+1].isString() {
		return Test{}, min(end, len(ts))
	}
	test.Name = ts.at(end + 1)[1:]
	test.IsComputed = test.IsComputed || !among(ts.at(end+2), ", )") || strings.ContainsAny(test.Name, `$\`)
	return test, ts.after(end)
}

func (ts tokens) pythonTest(i int) (test Test, end int) {
	if !ts[i].startsLine || !among(ts.at(i), "@ def") && ts.at(i+1) != "def" {
		return Test{}, i
	}
	isFixture := false
	for end = i; end < len(ts) && ts.at(end) != "def"; end = ts.after(end) {
		isFixture = isFixture || ts.at(end) == "fixture"
		if ts.at(end) == "class" {
			return Test{}, end
		}
	}
	if isFixture || !strings.HasPrefix(ts.at(end+1), "test") {
		return Test{}, min(end+1, len(ts))
	}
	test.Name = ts.at(end + 1)
	for end++; end < len(ts) && (!ts[end].startsLine || ts[end].column > ts[i].column); {
		end = ts.after(end)
	}
	return test, end
}

func (ts tokens) rustTest(i int) (test Test, end int) {
	isMark := func(t token) bool { return among(t.text, "test rstest test_case") }
	isTest := false
	for end = i; ts.at(end) == "#" && ts.at(end+1) == "["; {
		attribute := ts[end:ts.after(end+1)]
		isTest = isTest || attribute.at(2) != "cfg" && slices.ContainsFunc(attribute, isMark)
		end += len(attribute)
	}
	for among(ts.at(end), "pub async") {
		end++
	}
	if !isTest || ts.at(end) != "fn" {
		return Test{}, end
	}
	test.Name = ts.at(end + 1)
	for end < len(ts) && ts.at(end) != "{" {
		end++
	}
	return test, ts.after(end)
}

// afterImport is the position that follows an import, or i if none starts there.
func (ts tokens) afterImport(i int) int {
	if !ts[i].startsLine || !among(ts.at(i), "import from use package const") {
		return i
	}
	end, isImport := i+1, ts.at(i) != "const"
	for end < len(ts) && !ts[end].startsLine && ts.at(end-1) != ";" {
		isImport = isImport || among(ts.at(end), "require import")
		if !isImport && ts.at(end-1) == "=" && ts.at(end) != "await" {
			return i
		}
		end = ts.after(end)
	}
	if !isImport {
		return i
	}
	return end
}
