package markdown

import "testing"

func TestAFieldIsFoundHoweverItIsTyped(t *testing.T) {
	for _, header := range []string{
		"**Spec:** a/b.md", "**Spec**: a/b.md", "Spec: a/b.md", "spec:a/b.md", "SPEC : a/b.md", "**Spec :** a/b.md",
		"__Spec:__ a/b.md", "*Spec*: `a/b.md`", "_Spec:_ [it](a/b.md)", "Spec：a/b.md", "**Spec: a/b.md**",
		"- Spec: a/b.md", "> Date: today\n> Spec:\n> a/b.md", "Spec: a/b.md (second draft)", "Spec: a/b.md\\\nDate: today",
		"| Field | Value |\n|-|-|\n| **Spec** | a/b.md |", "Date: today | Spec: a/b.md | Status: draft",
		"**Date:** today **Spec:**\na/b.md **Status:** draft", "Date: today Spec: a/b.md Total\ntasks: 2",
		"Read the spec: other.md\n\nSpec: a/b.md", "```\nSpec: other.md\n```\nSpec: a/b.md",
	} {
		if _, _, value := parsed(t, "# Title\n\n"+header+"\n\n## Next\n").Label("Spec"); Target(value) != "a/b.md" {
			t.Errorf("%q gave %q", header, value)
		}
	}
}

func TestProseIsNoField(t *testing.T) {
	for _, text := range []string{
		"# T\n\nSee the Spec: a.md", "# T\n\n## Task\nSpec: a.md", "# T\n\n<!-- Spec: a.md -->", "# T\n\nSpecial: a.md",
		"# T\n\n`Spec: a.md`",
	} {
		if line, _, value := parsed(t, text).Label("Spec"); line >= 0 {
			t.Errorf("%q gave %q", text, value)
		}
	}
}

func TestApprovalChangesOnlyTheStatus(t *testing.T) {
	for text, want := range map[string]string{
		"Status: draft\nDate: today":                  "Status: approved\nDate: today",
		"Date: today Status:\ndraft Total tasks: 2":   "Date: today Status:\napproved Total tasks: 2",
		"**Status:** in review This is prose.":        "**Status:** approved This is prose.",
		"**Status:** draft\nprose\n**Date:** today":   "**Status:** approved\nprose\n**Date:** today",
		"**Status:**\n**Date:** today":                "**Status:** approved\n**Date:** today",
		"| a | b |\n|-|-|\n| Status | not approved |": "| a | b |\n|-|-|\n| Status | approved |",
	} {
		doc := parsed(t, text)
		if got, _ := doc.AsApproved(text); got != want || doc.IsApproved() {
			t.Errorf("%q became %q", text, got)
		}
	}
}
