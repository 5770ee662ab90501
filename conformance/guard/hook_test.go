package guard

import (
	"strings"
	"testing"

	"pocketto/conformance/native"
	"pocketto/core/base/jsondoc"
	"pocketto/host"
)

func hook(p *native.Project, event *jsondoc.Object) *jsondoc.Object {
	result := p.Call(host.Request{Args: []string{"hook"}, Input: strings.NewReader(jsondoc.Compact(event))}, nil)
	value, _ := jsondoc.Parse(result.Stdout)
	answer, _ := value.(*jsondoc.Object)
	return answer.Child("hookSpecificOutput")
}

func TestAReviewersShellOnlyReads(t *testing.T) {
	p := started(t)
	expect(t, p, "allow", "reviewer", "Bash", "command",
		"ls -la lib", `grep -rn "a\|b$" --include=*.sh . 2>/dev/null | head -20`,
		"cd lib && find . -name '*.sh' | sort | uniq -c",
		"sed -n 1,20p README.md; wc -l < README.md", "git --no-pager -C lib diff a..b -- ':/' 2>&1 | tail", "rg -n x",
		"git branch --show-current", "find . -name '*.sh' | xargs grep -n x", "find . -print0 | xargs -0 wc -l",
		"pocketto packet PLAN T1 --role auditor", "node '/a b/pi-extension/cli.js' packet PLAN T1")
	expect(t, p, "deny", "reviewer", "Bash", "command",
		"touch x", "ls > x", "ls; rm x", "cat $(touch x)", "cat <(touch x)", "./ls", "sh test.sh", "ls | xargs rm",
		"git branch x", "git branch -D x", "ls | xargs sort", "ls | ./xargs grep x", "ls | xargs -rE grep rm",
		"env ls", "ls '",
		"find . -delete", "find . -exec touch x ;", "find . -fprint x", "sed -i p x", "sed -n 'w x' y",
		"sed -n 1p -i x", "sort -uo x", "uniq a b",
		"rg --pre=x y", "grep --filter=x y", "git -c core.pager=x log", "GIT_EXTERNAL_DIFF=x git diff",
		"git diff --output=x",
		"git commit", "[[ 'a[$(touch x)]' -eq 1 ]]", "pocketto verify PLAN T1", "npm test")
}

func TestADecisionIsRefusedWhereNobodyWouldBeAsked(t *testing.T) {
	p := started(t)
	const command = "pocketto abandon " + planDir + " --reason 'no use'"
	for mode, want := range map[string]string{
		"default": "ask", "acceptEdits": "ask", "bypassPermissions": "deny", "auto": "deny", "dontAsk": "deny",
		"future": "deny",
	} {
		answer := hook(p, event(p, "Bash", "command", command).Set("permission_mode", mode))
		shown := strings.Contains(answer.Text("permissionDecisionReason"), "\n"+command+"\n")
		if answer.Text("permissionDecision") != want || shown != (want == "deny") {
			t.Errorf("%s: got %s", mode, jsondoc.Compact(answer))
		}
	}
	codex := event(p, "Bash", "command", command).Set("permission_mode", "default", "turn_id", "1")
	if got := hook(p, codex).Text("permissionDecision"); got != "deny" {
		t.Errorf("Codex got %q", got)
	}
}

func TestALongPacketTravelsInThePrompt(t *testing.T) {
	p := started(t)
	const plan = planDir + "/execution-plan.md"
	spawn := func(prompt string) *jsondoc.Object {
		return hook(p, event(p, "Agent", "prompt", names.Replace(prompt), "description", "Work")).Child("updatedInput")
	}
	if spawn("Run `pocketto packet PLAN T1`") != nil {
		t.Error("a short packet was added")
	}
	p.Write(plan, strings.Replace(p.Read(plan), "## OBJECTIVE\n",
		"## OBJECTIVE\n"+strings.Repeat("Mind the gap.\n", 3000), 1))
	p.Must("structure", plan, "--amend")
	whole := p.Must("packet", planDir, "T1").Text("prompt")
	for _, prompt := range []string{
		"Run this: `pocketto packet PLAN T1`. It's all there.", "Here's your brief: pocketto packet PLAN T1.",
		"Run\ncd . && node '/a b/pi-extension/cli.js' packet 'PLAN' T1 --role implementer",
	} {
		if input := spawn(prompt); !strings.HasSuffix(input.Text("prompt"),
			whole) || input.Text("description") != "Work" {
			t.Errorf("%s: got %.200s", prompt, jsondoc.Compact(input))
		}
	}
}

func TestTheSessionHookIsSilentWithNoPlanToGoOnWith(t *testing.T) {
	p := started(t)
	start := jsondoc.New("hook_event_name", "SessionStart", "cwd", p.Dir)
	if !strings.Contains(hook(p, start).Text("additionalContext"), planDir) {
		t.Error("the running plan is not named")
	}
	p.Must("abandon", planDir, "--reason", "enough")
	if answer := hook(p, start); answer != nil {
		t.Errorf("got %s", jsondoc.Compact(answer))
	}
}
