package projects

import (
	"strings"
	"testing"

	"pocketto/conformance/native"
	"pocketto/core/base/jsondoc"
)

func TestTheAuditorsShellOnlyReads(t *testing.T) {
	p := native.New(t)
	for command, allowed := range map[string]bool{
		"git diff a..b -- ':/' ':(top,glob,exclude)**/docs/pocket/plans/**'": true,
		`git -C "/my project/.worktree/T2" show HEAD`:                        true,
		"pocketto packet plan T1 --role auditor\n":                           true,
		`node "/a b/pi-extension/cli.js" packet plan T1`:                     true,
		"pocketto review record plan T1 --no-findings":                       false,
		"git commit -m x":           false,
		"git -C . checkout .":       false,
		"git diff > changes":        false,
		"git diff --output=changes": false,
		"git log; rm a":             false,
		`git log "$(rm a)"`:         false,
		"git log\nrm a":             false,
		"sed -i s/a/b/ a":           false,
	} {
		event := jsondoc.New("hook_event_name", "PreToolUse", "agent_type", "pocketto:auditor", "tool_name", "Bash", "tool_input", jsondoc.New("command", command))
		if answer := withInput(p, jsondoc.Compact(event), "hook"); answer.Status != 0 || strings.Contains(answer.Stdout, `"deny"`) == allowed {
			t.Errorf("%s: %s%s", command, answer.Stdout, answer.Stderr)
		}
	}
}
