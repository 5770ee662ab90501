package projects

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"pocketto/conformance/native"
	"pocketto/core/base/store"
	"pocketto/host"
)

func filled(text string) string {
	return regexp.MustCompile(`<[^>\n]*>`).ReplaceAllString(text, "true")
}

func asAgent(p *native.Project, args ...string) native.Result {
	return p.Call(host.Request{Args: append(args, "--json"), Agent: true}, nil)
}

func TestNextLeadsFromNothingToAnApprovedPlan(t *testing.T) {
	p := native.New(t)
	p.Init()
	follow := func(word string) []string {
		t.Helper()
		_, command, _ := strings.Cut(p.Must("next").Text("hint"), ": pocketto ")
		equal(t, strings.HasPrefix(command, word), true)
		return strings.Fields(command)
	}
	follow("new spec")
	p.Must("new", "pitch", "dark-mode")
	spec := p.Must(follow("new spec docs")...).Text("file")
	equal(t, p.Run(follow("approve")...).Code, "SPEC_EMPTY")
	equal(t, p.Must("check").Children("findings")[0].Text("rule"), "template")
	p.Write(spec, filled(p.Read(spec)))
	p.Must(follow("approve")...)
	p.Write(spec, p.Read(spec)+"An afterthought.\n")
	p.Must(follow("approve")...)

	plan := p.Must(follow("new plan")...).Text("file")
	equal(t, p.Must("next").Children("steps")[0].Text("kind"), "attention")
	equal(t, p.Run("approve", plan).Code, "PACKET_INCOMPLETE")
	equal(t, asAgent(p, "approve", plan).Code, "PACKET_INCOMPLETE")
	blank := p.Read(plan)
	for done, left := range map[string]string{
		"Rule: true":                "Rule: <a rule of the spec>",
		"| T1 | true":               "| T1 | <one deliverable>",
		"Task 1: true [prereq]":     "Task 1: <one deliverable> [prereq] [test-risk]",
		"test — verify FAIL: `true": "test - verify FAIL: `<exact command>",
	} {
		p.Write(plan, strings.Replace(filled(blank), done, left, 1))
		equal(t, p.Run("approve", plan).Code, "PACKET_INCOMPLETE")
	}
	p.Write(plan, strings.Replace(filled(blank), "Steps:", "It prints `usage: tally <path>`.\n\nSteps:", 1))
	p.Must(p.Must("next").Children("steps")[0].Texts("args")...)
	equal(t, p.Must("status", "dark-mode").Children("plans")[0].Text("stage"), "approved")
}

func TestApprovingASpecMarksItAndVouchesForTheMarkedText(t *testing.T) {
	const dir, draft = "docs/pocket/spec/2026-03-02-dark/", "\uFEFF# Dark\r\n\r\n**Status:** Draft  \r\n\r\n## Acceptance Criteria\r\n"
	p := native.New(t)
	p.Write(dir+"real.md", draft)
	equal(t, os.Symlink("real.md", p.Path(dir+"dark.md")), nil)
	first := p.Must("approve", dir+"dark.md")
	equal(t, p.Read(dir+"real.md"), strings.Replace(draft, "Draft", "approved", 1))
	equal(t, first.Text("sha256"), store.Hash(p.Read(dir+"real.md")))
	equal(t, len(first.List("warnings")), 0)
	p.Write(dir+"real.md", draft)
	equal(t, p.Must("approve", dir+"dark.md").Bool("replayed"), true)
	equal(t, first.Text("sha256"), store.Hash(p.Read(dir+"real.md")))

	p.Write("docs/pocket/spec/Bad Name/dark.md", draft)
	equal(t, p.Run("approve", "docs/pocket/spec/Bad Name/dark.md").Code, "LIFECYCLE_BAD_PLAN_ID")
	equal(t, p.Read("docs/pocket/spec/Bad Name/dark.md"), draft)
}

func TestApprovingChangesOnlyTheStatusWords(t *testing.T) {
	const spec, plan = "docs/pocket/spec/2026-03-02-dark/dark.md", "docs/pocket/plans/2026-03-02-word-tally/execution-plan.md"
	p := native.New(t)
	equal(t, os.CopyFS(p.Dir, os.DirFS("../../testdata/example")), nil)
	status := regexp.MustCompile(`(?m)^\*\*Status:\*\*.*$`)
	texts := map[string]string{spec: "# Dark\n\n**Status:**\n\n## Acceptance Criteria\n", plan: p.Read(plan)}
	for before, after := range map[string]string{
		"":                         " approved",
		" `draft`":                 " `approved`",
		" **In review**":           " **approved**",
		" draft (v2)":              " approved (v2)",
		" draft - ask first":       " approved - ask first",
		" draft <!-- x -->":        " approved <!-- x -->",
		" draft | **Owner:** core": " approved | **Owner:** core",
		" draft **Owner:** core":   " approved **Owner:** core",
		" **Owner:** core":         " approved **Owner:** core",
		" Approved by the team":    " Approved by the team",
	} {
		for file, text := range texts {
			for _, mark := range []string{"", "\uFEFF"} {
				p.Write(file, mark+status.ReplaceAllLiteralString(text, "**Status:**"+before))
				p.Must("approve", file)
				equal(t, p.Read(file), mark+status.ReplaceAllLiteralString(text, "**Status:**"+after))
			}
		}
	}
	const body = "# Dark\n\n## A new post\n\n- **Status:** draft\n"
	p.Write(spec, body)
	p.Must("approve", spec)
	equal(t, p.Read(spec), body)
}

func TestAnApprovalIsOfOneTextOfAPlan(t *testing.T) {
	const dir = "docs/pocket/plans/2026-03-02-word-tally"
	const plan = dir + "/execution-plan.md"
	p := native.New(t)
	equal(t, os.CopyFS(p.Dir, os.DirFS("../../testdata/example")), nil)
	offered := func() string { return p.Must("next").Children("steps")[0].Text("kind") }
	warned := func() bool {
		return strings.Contains(asAgent(p, "log", "init", dir).Error.Text("message"), "has not been approved")
	}
	p.Must("structure", plan)
	equal(t, offered(), "attention") // there is no repository
	p.Init()
	p.Must("approve", plan)
	p.Write(plan, strings.ReplaceAll(p.Read(plan), "\n", "\r\n"))
	equal(t, offered(), "start")
	equal(t, warned(), false)
	p.Write(plan, strings.Replace(p.Read(plan), "sh test/split.sh", "touch unapproved", 1))
	equal(t, offered(), "approve")
	equal(t, warned(), true)
	p.Must("approve", plan)
	equal(t, offered(), "start")

	equal(t, asAgent(p, "approve", "nope.md").Code, "FILE_NOT_FOUND")
	equal(t, asAgent(p, "abandon", "nope", "--reason", "why").Code, "NOT_FOUND")
	equal(t, asAgent(p, "close", dir).Code, "NO_LOG")
}
