package decision

import "testing"

func TestOnlyADecisionCanBeGranted(t *testing.T) {
	for grant, known := range map[string]bool{
		"close": true, "skip-event": true, "close:0123456789abcdef": true,
		"clsoe": false, "Close": false, "all": false, "start;close": false, "start:close": false,
	} {
		if refusal := KnownGrants([]string{"start", grant}); (refusal == nil) != known {
			t.Errorf("%s: %v", grant, refusal)
		}
	}
}

func TestEveryDecisionCanBeGranted(t *testing.T) {
	for _, id := range IDs() {
		asked := id.Ask("May I?").BoundTo("/work", nil)
		if refusal := KnownGrants([]string{string(id), asked.Grant}); refusal != nil {
			t.Error(refusal)
		}
	}
}

func TestABoundGrantCoversOneQuestionAboutOneCall(t *testing.T) {
	args := []string{"close", "plan"}
	asked := Close("phase-1", "plan").BoundTo("/work", args)
	for name, c := range map[string]struct {
		grant             string
		granted, outdated bool
	}{
		"its own":          {asked.Grant, true, false},
		"its kind":         {"close", true, false},
		"another kind":     {Start("plan").BoundTo("/work", args).Grant, false, false},
		"another question": {Close("phase-2", "plan").BoundTo("/work", args).Grant, false, true},
		"another folder":   {asked.BoundTo("/other", args).Grant, false, true},
		"other arguments":  {asked.BoundTo("/work", []string{"log", "close", "plan"}).Grant, false, true},
	} {
		grants := []string{c.grant}
		if asked.GrantedBy(grants) != c.granted || asked.Outdates(grants) != c.outdated {
			t.Errorf("%s: granted %v, outdated %v", name, asked.GrantedBy(grants), asked.Outdates(grants))
		}
	}
}
