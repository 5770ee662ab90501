package github

import (
	"strings"
	"testing"

	"pocketto/core/base/jsondoc"
	"pocketto/core/base/world"
	"pocketto/host"
)

func TestFormatWritesEachLayout(t *testing.T) {
	t.Parallel()
	s := stacked(t)
	for _, c := range []struct{ kind, input, want string }{
		{"issue", `{"title": "T", "konteks": "C", "technicalApproach": "", "acceptanceCriteria": ["a", "b"], "specMarkdown": "S \n"}`,
			"# T\n\n## Context\nC\n\n## Acceptance Criteria\n- a\n- b\n\n<details>\n<summary>Full spec</summary>\n\n```\nS\n```\n\n</details>\n"},
		{"pr", `{"issue": 4, "finalPhase": true, "fileCount": 21, "what": "W", "why": "Y", "howToTest": "H"}`,
			"## What\nW\n\n## Why\nY\n\n## How to Test\nH\n\ncloses #4\n\n> This changes 21 files, over the limit of 20."},
		{"comment", `{"phase": 2, "verdicts": [{"task": "T1", "verdict": "BLOCKED"}]}`,
			summary2 + "\n## Review of Phase 2\n\n| Task | Verdict |\n|---|---|\n| T1 | BLOCKED |\n\n### Action Required\n- **T1**: BLOCKED\n"},
		{"closeout", `{"slug": "s", "issue": 4, "phases": 2}`, "# Closeout — s\n<!-- pocket-closeout:enterprise-plan-closed -->\n\n- **Issue:** #4\n- **Phases:** 2\n"},
	} {
		s.Write("input.json", c.input)
		result := s.run("format", c.kind, "--input", "input.json")
		contains(t, result.Stdout, `"command":"format `+c.kind+`"`)
		contains(t, "^"+s.Read(result.Data.Text("bodyFile")), "^"+c.want)
	}
}

func TestFormatNamesTheKeysThatItDoesNotKnow(t *testing.T) {
	t.Parallel()
	s := fresh(t)
	s.Write("input.json", `{"phase": 1, "prLinked": true, "slug": "s", "verdicts": [{"task": "T1", "outcome": "PASS"}]}`)
	warnings := s.must("format", "comment", "--input", "input.json").Children("warnings")
	equal(t, len(warnings), 2)
	contains(t, jsondoc.Compact(warnings), `outcome\" is not a field`, "the fields are task, verdict", `slug\" is not a field`, "the fields are phase, verdicts, prLinked")
}

func TestATaskListShowsCorrectionsAndNoHomeFolder(t *testing.T) {
	t.Parallel()
	s := stacked(t)
	log := s.parse(planDir + "/log.json")
	log.Child("header").Set("plan_dir", s.Path(planDir))
	log.Children("phases")[0].Append("corrections", jsondoc.New("sha", "0123456789abcdef", "for_task", "T2"))
	s.Write(planDir+"/log.json", jsondoc.Pretty(log))
	contains(t, s.Read(s.must("format", "tasklist", s.Path(planDir)).Text("bodyFile")),
		tasklist+"\n## Task Progress\n\n- **Plan:** `"+planDir+"`\n- **Status:** DONE\n", "\n\nCorrections: `0123456` (T2)\n")
}

func TestAnAgentCannotInstallOrConsentForTheUser(t *testing.T) {
	t.Parallel()
	s := finished(t, "stacked")
	for _, args := range [][]string{
		{"enterprise", "install", "--push-consent", "phase-branches"},
		{"enterprise", "consent-push", ".", specDir, "phase-1", "--sha", s.Git("rev-parse", phase1)},
	} {
		result := s.Call(host.Request{Args: append(args, "--json"), Agent: true}, nil)
		equal(t, result.Code, "DECISION_REQUIRED")
		contains(t, strings.ToLower(result.Error.Text("message")), "push")
	}
}

func TestWithoutAFittingModuleEventsWaitAndCommandsSaySo(t *testing.T) {
	t.Parallel()
	s := stacked(t)
	otherRelease := func(real world.Host, _ []string) world.Host {
		return func(fields ...string) []string {
			if fields[0] == "delegate" {
				fields[3] = "delegate-0"
				return s.delegate(fields)
			}
			return real(fields...)
		}
	}
	for _, wrap := range []func(world.Host, []string) world.Host{nil, otherRelease} {
		equal(t, s.Call(host.Request{Args: []string{"mode", "--json"}}, wrap).Code, "ENTERPRISE_COMMAND_UNAVAILABLE")
		s.forget(approved)
		entry := s.Call(host.Request{Args: []string{"lifecycle", "drain", specDir, "--json"}}, wrap).Data.Children("deliveries")[0]
		equal(t, entry.Child("error").Text("code"), "ENTERPRISE_COMMAND_UNAVAILABLE")
		equal(t, s.delivery(approved).Int("attempts"), 0)
	}
	s.deliver(approved)
}
