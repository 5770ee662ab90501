package markdown

import "testing"

func parsed(t *testing.T, text string) *Document {
	t.Helper()
	doc, err := Parse("", text)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestMeaningForgetsOnlyStyle(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"one two\nthree", "one\ntwo   three\n", true},
		{"# A\ntext\n* x\n* y\n***", "# A\n\ntext\n\n- x\n\n- y\n\n---\n", true},
		{"1) *a*\n1) __b__ src/*", "1.  _a_\n2.  **b** src/\\*", true},
		{"- a\n  - b", "-   a\n    -   b", true},
		{"Title\n===", "# Title", true},
		{"a|b\n-|:-:\n1|2", "| a   |  b  |\n| --- | :-: |\n| 1   |  2  |", true},
		{"- a\n  ~~~sh\n  x\n  ~~~", "-   a\n    ```sh\n    x\n    ```", true},
		{"`a\nb`", "`a b`", true},

		{"do it", "do not do it", false},
		{"a b", "ab", false},
		{"a\nb", "a\n\nb", false},
		{"`a b`", "`a  b`", false},
		{"`a_b`", "`a*b`", false},
		{"`a\\*`", "`a*`", false},
		{"```\na\nb\n```", "```\na b\n```", false},
		{"```\na\n b\n```", "```\na\nb\n```", false},
		{"```\na\n\nb\n```", "```\na\nb\n```", false},
		{"```\na \\\nb\n```", "```\na \\ \nb\n```", false},
		{"```\na\n```\nb", "```\na\nb\n```", false},
		{"```sh\na\n```", "```text\na\n```", false},
		{"x\n\n    a  b", "x\n\n    a b", false},
		{"- a\n  - b", "- a\n- b", false},
		{"- a", "1. a", false},
		{"- [ ] a", "- [x] a", false},
		{"## A", "### A", false},
		{"a", "<!-- a -->", false},
		{"a", "~~a~~", false},
		{"a|b\n-|-\n1|", "a|b\n-|-\n||1", false},
	} {
		if same := parsed(t, c.a).Meaning() == parsed(t, c.b).Meaning(); same != c.same {
			t.Errorf("%q and %q: the same meaning is %v", c.a, c.b, same)
		}
	}
}
