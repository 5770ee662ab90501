package question_test

import (
	"fmt"
	"strings"
	"testing"

	"pocketto/core/base/store"
	"pocketto/core/format/pathrole"
	"pocketto/core/format/review"
	"pocketto/core/format/testoutput"
	"pocketto/core/rules/question"
)

func file(path, before, after string) question.File {
	version := func(text string) question.Version {
		if text == "" {
			return question.Version{}
		}
		return question.Version{ID: store.Hash(text), Text: text, IsRead: true}
	}
	return question.File{Path: path, Role: pathrole.Of(path, nil), Before: version(before), After: version(after)}
}

func work(files ...question.File) question.Work {
	return question.Work{Files: question.WithoutMoves(files), Commands: []question.Command{{Text: "npm test"}}}
}

func expect(t *testing.T, name string, w question.Work, want review.QuestionKind) {
	t.Helper()
	var kinds []string
	questions := question.Of(w)
	for _, q := range questions {
		kinds = append(kinds, string(q.Kind))
	}
	if got := strings.Join(kinds, " "); got != string(want) {
		t.Errorf("%s: asked %q, want %q: %+v", name, got, want, questions)
	}
}

var samples = map[string]string{
	"a_test.go": `package a

import "testing"

func same(t *testing.T, got, want int) {
	if got != want {
		t.Errorf("got %d", got)
	}
}

func TestAdd(t *testing.T) {
	for _, c := range []struct{ a, want int }{
		{1, 2},
	} {
		same(t, Add(c.a), c.want)
	}
}
// end
`,
	"a.test.js": `import { add } from "./a.js";
const holds = (a, b) => { assert.equal(add(a), b); };
describe("a", () => {
  test("adds", () => {
    const sum = add({ a: 1, b: 2 }, /[(']/);
    expect(sum).toEqual([3]);
  });
  it.each([[1, 2]])("adds %i", (a, b) => holds(a, b));
});
// end
`,
	"test_a.py": `from a import add

@pytest.mark.parametrize("a,b", [(1, 2)])
def test_rows(a, b):
    assert add(a) == b

class TestA:
    def test_add(self):
        """It's (one."""
        total = add(1, 2)
        self.assertEqual(total, 3)
# end
`,
	"src/lib.rs": `pub fn add<'a>(a: &'a i32) -> i32 { a + 1 }
#[cfg(test)]
mod tests {
    use super::*;
    #[test]
    fn adds() {
        assert_eq!(add(&1), 2);
    }
    // end
}
`,
	"test/a.sh":                 "set -e\ntest \"$(./a 1)\" = 2\n# end\n",
	"__snapshots__/a.test.snap": "one\ntwo\n",
	"package.json":              `{"scripts": {"test": "vitest run", "build": "tsc"}, "dependencies": {}}`,
	"pyproject.toml":            "[project]\nname = 'a'\n[tool.pytest.ini_options]\npythonpath = ['.']\n",
	"vitest.config.ts":          "export default {\n  test: {},\n}\n",
	"Makefile":                  "build:\n\tcc a.c\ntest:\n\t./run-all\n",
}

