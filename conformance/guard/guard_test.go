package guard

import (
	"os"
	"strings"
	"testing"

	"pocketto/conformance/native"
	"pocketto/conformance/story"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/world"
	"pocketto/host"
)

const (
	planDir  = "docs/pocket/plans/2026-03-02-word-tally"
	logFile  = planDir + "/log.json"
	taskFile = planDir + "/execution-plan/tasks/T2-fold-letter-case.md"
)

// started is the example project with its plan in execution.
func started(t *testing.T) *native.Project {
	p := native.New(t)
	if err := os.CopyFS(p.Dir, os.DirFS("../../testdata/example")); err != nil {
		t.Fatal(err)
	}
	p.Init()
	p.Must("structure", planDir+"/execution-plan.md")
	p.Must("log", "init", planDir)
	return p
}

func request(role, tool string, input ...any) host.Request {
	call := jsondoc.New("tool", tool, "input", jsondoc.New(input...), "role", role)
	return host.Request{Args: []string{"guard", "--json"}, Input: strings.NewReader(jsondoc.Compact(call))}
}

func action(p *native.Project, role, tool string, input ...any) string {
	return p.Call(request(role, tool, input...), nil).Data.Text("action")
}

var names = strings.NewReplacer("PLAN", planDir, "LOG", logFile, "TASK", taskFile)

// expect judges each text as the value of one key of a tool's input. What the guard
// stops must also get past the plugin's prefilter.
func expect(t *testing.T, p *native.Project, want, role, tool, key string, texts ...string) {
	t.Helper()
	var events []*jsondoc.Object
	for _, text := range texts {
		if got := action(p, role, tool, key, names.Replace(text)); got != want {
			t.Errorf("%s %q: got %q, want %q", tool, text, got, want)
		}
		events = append(events, event(p, tool, key, names.Replace(text)))
	}
	if want != "allow" && role == "" {
		reachTheCore(t, events)
	}
}

func TestFiles(t *testing.T) {
	p := started(t)
	p.Write("elsewhere/feature.md", p.Read(planDir+"/execution-plan.md"))
	p.Must("structure", "elsewhere/feature.md")
	p.Write("app/log.json", `{"header": {}}`)
	p.Write("app/lifecycle.json", `{"rules": []}`)
	expect(t, p, "deny", "", "write", "path", "LOG", "./app/../LOG", "@LOG", "~/../work/LOG", "file://"+p.Dir+"/PLAN/l%6Fg.json",
		"PLAN/Log.JSON", "TASK", "PLAN/execution-plan/index.md", "PLAN/execution-plan/phase-2.md", ".worktree/T2/LOG",
		"docs/pocket/plans/new/log.json", "docs/pocket/spec/new/lifecycle.json", "elsewhere/log.json", "elsewhere/execution-plan/index.md")
	expect(t, p, "allow", "", "write", "path", "log.json", "app/log.json", "app/lifecycle.json", "app/execution-plan/tasks/T1.md",
		"PLAN/execution-plan.md", "PLAN/closeout.md", "PLAN/reviews/T1-review.json", "PLAN/notes/log.json", "LOG.bak", "file://%", "")
	expect(t, p, "allow", "", "read", "path", "LOG")
}

