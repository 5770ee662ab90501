package plans

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"pocketto/core/base/jsondoc"
)

const (
	secondHeading = "### Task 2: Step 2 [depends: T1]"
	firstText     = "The objective of task 1.\n"
)

func TestAPlanSavedOrTypedAnotherWayGivesTheSameResult(t *testing.T) {
	clean := planOf("[prereq]", "[depends: T1]", "[depends: T1, T2]")
	result := func(t *testing.T, text string) string {
		f := drafted(t, text)
		data := f.Must("structure", planFile, "--strict")
		log := f.Must("log", "init", dir)
		return jsondoc.Compact([]any{
			data.Get("feature"), data.Get("date"), data.Get("spec"), data.Get("executionFlow"), data.Get("warnings"), log.Get("phases"),
		})
	}
	want := result(t, clean)
	contains(t, want, `["Demo","2026-03-02","`+specFile+`","T1→T2→T3",[],`, `"depends":"T1, T2"`)
	for name, change := range map[string][2]string{
		"CRLF":                  {"\n", "\r\n"},
		"CR":                    {"\n", "\r"},
		"CRLF converted twice":  {"\n", "\r\r\n"},
		"BOM":                   {"# EXECUTION", "\uFEFF# EXECUTION"},
		"trailing spaces":       {"\n", "  \n"},
		"trailing tabs":         {"\n", "\t\n"},
		"no blank lines":        {"\n\n", "\n"},
		"spec in backticks":     {specFile, "`" + specFile + "`"},
		"spec as a link":        {specFile, "[the spec](" + specFile + ")"},
		"case and spacing":      {"[depends: T1, T2]", "[Depends:t1 ,T2]"},
		"padded groups":         {"[depends: T1, T2]", "[ DEPENDS : T1 ,  T2, ]"},
		"no-break spaces":       {"[depends: T1, T2]", "[depends:\u00a0T1,\u00a0T2]"},
		"repeated groups":       {"[depends: T1, T2]", "[depends: T1][depends: T2, T1]"},
		"capital prereq":        {"[prereq]", "[PREREQ]"},
		"markers":               {"[depends: T1]", "[depends: T1] [test-risk] [opt-in: RUN_SLOW]"},
		"leading zeros":         {"Task 2:", "Task 02:"},
		"wide heading":          {"### Task 2: ", "###  Task  2 :  "},
		"closed heading":        {secondHeading, secondHeading + " ###"},
		"total with no space":   {"tasks:** 3", "tasks:**3"},
		"prose after the total": {"tasks:** 3", "tasks:** 3 (2 of them small)"},
		"front matter":          {"# EXECUTION", "---\ntitle: demo\n---\n# EXECUTION"},
		"overview repeats one":  {"In order.", "### Task 1: Step 1"},
	} {
		t.Run(name, func(t *testing.T) {
			contains(t, clean, change[0])
			equal(t, result(t, strings.ReplaceAll(clean, change[0], change[1])), want)
		})
	}
}

func TestAHeadingThatMissesTheGrammarIsRefusedAtItsLine(t *testing.T) {
	for heading, fix := range map[string]string{
		"### Task 2: Docs":                          "### Task 2: Docs [prereq]",
		"### Task 2: Docs [depends: T1] (optional)": "### Task 2: Docs (optional) [depends: T1]",
		"### Task 2 — Docs [depends: T1]":           "### Task 2: Docs [depends: T1]",
		"### Task 2. Docs [depends: T1]":            "### Task 2: Docs [depends: T1]",
		"### Task 1b: Docs [depends: T1]":           "### Task <unused number>: Docs",
		"### Task 1.5: Docs [depends: T1]":          "### Task <unused number>: Docs",
		"## Task 2: Docs [depends: T1]":             "### Task 2: Docs [depends: T1]",
		"#### Task 2: Docs [depends: T1]":           "### Task 2: Docs [depends: T1]",
		"###Task 2: Docs [depends: T1]":             "### Task 2: Docs [depends: T1]",
		"###\u00a0Task 2: Docs [depends: T1]":       "### Task 2: Docs [depends: T1]",
		"\uFEFF### Task 2: Docs [depends: T1]":      "### Task 2: Docs [depends: T1]",
		"    ### Task 2: Docs [depends: T1]":        "### Task 2: Docs [depends: T1]",
		"> ### Task 2: Docs [depends: T1]":          "### Task 2: Docs [depends: T1]",
		"**Task 2: Docs [depends: T1]**":            "### Task 2: Docs [depends: T1]",
		"### T2: Docs [depends: T1]":                "### Task 2: Docs [depends: T1]",
		"### Task 2: [depends: T1]":                 "### Task 2: <name> [depends: T1]",
		"### Task 2：Docs [depends: T1]":             "### Task 2: Docs [depends: T1]",
		"### Task ２: Docs [depends: T1]":            "### Task <unused number>: Docs [depends: T1]",
		"### Task N: Docs [depends: T1]":            "### Task <unused number>: Docs [depends: T1]",
		"### Task: Docs [depends: T1]":              "### Task <unused number>: Docs [depends: T1]",
	} {
		t.Run(heading, func(t *testing.T) {
			text := swap(t, planOf(chain(2)...), secondHeading, heading)
			finding := withRule(t, drafted(t, text).unchanged("BAD_TASK_HEADING", "structure", planFile), "task-heading")[0]
			equal(t, finding.Text("file"), planFile)
			equal(t, finding.Int("line"), lineOf(text, heading))
			equal(t, finding.Text("source"), heading)
			contains(t, finding.Text("fix"), fix)
		})
	}
}