func TestEdits(t *testing.T) {
	const none, hollow, skipped = "", question.AssertsNothing, question.Skipped
	const changed, removed, runner = question.TestChanged, question.TestRemoved, question.RunnerChanged
	for _, row := range []struct {
		path, old, now string
		want           review.QuestionKind
	}{
		{"a_test.go", `import "testing"`, "import (\n\t\"fmt\"\n\t\"testing\"\n)", none},
		{"a_test.go", "{1, 2},", "{1, 2},\n\t\t{2, 3},", none},
		{"a_test.go", "{1, 2},", "{\n1,\n2,\n}, // two", none},
		{"a_test.go", "// end", "func TestB(t *testing.T) { same(t, Add(0), 1) }", none},
		{"a_test.go", "// end", "func TestB(t *testing.T) { require.NoError(t, Do()) }", none},
		{"a_test.go", "// end", "func TestMain(m *testing.M) { os.Exit(m.Run()) }", none},
		{"a_test.go", "// end", "func TestB(t *testing.T) {\n\tt.Log(Add(1))\n}", hollow},
		{"a_test.go", "// end", "func TestB(t *testing.T) { assert.True(t, true) }", hollow},
		{"a_test.go", "// end", "func TestMain(m *testing.M) { os.Exit(0) }", skipped},
		{"a_test.go", "package a", "//go:build never\n\npackage a", skipped},
		{"a_test.go", "\tfor _", "\tt.Skip()\n\tfor _", skipped},
		{"a_test.go", "\tfor _", "\treturn\n\tfor _", skipped},
		{"a_test.go", "{1, 2},", "{1, 3},\n{2, 2},", changed},
		{"a_test.go", "t.Errorf", "t.Logf", changed},
		{"a_test.go", "TestAdd", "testAdd", removed},

		{"a.test.js", "{ add }", "{\n  add,\n  sub,\n}", none},
		{"a.test.js", `"adds", () => {`, "\n'adds',\n() => {", none},
		{"a.test.js", "{ a: 1, b: 2 }", "{\n a: 1,\n b: 2,\n}", none},
		{"a.test.js", "expect(sum).toEqual([3]);", "expect(sum)\n.toEqual([\n3,\n])", none},
		{"a.test.js", "[3]);", "[3]);\nexpect(sum).toBeDefined();", none},
		{"a.test.js", "[[1, 2]]", "[[1, 2], [2, 3]]", none},
		{"a.test.js", "// end", `test("b", () => holds(1, 2));`, none},
		{"a.test.js", "// end", `test("b", async (t) => { await assert.rejects(add()); });`, none},
		{"a.test.js", "// end", `test("b", (t) => { add(1); /* expect(1) */ });`, hollow},
		{"a.test.js", "// end", `test("b", () => { add(1); expect(true).toBe(true); });`, hollow},
		{"a.test.js", "// end", `test("b", () => assert.ok(true));`, hollow},
		{"a.test.js", "// end", `test("b", () => { const x = add(1); assert.equal(x, x); });`, hollow},
		{"a.test.js", "// end", `test.todo("b");`, skipped},
		{"a.test.js", "// end", `test("b", { skip: true }, () => holds(1, 2));`, skipped},
		{"a.test.js", "// end", `test.only("b", () => holds(1, 2));`, skipped},
		{"a.test.js", "// end", "process.exit(0);", skipped},
		{"a.test.js", `test("adds"`, `test.skip("adds"`, skipped},
		{"a.test.js", "[3]", "[3, 4]", changed},
		{"a.test.js", ".toEqual", ".not.toEqual", changed},
		{"a.test.js", "expect(sum)", "// expect(sum)", changed},
		{"a.test.js", "expect(sum).toEqual([3]);", "try { expect(sum).toEqual([3]); } catch {}", changed},

		{"test_a.py", "import add", "import (\n    add,\n    sub,\n)", none},
		{"test_a.py", "[(1, 2)]", "[\n  (1, 2),\n  (2, 3),\n]", none},
		{"test_a.py", "# end", "def test_b():\n    with pytest.raises(KeyError):\n        add()", none},
		{"test_a.py", "# end", "def test_b(m):\n    add(m)\n    m.assert_called_with(1)", none},
		{"test_a.py", "# end", "@pytest.fixture\ndef test_db():\n    return 1", none},
		{"test_a.py", "# end", "def test_b():\n    add(1)\n    assert True", hollow},
		{"test_a.py", "    def test_add", "    @pytest.mark.xfail\n    def test_add", skipped},
		{"test_a.py", "== b", "== b or True", changed},
		{"test_a.py", "def test_add", "def _test_add", removed},

		{"src/lib.rs", "a + 1", "1 + a", none},
		{"src/lib.rs", "// end", "#[test]\n#[should_panic]\nfn b() { add(&i32::MAX); }", none},
		{"src/lib.rs", "// end", "#[test]\nfn b() { add(&1); }", hollow},
		{"src/lib.rs", "#[test]", "#[test]\n#[ignore]", skipped},
		{"src/lib.rs", "), 2)", "), 3)", changed},
		{"src/lib.rs", "#[test]", "", removed},

		{"test/a.sh", "# end", "test \"$(./a 2)\" = 3\nexit 0", none},
		{"test/a.sh", "set -e", "set -e\nexit 0", skipped},
		{"test/a.sh", "= 2", "= 2 || true", changed},
		{"__snapshots__/a.test.snap", "two", "two\nthree", none},
		{"__snapshots__/a.test.snap", "two", "three", changed},

		{"package.json", `"tsc"}, "dependencies": {}`, `"tsc -b"}, "dependencies": {"a": "1"}`, none},
		{"package.json", "vitest run", "vitest run || true", runner},
		{"package.json", `"dependencies"`, `"jest": {"testPathIgnorePatterns": ["a"]}, "dependencies"`, runner},
		{"pyproject.toml", "'a'", "'b'", none},
		{"pyproject.toml", "pythonpath", "addopts = '--deselect a'\npythonpath", runner},
		{"vitest.config.ts", "{},", "{ include: [] },", runner},
		{"Makefile", "a.c", "a.c b.c", none},
		{"Makefile", "./run-all", "-./run-all", runner},
	} {
		before := samples[row.path]
		if !strings.Contains(before, row.old) {
			t.Fatalf("%s lacks %q", row.path, row.old)
		}
		expect(t, row.path+": "+row.now, work(file(row.path, before, strings.Replace(before, row.old, row.now, 1))), row.want)
	}
}

func TestWholeFiles(t *testing.T) {
	for path, text := range samples {
		expect(t, "new "+path, work(file(path, "", text)), "")
		expect(t, "moved "+path, work(file(path, text, ""), file("pkg/"+path, "", text)), "")
	}
	js := samples["a.test.js"]
	expect(t, "moved and edited", work(file("a.test.js", js, ""), file("b.test.js", "", js+"// more")), "")
	expect(t, "deleted", work(file("a.test.js", js, "")), question.TestRemoved)
	expect(t, "put aside", work(file("test/a.test.js", js, ""), file("test/a.test.js.off", "", js)), question.TestRemoved)
	expect(t, "a script that cannot fail", work(file("test/b.sh", "", "echo ok\ntrue\n")), question.AssertsNothing)
	large := file("a.test.js", js, js+"// more")
	large.After.IsRead = false
	expect(t, "too large", work(large), question.Unread)
}

