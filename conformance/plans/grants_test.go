package plans

import (
	"strings"
	"testing"

	"pocketto/conformance/native"
	"pocketto/host"
)

func TestAQuestionIsDataEvenInTextAndItsGrantDoesNotCoverAnEdit(t *testing.T) {
	f := drafted(t, planOf(chain(2)...))
	f.Init()
	approve := func(grants ...string) native.Result {
		return f.Call(host.Request{Args: []string{"approve", planFile}, Agent: true, Grants: grants}, nil)
	}
	asked := approve()
	equal(t, asked.Code, "DECISION_REQUIRED")
	contains(t, asked.Stderr, "this is the user's decision")

	f.Write(planFile, f.Read(planFile)+"\nSlipped in.\n")
	again := approve(asked.Error.Child("details").Text("grant"))
	equal(t, again.Code, "DECISION_REQUIRED")
	contains(t, again.Stderr, "changed while it was being asked")
	equal(t, approve(again.Error.Child("details").Text("grant")).Status, 0)
}

func TestTheGuardsGrantCoversOneCallAndNoEdit(t *testing.T) {
	f := drafted(t, planOf(chain(2)...))
	f.Init()
	judge := func(command string, grants ...string) native.Result {
		input := strings.NewReader(`{"tool": "bash", "input": {"command": "` + command + `"}}`)
		return f.Call(host.Request{Args: []string{"guard", "--json"}, Input: input, Agent: true, Grants: grants}, nil)
	}
	command := "pocketto approve " + planFile
	grant := judge(command).Data.Children("decisions")[0].Text("grant")
	equal(t, judge(command, grant).Data.Text("action"), "allow")
	equal(t, judge(command, "approve").Data.Text("action"), "allow")
	equal(t, judge(command, "close").Data.Text("action"), "ask")
	equal(t, judge(command+" && ls", grant).Data.Text("action"), "deny")

	f.Write(planFile, f.Read(planFile)+"\nSlipped in.\n")
	equal(t, judge(command, grant).Data.Text("action"), "deny")
}
