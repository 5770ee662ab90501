package check

import (
	"slices"
	"strconv"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
)

// Formats are the values of --format.
var Formats = []string{"text", "json", "sarif", "github", "markdown"}

func (r *run) skipped() []string {
	var ids []string
	for _, rule := range Rules {
		if rule.NeedsGit && r.noGit != "" && !slices.Contains(r.Disabled, rule.ID) {
			ids = append(ids, rule.ID)
		}
	}
	return ids
}

func (r *run) render() *diag.Report {
	r.findings = r.findings.InFileOrder()
	errors := 0
	for _, finding := range r.findings {
		if !finding.Warning {
			errors++
		}
	}
	report := &diag.Report{Failed: errors > 0}
	var totals diag.Text
	for _, file := range r.fixed {
		totals.Line("Fixed %s", file)
	}
	if r.skipped() != nil {
		totals.Line("Skipped %s: %s.", strings.Join(r.skipped(), ", "), r.noGit)
	}
	totals.Line("Checked %s and %s: %s, %s.", diag.Count(len(r.plans), "plan"), diag.Count(len(r.specs), "spec"),
		diag.Count(errors, "error"), diag.Count(len(r.findings)-errors, "warning"))
	switch r.Format {
	case "json":
		report.Data = jsondoc.New(
			"plans", len(r.plans), "specs", len(r.specs), "errorCount", errors, "warningCount", len(r.findings)-errors,
			"findings", r.findings.Shown(r.w.Show), "fixed", r.fixed, "skipped", r.skipped(), "skipReason", jsondoc.OrNull(r.noGit),
		)
	case "sarif":
		report.Text.Indented("", jsondoc.Pretty(r.sarif()))
	case "markdown":
		r.jobSummary(&report.Text, totals.String())
	case "github":
		r.annotations(&report.Text)
		report.Text.Indented("", inert(totals.String()))
	default:
		var text diag.Text
		text.Findings(r.findings, r.w.Show)
		report.Text.Indented("", inert(text.String()+totals.String()))
	}
	return report
}

// inert breaks up what a CI runner would take for a command: "::" at the start
// of a line, and "##[" or "##vso[" anywhere in it.
func inert(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "::") {
			line = strings.Replace(line, "::", ": :", 1)
		}
		out.WriteString(withoutLegacyCommands(line))
	}
	return out.String()
}

func withoutLegacyCommands(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "##[", "## ["), "##vso[", "## vso[")
}

// repositoryPaths shows files as code hosts name them: from the repository's top.
func (r *run) repositoryPaths() diag.Shower {
	project, _ := store.FindProject(r.w, r.w.Dir)
	return func(abs string) string {
		if rel, inside := world.Rel(project.Top, abs); inside && project.Top != "" {
			return rel
		}
		return r.w.Show(abs)
	}
}

func level(f *diag.Finding) string {
	if f.Warning {
		return "warning"
	}
	return "error"
}

func fullText(f *diag.Finding) string {
	if f.Fix == "" {
		return diag.Printable(f.Message)
	}
	return diag.Printable(f.Message) + "\nFix: " + diag.Printable(f.Fix)
}

// percentEncode escapes the bytes that keep does not.
func percentEncode(text string, keep func(c byte) bool) string {
	const hex = "0123456789ABCDEF"
	var out strings.Builder
	for _, c := range []byte(text) {
		if keep(c) {
			out.WriteByte(c)
		} else {
			out.Write([]byte{'%', hex[c>>4], hex[c&15]})
		}
	}
	return out.String()
}

// annotations are GitHub's workflow commands, escaped as its toolkit does.
func (r *run) annotations(text *diag.Text) {
	show := r.repositoryPaths()
	escape := func(value, special string) string {
		return percentEncode(withoutLegacyCommands(value), func(c byte) bool { return strings.IndexByte(special, c) < 0 })
	}
	for _, f := range r.findings {
		properties := ""
		if f.File != "" {
			properties = "file=" + escape(show(f.File), "%\r\n:,") + ","
		}
		if f.Line > 0 {
			properties += "line=" + strconv.Itoa(f.Line) + ",col=" + strconv.Itoa(f.Column) + ","
		}
		text.Line("::%s %stitle=%s::%s", level(f), properties, f.Rule, escape(fullText(f), "%\r\n"))
	}
}

func (r *run) sarif() *jsondoc.Object {
	show := r.repositoryPaths()
	// In a SARIF message, brackets make a link and braces a placeholder.
	message := func(text string) *jsondoc.Object { return jsondoc.New("text", sarifText.Replace(text)) }
	location := func(place diag.Place) *jsondoc.Object {
		uri := percentEncode(show(place.File), func(c byte) bool { return !notLetter(rune(c)) || strings.IndexByte("0123456789-._~/", c) >= 0 })
		return jsondoc.New("physicalLocation", jsondoc.New(
			"artifactLocation", jsondoc.New("uri", uri), "region", jsondoc.New("startLine", max(place.Line, 1), "startColumn", max(place.Column, 1)),
		))
	}
	var rules, results, notifications []*jsondoc.Object
	for _, rule := range Rules {
		rules = append(rules, jsondoc.New(
			"id", rule.ID, "shortDescription", message(rule.Summary),
			// GitHub's code scanning requires these two.
			"fullDescription", message(rule.Summary+". "+rule.Help), "help", message(rule.Help),
		))
	}
	for _, f := range r.findings {
		result := jsondoc.New("ruleId", f.Rule, "level", level(f), "message", message(fullText(f)))
		if f.File != "" {
			result.Append("locations", location(f.Place))
		}
		for i, note := range f.Notes {
			result.Append("relatedLocations", location(note.Place).Set("id", i+1, "message", message(note.Message)))
		}
		results = append(results, result)
	}
	for _, id := range r.skipped() {
		notifications = append(notifications, jsondoc.New("level", "note", "associatedRule", jsondoc.New("id", id), "message", message("Skipped: "+r.noGit)))
	}
	return jsondoc.New("$schema", "https://json.schemastore.org/sarif-2.1.0.json", "version", "2.1.0", "runs", []any{jsondoc.New(
		"tool", jsondoc.New("driver", jsondoc.New("name", "Pocketto", "version", r.Version, "rules", rules)),
		"columnKind", "unicodeCodePoints", "results", results,
		"invocations", []any{jsondoc.New("executionSuccessful", true, "toolExecutionNotifications", notifications)},
	)})
}

var sarifText = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")