func TestStructureInsideAFenceIsTextAndKeptByteForByte(t *testing.T) {
	const quoted = "### Task 9: Ghost [prereq]\n\n## Plan Summary  \n\t---\n### Task 2: Twin [prereq]\n"
	indent := func(by string) string {
		return by + strings.ReplaceAll(strings.TrimSuffix(quoted, "\n"), "\n", "\n"+by) + "\n"
	}
	for name, fence := range map[string]string{
		"backticks":                    "```markdown\n" + quoted + "```\n",
		"tildes":                       "~~~\n" + quoted + "```\n~~~\n",
		"longer":                       "````md\n```sh\n" + quoted + "```\n" + quoted + "````\n",
		"longer closer":                "```\n" + quoted + "`````\n",
		"indented":                     "  ```\n" + quoted + "  ```\n",
		"in a list":                    "1. Write:\n   ```md\n" + indent("   ") + "   ```\n",
		"in a nested list":             "1. Write:\n   - this:\n     ~~~\n" + indent("     ") + "     ~~~\n",
		"falling out of its list":      "1. Write:\n   ```md\n" + quoted + "   ```\n",
		"opens at three, ends at four": "Write:\n   ```\n" + indent("   ") + "    ```\n",
		"in a quote":                   "> ```\n" + indent("> ") + "> ```\n",
		"comment":                      "<!--\n## Plan Summary\n### Task 2: Twin [prereq]\n-->\n",
	} {
		t.Run(name, func(t *testing.T) {
			f := drafted(t, swap(t, planOf(chain(3)...), firstText, firstText+fence))
			result := f.Run("structure", planFile, "--strict")
			equal(t, rules(result), "")
			equal(t, result.Data.Text("executionFlow"), "T1→T2→T3")
			contains(t, f.Read(layoutDir+"tasks/T1-step-1.md"), firstText+fence+"\n## REFERENCES LOADED")
			equal(t, column(f.Must("log", "init", dir).Children("phases")[0].Children("tasks"), "id"), "T1 T2 T3")
		})
	}
}

func TestATaskSwallowedByAnOpenBlockIsRefused(t *testing.T) {
	const secondText = "The objective of task 2.\n"
	for name, blocks := range map[string][2]string{
		"fence":                            {"```sh\n", ""},
		"fence that borrows a closer":      {"```sh\n", "```go\nx\n```\n"},
		"fence that borrows an opener":     {"```\n", "```\nx\n```\n"},
		"two fences that close each other": {"```\n", "```\n"},
		"comment":                          {"<!-- note\n", ""},
		"pre":                              {"<pre>\n", ""},
	} {
		t.Run(name, func(t *testing.T) {
			text := swap(t, swap(t, planOf(chain(3)...), firstText, firstText+blocks[0]), secondText, secondText+blocks[1])
			finding := withRule(t, drafted(t, text).unchanged("BAD_TASK_HEADING", "structure", planFile), "task-heading")[0]
			equal(t, finding.Int("line"), lineOf(text, secondHeading))
			equal(t, finding.Children("related")[0].Int("line"), lineOf(text, firstText)+1)
		})
	}
	drafted(t, swap(t, planOf(chain(2)...), secondHeading, "</details>\n"+secondHeading)).unchanged("BAD_TASK_HEADING", "structure", planFile)
	drafted(t, planOf(chain(2)...)+"\n### Task 3: Late [depends: T2]\n").unchanged("BAD_TASK_HEADING", "structure", planFile)
}