func TestShell(t *testing.T) {
	p := started(t)
	expect(t, p, "deny", "", "bash", "command",
		"jq . LOG > /tmp/new && mv /tmp/new LOG", "cp /tmp/log.json PLAN/", "cp -t PLAN /tmp/log.json", "mv LOG /tmp/", "dd of=LOG",
		"sudo -E tee -a LOG", "perl -pi -e s/a/b/ TASK", "sed -Ei.bak s/a/b/ LOG", "truncate -s 0 LOG", "git rm LOG",
		"rm -rf PLAN", "rm -r PLAN/execution-plan/tasks", "rm docs/pocket/plans/*/*.json", "ln -sf /dev/null LOG",
		`for f in docs/pocket/plans/*/log.json; do sed -i s/a/b/ "$f"; done`, "bash <<EOF\nrm LOG\nEOF", "timeout 5s bash -lc 'rm LOG'",
		`node -e "fs.writeFileSync('LOG', '')"`, "python3 - <<'PY'\nopen(\"LOG\", \"w\")\nPY",
		"npx -y pocketto-pi@latest log init .", "pnpm dlx pocketto-pi", "npm exec --package=pocketto-pi -- x", "bunx pocketto-pi",
		"pocketto close PLAN; rm LOG", "pi --pocketto-grant=close")
	expect(t, p, "allow", "", "bash", "command",
		"cat LOG | jq . > summary.json", "cp LOG /tmp/", "sed -n 1p LOG", "sed --quiet 1p LOG", "git add LOG && git commit -m 'rm LOG'", "git diff LOG 2>&1",
		"git checkout -- LOG", "git rm --cached LOG", "echo 'x > LOG'", "# rm LOG", "cat > notes <<EOF\nrm LOG\nnpx pocketto-pi\nEOF",
		"(cd PLAN); echo > log.json", "rm -rf docs/pocket/plans/unstarted", `node -e "console.log(require('./LOG'))"`,
		"grep -r 'npx pocketto-pi' .", "npx cowsay pocketto-pi", "echo pocketto close PLAN", "command -v pocketto", "pocketto status", "pocketto log init PLAN")
	expect(t, p, "ask", "", "bash", "command",
		"pocketto close PLAN", "pocketto-pi --json log close PLAN", "./node_modules/.bin/pocketto close PLAN", "npx pocketto close PLAN",
		"P='node /opt/x/pi-extension/cli.js'; $P close PLAN", "pocketto() { :; }; x=$(pocketto close PLAN)", "yarn pocketto close PLAN",
		"pocketto log update PLAN phase-1.md done", `pocketto approve "$unknown"`)
	expect(t, p, "deny", "", "powershell", "command", "Set-Content -Path LOG -Value x", "'x' > LOG", "Remove-Item `\nLOG")
	expect(t, p, "ask", "", "powershell", "command", `& C:\bin\pocketto.exe close PLAN`)
}

func TestSpawns(t *testing.T) {
	p := started(t)
	p.Write("flow.js", `await agent("Implement task 3")`)
	bare := []string{"Implement T2", "Do task 2.", "Work on T2", "Read TASK and implement it", "You are the auditor. T2 (Fold letter case) is ready.",
		"Implement T2\n## OBJECTIVE\nFold case.\n## DELIVERABLE\nIt folds."}
	expect(t, p, "deny", "", "Agent", "prompt", bare...)
	expect(t, p, "deny", "", "subagent", "task", bare...)
	expect(t, p, "deny", "", "SubagentWorkflow", "scriptPath", "flow.js")
	expect(t, p, "allow", "", "Agent", "prompt", "Summarise TASK", "Fix the billing of T1 lines", "Implement T99", "Why does T2 of PLAN fail?",
		"Implement T2. Your packet is the output of `pocketto packet PLAN T2`.")
	if action(p, "", "subagent", "chain", []any{jsondoc.New("task", "Look around"), jsondoc.New("task", "Implement T2")}) != "deny" ||
		action(p, "", "subagent", "workflow", true) != "deny" {
		t.Error("a chain or a workflow passed")
	}

	// Every packet that the core prints must pass, whatever heads it.
	packet := func(subject, role string) {
		t.Helper()
		prompt := p.Must("packet", planDir, subject, "--role", role).Text("prompt")
		if action(p, "", "Agent", "description", "Audit T1", "prompt", prompt) != "allow" {
			t.Errorf("the packet of %s for the %s was refused", subject, role)
		}
	}
	for _, id := range []string{"T1", "T2", "T3"} {
		packet(id, "implementer")
		commit := p.Commit("lib/"+id, id)
		story.Tested(p, planDir, id, commit)
		packet(id, "auditor")
		p.Pass(planDir, id)
		p.Must("log", "update", planDir, "phase-1.md", "DONE", "--task", id, "--sha", commit)
	}
	story.Tested(p, planDir, "phase-1", "HEAD")
	packet("phase-1", "phase-pass")
	p.Must("review", "record", planDir, "phase-1", "--finding", "Important: they do not fit")
	packet("phase-1", "implementer")

	p.Must("abandon", planDir, "--reason", "enough")
	expect(t, p, "allow", "", "Agent", "prompt", bare...)
}

