package cli

import (
	"pocketto/core/api"
	"pocketto/core/base/diag"
	"pocketto/core/base/world"
)

func succeed(w *world.World, response api.Response) {
	ending := response.Result.Ending()
	status := 0
	if ending.Failed {
		status = 1
	}
	warnings := ending.Warnings.InFileOrder()
	if response.JSON {
		w.Finish(status, resultEnvelope(response, warnings.Shown(w.Show)), "")
		return
	}
	var text diag.Text
	text.Findings(warnings, w.Show)
	response.Result.Print(&text)
	w.Finish(status, text.String(), "")
}

func refuse(w *world.World, command string, response api.Response) {
	var stdout, stderr string
	// A host needs a question as data, even when its agent reads text.
	if response.JSON || response.Asked != nil {
		stdout = refusalEnvelope(command, response, w.Show)
	}
	if !response.JSON {
		stderr = refusalText(response.Refusal, w.Show)
	}
	w.Finish(1, stdout, stderr)
}

// refusalText puts what stops the command before the warnings.
func refusalText(findings diag.List, show diag.Shower) string {
	var errors, warnings diag.List
	for _, finding := range findings.InFileOrder() {
		if finding.Warning {
			warnings.Add(finding)
		} else {
			errors.Add(finding)
		}
	}
	var text diag.Text
	text.Findings(errors, show)
	text.Findings(warnings, show)
	return text.String()
}
