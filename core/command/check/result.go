package check

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
)

func (r *run) skipped() []string {
	var ids []string
	for _, rule := range Rules {
		if rule.NeedsGit && r.noGit != "" && !slices.Contains(r.Disabled, rule.ID) {
			ids = append(ids, rule.ID)
		}
	}
	return ids
}

// Formats are the values of --format.
var Formats = []string{"text", "json", "sarif", "github", "markdown"}

// Checked is the result of `check`.
type Checked struct {
	diag.Outcome
	Plans        int          `json:"plans"`
	Specs        int          `json:"specs"`
	ErrorCount   int          `json:"errorCount"`
	WarningCount int          `json:"warningCount"`
	Findings     []diag.Shown `json:"findings"`
	Fixed        []string     `json:"fixed"`
	Skipped      []string     `json:"skipped"` // the rules that need git
	SkipReason   string       `json:"skipReason" empty:"null"`

	formatted diag.Text // made during the run, since some formats read the project
}

// Print gives the findings in the format that was asked for.
func (c *Checked) Print(text *diag.Text) { text.Append(c.formatted) }

func (c *Checked) totals() string {
	var text diag.Text
	for _, file := range c.Fixed {
		text.Line("Fixed %s", file)
	}
	if c.Skipped != nil {
		text.Line("Skipped %s: %s.", strings.Join(c.Skipped, ", "), c.SkipReason)
	}
	text.Line("Checked %s and %s: %s, %s.", diag.Count(c.Plans, "plan"), diag.Count(c.Specs, "spec"),
		diag.Count(c.ErrorCount, "error"), diag.Count(c.WarningCount, "warning"))
	return text.String()
}

func (r *run) result() *Checked {
	r.findings = r.findings.InFileOrder()
	c := &Checked{Plans: len(r.plans), Specs: len(r.specs), Fixed: r.fixed, Skipped: r.skipped(), SkipReason: r.noGit}
	for _, finding := range r.findings {
		if finding.Warning {
			c.WarningCount++
		} else {
			c.ErrorCount++
		}
	}
	c.Failed = c.ErrorCount > 0
	switch r.Format {
	case "json":
		c.Findings = r.findings.Shown(r.w.Show)
	case "sarif":
		c.formatted.Indented("", jsondoc.Pretty(r.sarif()))
	case "markdown":
		r.jobSummary(&c.formatted, c.totals())
	case "github":
		r.annotations(&c.formatted)
		c.formatted.Indented("", inert(c.totals()))
	default:
		var text diag.Text
		text.Findings(r.findings, r.w.Show)
		c.formatted.Indented("", inert(text.String()+c.totals()))
	}
	return c
}