func TestADependencyThatCannotBeReadIsRefused(t *testing.T) {
	for _, c := range []struct{ annotation, code, fix string }{
		{"[depends T1]", "BAD_ANNOTATION", "[depends: T1]"},
		{"[depends on: T1]", "BAD_ANNOTATION", "[depends: T1]"},
		{"[depnds: T1, T2]", "BAD_ANNOTATION", "[depends: T1, T2]"},
		{"[after: T1]", "BAD_ANNOTATION", "[depends: T1]"},
		{"[after: Task 2]", "BAD_ANNOTATION", "[depends: T2]"},
		{"[prereq: T1]", "BAD_ANNOTATION", "[depends: T1]"},
		{"[test-risk, depends: T2]", "BAD_ANNOTATION", "[depends: T2]"},
		{"[prereq] [opt-in: SLOW; depends: T2]", "BAD_ANNOTATION", "[depends: T2]"},
		{"[parallel with T2]", "BAD_ANNOTATION", "[parallel: T2]"},
		{"[depends: T1] later [test-risk]", "BAD_ANNOTATION", "end the heading"},
		{"(depends: T1) [test-risk]", "BAD_ANNOTATION", "square brackets"},
		{"[depends:]", "UNKNOWN_TASK_REF", "[prereq]"},
		{"[depends: none]", "UNKNOWN_TASK_REF", "[prereq]"},
		{"[depends: T9]", "UNKNOWN_TASK_REF", "list ids"},
		{"[depends: T1 T2]", "UNKNOWN_TASK_REF", "write T1, T2"},
		{"[depends: 1]", "UNKNOWN_TASK_REF", "write T1"},
		{"[depends: T1–T3]", "UNKNOWN_TASK_REF", "write T1, T2, T3"},
		{"[depends: T1, T2-T3]", "UNKNOWN_TASK_REF", "write T2, T3"},
	} {
		t.Run(c.annotation, func(t *testing.T) {
			text := planOf(append(chain(3), c.annotation)...)
			finding := findings(drafted(t, text).unchanged(c.code, "structure", planFile))[0]
			equal(t, finding.Int("line"), lineOf(text, "### Task 4"))
			contains(t, finding.Text("fix"), c.fix)
		})
	}
}

func TestWhatIsOnlyUntidyIsAWarning(t *testing.T) {
	clean := planOf(chain(2)...)
	for name, c := range map[string]struct{ old, replacement, rule string }{
		"wrong total":      {"tasks:** 2", "tasks:** 3", "task-total"},
		"no overview":      {"## Execution Overview", "", "overview"},
		"stale order":      {"In order.", "### Recommended Order\nT1 → T2 → T3", "overview"},
		"no summary":       {"## Plan Summary", "## Appendix", "summary"},
		"stale summary":    {"| T2 | Step 2 |\n", "", "summary"},
		"unknown group":    {"[depends: T1]", "[depends: T1] [urgent]", "unknown-annotation"},
		"missing field":    {"## QUALITY BAR", "", "packet-field"},
		"empty packet":     {packet(2), "", "packet-field"},
		"commented task":   {firstText, firstText + "<!--\n### Task 3: Later [prereq]\n-->\n", "commented-task"},
		"packet, no task":  {firstText, firstText + "### Smoke test [depends: T1]\n", "not-a-task"},
		"spec is not here": {"demo.md", "moved.md", "spec-path"},
		"no spec":          {"**Spec:** " + specFile, "", "spec-path"},
	} {
		t.Run(name, func(t *testing.T) {
			f := drafted(t, swap(t, clean, c.old, c.replacement))
			result := f.dryRun()
			equal(t, result.Code, "")
			equal(t, rules(result), c.rule)
			if c.rule == "packet-field" {
				f.unchanged("PACKET_INCOMPLETE", "structure", planFile, "--strict")
			}
		})
	}
}

func TestAWrongTitleOrMissingSectionIsRefusedWithTheLineToWrite(t *testing.T) {
	clean := planOf(chain(2)...)
	for _, title := range []string{"# EXECUTION PLAN - Demo", "# Execution Plan: Demo", "# EXECUTION PLAN – Demo", "# Demo"} {
		result := drafted(t, swap(t, clean, "# EXECUTION PLAN — Demo", title)).unchanged("BAD_PLAN_TITLE", "structure", planFile)
		contains(t, findings(result)[0].Text("fix"), "`# EXECUTION PLAN — Demo`")
	}
	contains(t, drafted(t, swap(t, clean, "## Pocket Packets", "## Tasks")).unchanged("NO_TASKS", "structure", planFile).Stdout, "write the line `## Pocket Packets`")
	drafted(t, "").unchanged("NO_TASKS", "structure", planFile)
	drafted(t, planOf()).unchanged("NO_TASKS", "structure", planFile)
}

func TestANoBreakSpaceThatUnmakesAHeadingIsNamed(t *testing.T) {
	text := strings.NewReplacer("# EXECUTION PLAN — ", "#\u00a0EXECUTION\u00a0PLAN\u00a0—\u00a0", "### Task 2", "###\u00a0Task 2").Replace(planOf(chain(2)...))
	result := drafted(t, text).dryRun()
	equal(t, strings.Count(column(findings(result), "message"), "no-break space"), 2)
	contains(t, withRule(t, result, "plan-title")[0].Text("fix"), "`# EXECUTION PLAN — Demo`")
}

