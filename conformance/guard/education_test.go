package guard

import (
	"os"
	"strings"
	"testing"

	"pocketto/conformance/native"
	"pocketto/core/base/jsondoc"
)

const memory = "# Notes\n\nUse tabs.\n\n## Pocket Education\n\n```\neducation: true\nprofile_schema: 1\nskill.sh: guided\n```\n"

// learning has Education on, and code that the learner has not committed.
func learning(t *testing.T) *native.Project {
	p := started(t)
	p.Write("AGENTS.md", memory)
	p.Write("tally.sh", "")
	p.Git("add", "-A")
	p.Git("commit", "-m", "Start")
	p.Write("tally.sh", "echo mine\n")
	return p
}

func TestChangingTheProfileIsTheUsersDecision(t *testing.T) {
	p := learning(t)
	off := strings.Replace(memory, "true", "false", 1)
	edit := func(from, to string) []any { return []any{"path", "AGENTS.md", "old_string", from, "new_string", to} }
	for want, inputs := range map[string][][]any{
		"ask": {
			edit("true", "false"), edit("guided", "independent"), edit("## Pocket Education", "## Old"),
			edit("true  ", "false"),
			{"path", "AGENTS.md", "edits", []any{jsondoc.New("oldText", "skill.sh: guided\n", "newText", "")}},
			{"path", "AGENTS.md", "content", "# Notes\n"}, {"path", "AGENTS.md", "file_text", off},
			{"path", "CLAUDE.md", "content", off}, {"path", "lib/AGENTS.md", "content", off},
		},
		"allow": {
			edit("tabs", "spaces"), {"path", "AGENTS.md", "content", "More.\n\n" + memory},
			{"path", "CLAUDE.md", "content", "@AGENTS.md\n"}, {"path", "~/AGENTS.md", "content", off},
		},
	} {
		for _, input := range inputs {
			if got := action(p, "", "edit", input...); got != want {
				t.Errorf("%q: got %q, want %q", input, got, want)
			}
		}
	}
	expect(t, p, "ask", "", "bash", "command", "sed -i s/true/false/ AGENTS.md", "rm *.md", "mv AGENTS.md old.md",
		": > AGENTS.md",
		"cp README.md CLAUDE.md", "cat >> CLAUDE.md <<'E'\n"+off+"E", `python3 -c "open('AGENTS.md', 'w')"`,
		"git checkout HEAD~ AGENTS.md")
	expect(t, p, "allow", "", "bash", "command", "echo '- Run make.' >> AGENTS.md", "grep true AGENTS.md",
		"cp AGENTS.md copy.md")
	expect(t, p, "deny", "implementer", "bash", "command", "rm AGENTS.md")

	p.Write("AGENTS.md", "\uFEFF"+strings.ReplaceAll(memory, "\n", "\r\n"))
	if action(p, "", "edit", edit("Notes\n\nUse", "Use")...) != "allow" ||
		action(p, "", "edit", edit("true\n", "false\n")...) != "ask" {
		t.Error("a BOM or CRLF changes the answer")
	}
	if err := os.Rename(p.Path("AGENTS.md"), p.Path("guide.md")); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink("guide.md", p.Path("AGENTS.md")); err != nil {
		t.Fatal(err)
	}
	expect(t, p, "ask", "", "Write", "file_path", p.Path("guide.md"))
	p.Write("guide.md", off)
	expect(t, p, "ask", "", "bash", "command", "sed -i s/guided/independent/ AGENTS.md")
}

func TestALearnersWorkIsNotChangedCommittedOrPushedUnasked(t *testing.T) {
	p := learning(t)
	takeOvers := []string{
		"git restore .", "git checkout -- tally.sh", "git stash", "git stash pop", "git reset --hard", "git clean -fd",
		"git apply fix.diff", "git -C lib am x", "git commit -am done", "git add -A && git commit -m done",
		"git commit tally.sh -m x",
		"git commit --amend --no-edit", "git push", "git rebase main", "git revert HEAD", "git pull", "git ci",
		"patch -p1 < fix.diff",
		"gofmt -w .", "gofmt -l -w tally.sh", "go fmt ./...", "cargo fmt", "npx prettier --write .",
		"pnpm prettier -w .", "black .",
		"uv run ruff format", "ruff check --fix", "npm run lint:fix", "npm run lint -- --fix", "make fmt",
		"clang-format -i tally.sh", "go mod tidy", "npx vitest -u", "npm test -- -u", "curl -o a.py x", "wget -O a.py x",
		"find . -name '*.sh' -exec sed -i s/a/b/ {} +", "git ls-files | xargs shfmt -w",
		"grep -rl mine . | xargs sed -i s/a/b/", "cat <<E | python3\nopen('a.py', 'w')\nE",
		`python3 -c "open('tally.sh', 'w')"`,
	}
	expect(t, p, "ask", "", "bash", "command", takeOvers...)
	expect(t, p, "allow", "implementer", "bash", "command", takeOvers...)
	p.Write("docs/pocket/learning/today.md", "Done.\n")
	expect(t, p, "allow", "", "bash", "command",
		"git status", "git diff HEAD", "git log -p", "git stash list", "git apply --check x", "git fetch",
		"git switch -c try", "rm -rf __pycache__", "npx vitest run", "curl -o /dev/null x", "go mod tidy -diff",
		"git add docs/pocket && git commit -m 'Record the lesson'", "gofmt -l .", "go test ./...", "cargo fmt --check",
		"npx prettier --check .", "prettier --write README.md", "npm run format:check", "npm test fix",
		"grep -w -e --fix tally.sh")
	p.Git("add", "tally.sh")
	expect(t, p, "ask", "", "bash", "command", "git add docs/pocket && git commit -m 'Record the lesson'")
	p.Write("AGENTS.md", "# Notes\n")
	expect(t, p, "allow", "", "bash", "command", takeOvers...)
}
