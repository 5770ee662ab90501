package check

import (
	"strings"

	"pocketto/core/base/diag"
)

// These are the parts of SARIF 2.1.0 that code scanning reads.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool        sarifTool         `json:"tool"`
		ColumnKind  string            `json:"columnKind"`
		Results     []sarifResult     `json:"results"`
		Invocations []sarifInvocation `json:"invocations"`
	}
	sarifTool struct {
		Driver sarifDriver `json:"driver"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID    string       `json:"id"`
		Short sarifMessage `json:"shortDescription"`
		Full  sarifMessage `json:"fullDescription"` // GitHub requires this, and Help
		Help  sarifMessage `json:"help"`
	}
	sarifResult struct {
		RuleID    string          `json:"ruleId"`
		Level     string          `json:"level"`
		Message   sarifMessage    `json:"message"`
		Locations []sarifLocation `json:"locations,omitempty"`
		Related   []sarifLocation `json:"relatedLocations,omitempty"`
	}
	sarifLocation struct {
		Place   sarifPlace    `json:"physicalLocation"`
		ID      int           `json:"id,omitempty"`
		Message *sarifMessage `json:"message,omitempty"`
	}
	sarifPlace struct {
		Artifact sarifArtifact `json:"artifactLocation"`
		Region   sarifRegion   `json:"region"`
	}
	sarifArtifact struct {
		URI string `json:"uri"`
	}
	sarifRegion struct {
		Line   int `json:"startLine"`
		Column int `json:"startColumn"`
	}
	sarifInvocation struct {
		Successful    bool                `json:"executionSuccessful"`
		Notifications []sarifNotification `json:"toolExecutionNotifications"`
	}
	sarifNotification struct {
		Level   string         `json:"level"`
		Rule    sarifReference `json:"associatedRule"`
		Message sarifMessage   `json:"message"`
	}
	sarifReference struct {
		ID string `json:"id"`
	}
	sarifMessage struct {
		Text string `json:"text"`
	}
)

func (r *run) sarif() sarifLog {
	driver := sarifDriver{Name: "Pocketto", Version: r.Version}
	for _, rule := range Rules {
		driver.Rules = append(driver.Rules, sarifRule{
			ID:    rule.ID,
			Short: sarifText(rule.Summary),
			Full:  sarifText(rule.Summary + ". " + rule.Help),
			Help:  sarifText(rule.Help),
		})
	}
	invocation := sarifInvocation{Successful: true}
	for _, id := range r.skipped() {
		skipped := sarifNotification{Level: "note", Rule: sarifReference{id}, Message: sarifText("Skipped: " + r.noGit)}
		invocation.Notifications = append(invocation.Notifications, skipped)
	}
	only := sarifRun{Tool: sarifTool{driver}, ColumnKind: "unicodeCodePoints", Invocations: []sarifInvocation{invocation}}
	show := r.repositoryPaths()
	for _, finding := range r.findings {
		only.Results = append(only.Results, sarifResultOf(finding, show))
	}
	return sarifLog{Schema: "https://json.schemastore.org/sarif-2.1.0.json", Version: "2.1.0", Runs: []sarifRun{only}}
}

func sarifResultOf(f *diag.Finding, show diag.Shower) sarifResult {
	result := sarifResult{RuleID: f.Rule, Level: level(f), Message: sarifText(fullText(f))}
	if f.File != "" {
		result.Locations = []sarifLocation{{Place: sarifPlaceOf(f.Place, show)}}
	}
	for i, note := range f.Notes {
		message := sarifText(note.Message)
		result.Related = append(result.Related, sarifLocation{sarifPlaceOf(note.Place, show), i + 1, &message})
	}
	return result
}

func sarifPlaceOf(place diag.Place, show diag.Shower) sarifPlace {
	fitsURI := func(c byte) bool { return !notLetter(rune(c)) || strings.IndexByte("0123456789-._~/", c) >= 0 }
	return sarifPlace{
		Artifact: sarifArtifact{percentEncode(show(place.File), fitsURI)},
		Region:   sarifRegion{Line: max(place.Line, 1), Column: max(place.Column, 1)},
	}
}

// In a SARIF message, brackets make a link and braces a placeholder.
var sarifEscapes = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

func sarifText(text string) sarifMessage { return sarifMessage{sarifEscapes.Replace(text)} }