func TestASubheadingNamedLikeTheSummaryStaysInItsPacket(t *testing.T) {
	const last, inner = "The stop conditions of task 2.\n", "#### Plan summary\nPrint it.\n"
	f := drafted(t, swap(t, planOf(chain(2)...), last, last+inner))
	equal(t, rules(f.Run("structure", planFile)), "")
	contains(t, f.Read(layoutDir+"tasks/T2-step-2.md"), last+inner)
}

func TestAHeadingIsOneLine(t *testing.T) {
	f := drafted(t, swap(t, planOf(chain(2)...), secondHeading+"\n\n", secondHeading+"\n[CRITICAL: no network]\n"))
	f.Must("structure", planFile)
	contains(t, f.Read(layoutDir+"tasks/T2-step-2.md"), secondHeading+"\n\n[CRITICAL: no network]\n")
	lacks(t, f.Read(indexFile), "CRITICAL")
}

func TestNamesSurviveInFileNamesTheIndexAndTheLog(t *testing.T) {
	for name, file := range map[string]string{
		"Add OAuth2 (PKCE) flow":      "T1-add-oauth2-pkce-flow.md",
		"Café menu":                   "T1-caf-menu.md",
		"登录":                          "T1.md",
		"Parse [id] route":            "T1-parse-id-route.md",
		"[integration] Wire it":       "T1-integration-wire-it.md",
		"a | Phase 2 | b":             "T1-a-phase-2-b.md",
		"Two  spaces\u00a0and ../x":   "T1-two-spaces-and-x.md",
		`100% <b> & "C#" \`:           "T1-100-b-c.md",
		strings.Repeat("long", 100):   "T1-" + strings.Repeat("long", 24) + "l.md",
		strings.Repeat("medium ", 20): "T1" + strings.Repeat("-medium", 20) + ".md",
	} {
		t.Run(file[:min(len(file), 20)], func(t *testing.T) {
			f := drafted(t, swap(t, planOf("[prereq]"), "Step 1 [", name+" ["))
			f.Must("structure", planFile)
			f.Must("log", "init", dir)
			task, _ := f.task("T1")
			equal(t, task.Text("name"), strings.TrimSpace(name))
			equal(t, task.Text("file"), "execution-plan/tasks/"+file)
			contains(t, f.Read(layoutDir+"tasks/"+file), firstText)
			_, row, _ := strings.Cut(f.Read(indexFile), "\n| T1 ")
			equal(t, strings.Count(row, "|")-strings.Count(row, `\|`), 5)
			f.unchanged("", "structure", planFile)
		})
	}
}

func TestNumberingMayStartAtZeroAndSkip(t *testing.T) {
	text := strings.NewReplacer("Task 1:", "Task 0:", "Task 2:", "Task 10:").Replace(planOf("[prereq]", "[depends: T0]", "[depends: T0]"))
	equal(t, drafted(t, text).dryRun().Data.Text("executionFlow"), "T0→T3,T10(PARALLEL)")
}

func TestTextThatIsNotUTF8IsRefusedByName(t *testing.T) {
	clean := planOf(chain(2)...)
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(clean)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for _, text := range []string{string(wide), string(wide[2:]), swap(t, clean, "—", "\x97")} {
		contains(t, drafted(t, text).unchanged("PLAN_NOT_UTF8", "structure", planFile).Stdout, "save it with the encoding UTF-8")
	}
}

func TestEachLimitIsRefusedByName(t *testing.T) {
	clean := planOf("[prereq]")
	tasks := func(count int) string {
		var text strings.Builder
		text.WriteString("# EXECUTION PLAN — Big\n## Pocket Packets\n")
		for i := range count {
			fmt.Fprintf(&text, "### Task %d: Step [prereq]\n", i+1)
		}
		return text.String()
	}
	for limit, texts := range map[string][2]string{
		"8 MiB":         {clean + strings.Repeat("x", 8<<20-len(clean)), "x"},
		"100,000 lines": {clean + strings.Repeat("\n", 100_000-strings.Count(clean, "\n")), "x"},
		"5,000 tasks":   {tasks(5000), "### Task 5001: Step [prereq]\n"},
		"32 lists":      {clean + strings.Repeat("> ", 32), "> x"},
		"128 columns":   {clean + strings.Repeat(" ", 128) + "- x\n", strings.Repeat(" ", 129) + "- x\n"},
		"100,000 list":  {clean + strings.Repeat(">>>>>>>>>> x\n", 10_000), "> x"},
	} {
		t.Run(limit, func(t *testing.T) {
			f := drafted(t, texts[0])
			equal(t, f.dryRun().Code, "")
			f.Write(planFile, texts[0]+texts[1])
			contains(t, f.unchanged("LIMIT_EXCEEDED", "structure", planFile).Error.Text("message"), limit)
		})
	}
}