func TestSubagents(t *testing.T) {
	p := started(t)
	p.Write(".worktree/T2/README.md", "")
	tree := p.In(".worktree/T2")
	expect(t, tree, "deny", "implementer", "write", "path", "LOG", "PLAN/reviews/T2-review.json", p.Dir+"/lib/fold.sh", "../T3/lib/stop.sh")
	expect(t, tree, "allow", "implementer", "write", "path", "lib/fold.sh", "app/reviews/list.json", "~/scratch")
	expect(t, tree, "deny", "implementer", "bash", "command", "pocketto --json review record PLAN T2 --no-findings", "pocketto close PLAN", "cd ../.. && rm README.md",
		"pocketto --contract 3 log update PLAN phase-1.md DONE --task T2 --sha HEAD")
	expect(t, tree, "allow", "implementer", "bash", "command", "pocketto verify PLAN T2", "cat ../../README.md > copy")
	for args, want := range map[string]string{
		"diff a..b -- x": "allow", "log --oneline": "allow", "grep -n x": "allow", "": "deny", "commit": "deny", "-c core.pager=x log": "deny",
		"diff --output=x": "deny", "grep -nOvi x": "deny", "grep --open=vi x": "deny", "show --ext-diff": "deny",
	} {
		if got := action(p, "reviewer", "git", "args", strings.Fields(args)); got != want {
			t.Errorf("git %s: got %q", args, got)
		}
	}
	expect(t, p, "deny", "reviewer", "write", "path", "notes")
}

func TestEducation(t *testing.T) {
	p := started(t)
	profile := "## Pocket Education\n\n```\neducation: true\nprofile_schema: 1\nskill.sh: guided\n```\n"
	for text, want := range map[string]string{
		profile: "ask", strings.Replace(profile, "true", "false", 1): "allow", strings.Replace(profile, "true", "maybe", 1): "ask", "# Notes\n": "allow",
	} {
		p.Write("AGENTS.md", text)
		expect(t, p, want, "", "Write", "file_path", "lib/new/deep.sh", p.Dir+"/main.go")
		expect(t, p, want, "", "bash", "command", "cat > lib/fold.sh <<EOF\ntr\nEOF")
		expect(t, p, want, "", "pocketto_develop", "plan", "", "PLAN")
		expect(t, p, "allow", "", "write", "path", "README.md", "docs/pocket/learning/journal.json", "~/scratch.sh")
		expect(t, p, "allow", "", "bash", "command", "sh test/fold.sh > /dev/null 2>&1", `make > "$out"`, "sed -i s/a/b/ README.md")
		expect(t, p, "allow", "implementer", "write", "path", "lib/fold.sh")
	}
}

func TestCallsThatDoNotConcernUsTouchNoFile(t *testing.T) {
	p := started(t)
	for _, call := range []host.Request{request("", "bash", "command", "cd src && npm test 2>&1 | tail -n 5"), request("", "WebFetch", "url", "x")} {
		p.Call(call, func(real world.Host, _ []string) world.Host {
			return func(fields ...string) []string {
				if fields[0] != "input" && fields[0] != "finish" {
					t.Errorf("the guard asked the host for %q", fields)
				}
				return real(fields...)
			}
		})
	}
}

func TestAnAgentCannotMarkAPlanApproved(t *testing.T) {
	const plan = planDir + "/execution-plan.md"
	p := started(t)
	expect(t, p, "allow", "", "bash", "command", "sed -i 's/Status:.. draft/Status:** approved/' "+plan) // it is so already
	p.Write(plan, strings.Replace(p.Read(plan), "approved", "draft", 1))
	expect(t, p, "deny", "", "bash", "command", "sed -i 's/Status:.. draft/Status:** approved/' "+plan, "perl -pi -e s/draft/approved/ "+plan)
	expect(t, p, "allow", "", "bash", "command", "grep 'Status:.. approved' "+plan, "cat > "+plan+" <<EOF\n**Status:** draft\nApproved colours only.\nEOF")
	for _, input := range [][]any{{"new_string", "approved"}, {"edits", []any{jsondoc.New("oldText", "draft", "newText", "approved")}}, {"content", "**Status:** Approved"}} {
		if got := action(p, "", "edit", append(input, "path", plan)...); got != "deny" {
			t.Errorf("%v: got %q", input, got)
		}
	}
}
