// Package doctor checks an installation and the project around it, and gives
// the fix for each fault.
package doctor

import (
	"cmp"
	"errors"
	"fmt"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/world"
	"pocketto/core/model/locate"
)

// How a check came out. Only a failure stops Pocketto from working as it should.
const (
	passed = "ok"
	warned = "warn"
	failed = "fail"
)

// examination is one run of `doctor`.
type examination struct {
	*locate.Site
	report  *diag.Report
	version string
	failed  bool
}

// Run answers `doctor`, for a core of the given version.
func Run(w *world.World, planDir string, strict bool, version string) (*diag.Report, error) {
	site, err := locate.Find(w, cmp.Or(planDir, "."))
	if err != nil {
		return nil, err
	}
	e := &examination{Site: site, version: version, report: &diag.Report{Data: jsondoc.New(
		"ok", true, "required", []any{}, "recommended", []any{}, "missingRequired", []any{}, "missingRecommended", []any{},
	)}}
	e.note("host", passed, "", "%s runs the module of Pocketto %s", cmp.Or(w.Program, "the agent's extension"), version)
	installs := append(e.piPackages(), e.claudePlugins()...)
	e.agents(installs)
	e.copiedSkills()
	if e.git() {
		e.ignored(planDir != "")
	}
	e.shell()
	e.locks()
	e.adapter()
	e.memory()
	e.extensions(installs)
	e.report.Data.Set("ok", !e.failed)
	e.report.Failed = strict && e.failed
	return e.report, nil
}

func (e *examination) note(name, status, fix, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	e.failed = e.failed || status == failed
	e.report.Data.Append("checks", jsondoc.New("name", name, "status", status, "message", message, "fix", jsondoc.OrNull(fix)))
	e.report.Text.Line("%-4s  %-11s %s", status, name, message)
	e.report.Text.Indented("      fix: ", fix)
}

func (e *examination) problem(name, status string, err error) {
	var finding *diag.Finding
	if !errors.As(err, &finding) {
		finding = diag.Explain(err).Lead()
	}
	e.note(name, status, finding.Fix, "%s%s", finding.Label(e.W.Show), finding.Message)
}