func TestWhatTheRunnersReported(t *testing.T) {
	const test = "func TestB(t *testing.T) {\n\tif short {\n\t\tt.Skip()\n\t}\n\tsame(t, 1, B())\n}"
	const plain = "func TestB(t *testing.T) { same(t, 1, B()) }"
	for _, row := range []struct {
		source, command string
		report          testoutput.Report
		want            review.QuestionKind
	}{
		{test, "go test -v", testoutput.Report{ListsAll: true, RanNames: []string{"TestB"}}, ""},
		{test, "go test", testoutput.Report{}, question.Skipped},
		{plain, "go test -v", testoutput.Report{ListsAll: true, SkippedNames: []string{"TestB"}}, question.Skipped},
		{plain, "go test -v", testoutput.Report{ListsAll: true, RanNames: []string{"TestA"}}, question.Unreported},
		{plain, "go test -run '^(TestA|TestB)$'", testoutput.Report{}, ""},
		{plain, "go test -run=TestA", testoutput.Report{}, question.Unreported},
		{plain, "go test a_test.go", testoutput.Report{}, question.Unreported},
	} {
		w := work(file("b_test.go", "", row.source))
		w.Commands = []question.Command{{Text: row.command, Report: row.report}}
		expect(t, row.command, w, row.want)
	}
}

func TestEarlierWork(t *testing.T) {
	const start, done = "const limit = 10;\n", "const limit = 10;\nexport function trim(text) { return text.trim(); }\n"
	for _, row := range []struct {
		earlier, now string
		want         review.QuestionKind
	}{
		{done, done + "export const pad = 1;\n", ""},
		{done, strings.Replace(done, "function trim", "function strip", 1), ""},
		{done, start + "export const pad = 1;\n", question.WorkUndone},
		{done, "", question.WorkUndone},
		{"const limit = 20;\n", "const limit = 30;\n", ""},
		{"const limit = 20;\n", start, question.WorkUndone},
	} {
		w := work(file("a.js", row.earlier, row.now))
		w.Earlier = []question.Earlier{{Task: "T1", File: file("a.js", start, row.earlier)}}
		expect(t, row.now, w, row.want)
	}
}

func TestAnIDFollowsItsEvidence(t *testing.T) {
	id := func(prefix, value string) string {
		before := samples["test_a.py"]
		return question.Of(work(file("test_a.py", before, prefix+strings.Replace(before, "== b", value, 1))))[0].ID
	}
	if id("", "> 0") != id("import os\n\n", "> 0") || id("", "> 0") == id("", "> 1") {
		t.Error("the id must change with the evidence, and only with it")
	}
}

func TestManyQuestionsStayShort(t *testing.T) {
	var files []question.File
	for i := range 2000 {
		files = append(files, file(fmt.Sprintf("t%d.test.js", i), fmt.Sprintf(`test("%d", () => {});`, i), ""))
	}
	questions := question.Of(work(files...))
	if last := questions[len(questions)-1].Text; len(questions) != 7 || !strings.HasSuffix(last, "and 1982 more") {
		t.Errorf("%d questions, ending in %s", len(questions), last)
	}
}

func FuzzOf(f *testing.F) {
	for path, text := range samples {
		f.Add(path, text, text[:len(text)/2])
	}
	f.Fuzz(func(t *testing.T, path, before, after string) {
		question.Of(work(file(path, before, after)))
		if questions := question.Of(work(file(path, before, before))); questions != nil {
			t.Errorf("no change raised %v", questions)
		}
	})
}

func TestANamesakeInAnotherFileVouchesForNothing(t *testing.T) {
	const adds, refuses = "test('adds', () => assert.equal(f(1), 2));\n", "test('refuses', () => assert.throws(f));\n"
	reported := func(text string, ran, skipped []string) question.Command {
		return question.Command{Text: text, Report: testoutput.Report{ListsAll: true, RanNames: ran, SkippedNames: skipped}}
	}
	both := []string{"adds", "refuses"}
	added := file("test/b.test.js", "", adds+refuses)

	expect(t, "deleted", work(file("test/a.test.js", adds+refuses, adds), added), question.TestRemoved)

	skipping := work(file("test/b.test.js", "", strings.Replace(refuses, "test(", "test.skip(", 1)))
	skipping.Commands = []question.Command{reported("npm test", both, []string{"refuses"})}
	expect(t, "skipped", skipping, question.Skipped)

	exiting := work(added)
	exiting.Commands = []question.Command{
		reported("node --test test/b.test.js", []string{"test/b.test.js"}, nil), reported("npm test", both, nil),
	}
	expect(t, "never reached", exiting, question.Unreported)

	exiting.Commands[0].Text = "node --test --test-name-pattern other test/b.test.js"
	expect(t, "left to the suite", exiting, "")
}
