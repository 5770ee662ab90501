package projects

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pocketto/conformance/native"
	"pocketto/core/base/jsondoc"
	"pocketto/host"
)

const root = "../../"

func read(t *testing.T, file string) string {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// prompts is the Markdown files below a folder, by path.
func prompts(t *testing.T, dirs ...string) map[string]string {
	texts := map[string]string{}
	for _, dir := range dirs {
		err := filepath.WalkDir(root+dir, func(file string, _ os.DirEntry, err error) error {
			if strings.HasSuffix(file, ".md") {
				texts[file] = read(t, file)
			}
			return err
		})
		if err != nil || len(texts) == 0 {
			t.Fatalf("no prompts in %s: %v", dir, err)
		}
	}
	return texts
}

var (
	commandLine = regexp.MustCompile("(?m)(?:`|^ *)pocketto ([a-z][^`\n]*)")
	shellWord   = regexp.MustCompile(`"[^"]*"|(?:<[^<>]*>|\S)+`)
)

// arguments is a command line's words, without its redirections.
func arguments(line string) []string {
	line, _, _ = strings.Cut(line, " <<")
	line, _, _ = strings.Cut(line, " # ")
	args := shellWord.FindAllString(line, -1)
	for i, arg := range args {
		args[i] = strings.Trim(arg, `"[]`)
	}
	return args
}

var usageCodes = []string{"USAGE", "BAD_USAGE", "UNKNOWN_COMMAND", "UNKNOWN_SUBCOMMAND", "UNKNOWN_FLAG", "MISSING_VALUE", "BAD_COLOR"}

// misused runs a command as an agent in an empty folder, where it can do no harm.
func misused(t *testing.T, line string) bool {
	p := native.New(t)
	p.Env[0] = "PATH=" + p.Dir
	result := p.Call(host.Request{Args: append([]string{"--json"}, arguments(line)...), Agent: true}, nil)
	return slices.Contains(usageCodes, result.Code)
}

func TestEveryCommandInAPromptFitsTheTable(t *testing.T) {
	for _, wrong := range []string{"nxt", "next --fast", "close", "review recrd <dir> T1", "edu --level a=guided", "new story a"} {
		equal(t, misused(t, wrong), true)
	}
	count := 0
	for file, text := range prompts(t, "skills", "claude-plugin") {
		if strings.Contains(text, "npx") {
			t.Errorf("%s mentions npx", file)
		}
		for _, match := range commandLine.FindAllStringSubmatch(text, -1) {
			if count++; misused(t, match[1]) {
				t.Errorf("%s: pocketto %s", file, match[1])
			}
		}
	}
	equal(t, count > 25, true)
}

var (
	markdownLink = regexp.MustCompile(`\]\(([^)#:]+)(?:#[^)]*)?\)`)
	skillName    = regexp.MustCompile("`(pocket-[a-z]+|[a-z]+-(?:hunting|research|design|pr)|validate-[a-z]+)`")
	agentName    = regexp.MustCompile("`pocketto:([a-z]+)`")
	pluginFile   = regexp.MustCompile(`\$\{CLAUDE_PLUGIN_ROOT\}/([^"\s]+)`)
)

func TestEveryLinkAndNameInAPromptResolves(t *testing.T) {
	for file, text := range prompts(t, "skills", "claude-plugin") {
		for pattern, target := range map[*regexp.Regexp]string{
			markdownLink: filepath.Dir(file) + "/*", skillName: root + "skills/*/SKILL.md", agentName: root + "claude-plugin/agents/*.md", pluginFile: root + "*",
		} {
			for _, match := range pattern.FindAllStringSubmatch(text, -1) {
				// pocket-plan is a label on GitHub, not a skill.
				if _, err := os.Stat(strings.Replace(target, "*", match[1], 1)); err != nil && match[1] != "pocket-plan" {
					t.Errorf("%s: %s leads nowhere", file, match[0])
				}
			}
		}
	}
}

func TestTheSkillsKeepToTheirBudgets(t *testing.T) {
	total := 0
	for file, text := range prompts(t, "skills") {
		size := utf8.RuneCountInString(text)
		if total += size; filepath.Base(file) == "SKILL.md" && size > 8000 {
			t.Errorf("%s has %d characters", file, size)
		}
	}
	// A phase, from the approved plan to its closeout, with the descriptions that every session carries.
	phase := 0
	for _, text := range prompts(t, "skills/pocket-structuring", "skills/pocket-development", "skills/pocket-closing") {
		phase += utf8.RuneCountInString(text)
	}
	for _, text := range prompts(t, "skills", "claude-plugin") {
		phase += utf8.RuneCountInString(regexp.MustCompile("(?m)^description: .*").FindString(text))
	}
	if t.Logf("all skills: %d characters; one phase: %d", total, phase); total >= 120_000 || phase > 12_000 {
		t.Error("that is over the budget")
	}
}

func TestTheExampleSpecAndPlanPassCheck(t *testing.T) {
	const spec, plan = "docs/pocket/spec/2026-03-02-due-dates/due-dates.md", "docs/pocket/plans/2026-03-02-due-dates/execution-plan.md"
	p := native.New(t)
	p.Write(spec, read(t, root+"skills/pocket-grinding/example-spec.md"))
	p.Write(plan, read(t, root+"skills/pocket-planning/example-plan.md"))
	// The code that the plan builds on.
	p.Write("src/cli.js", "")
	p.Init()
	p.Must("approve", spec)
	equal(t, jsondoc.Compact(p.Must("check").List("findings")), "[]")
	p.Write(plan, strings.Replace(p.Read(plan), "## DELIVERABLE", "", 1))
	equal(t, p.Run("check").Status, 1)
}
