package guard

import (
	"strings"
	"testing"
)

func TestAnImplementerLeavesTheApprovedTextAlone(t *testing.T) {
	const plan, spec = "PLAN/execution-plan.md", "docs/pocket/spec/2026-03-02-word-tally/word-tally.md"
	p := started(t)
	p.Write(".pocket/config.json", "{}\n")
	for _, file := range []string{plan, spec, "TASK", ".pocket/config.json"} {
		expect(t, p, "deny", "implementer", "edit", "path", file)
		expect(t, p, "deny", "implementer", "bash", "command",
			"sed -i s/a/b/ "+file, "echo x >> "+file, "cp README.md "+file, "rm "+file, "mv "+file+" old", "tee "+file)
		expect(t, p, "allow", "implementer", "bash", "command", "cat "+file, "cp "+file+" copy")
	}
	expect(t, p, "deny", "implementer", "bash", "command",
		"rm -r .pocket", "rm -r docs/pocket/spec/2026-03-02-word-tally")
	expect(t, p, "allow", "implementer", "write", "path", "README.md", "docs/spec/format.md", "app/config.json")
	expect(t, p, "allow", "", "edit", "path", plan, spec)

	// A spec may lie anywhere in the project.
	file := names.Replace(plan)
	p.Write("docs/design.md", "# Design\n")
	p.Write(file, strings.Replace(p.Read(file), spec, "docs/design.md", 1))
	expect(t, p, "deny", "implementer", "bash", "command", "pocketto structure "+plan)
	expect(t, p, "ask", "", "bash", "command", "pocketto structure "+plan)
	p.Must("structure", file)
	expect(t, p, "deny", "implementer", "edit", "path", "docs/design.md")
}
