// Package doctor checks an installation and the project around it, and gives
// the fix for each fault.
package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/world"
	"pocketto/core/model/locate"
)

// Health is how a check came out. Only a failure stops Pocketto from working as it should.
type Health string

// The outcomes of a check.
const (
	Passed Health = "ok"
	Warned Health = "warn"
	Failed Health = "fail"
)

// Diagnosis is the result of `doctor`.
type Diagnosis struct {
	diag.Outcome
	OK                 bool        `json:"ok"`
	Required           []Extension `json:"required"` // always empty; pocketto-pi's callers read it
	Recommended        []Extension `json:"recommended"`
	MissingRequired    []string    `json:"missingRequired"` // likewise
	MissingRecommended []string    `json:"missingRecommended"`
	Checks             []Check     `json:"checks"`

	installer string // the command that installs what is missing, where that is worth saying
}

// Check is one thing that was examined.
type Check struct {
	Name    string `json:"name"`
	Status  Health `json:"status"`
	Message string `json:"message"`
	Fix     string `json:"fix" empty:"null"`
}

// Print gives a line to each check.
func (d *Diagnosis) Print(text *diag.Text) {
	for _, check := range d.Checks {
		text.Line("%-4s  %-11s %s", check.Status, check.Name, check.Message)
		text.Indented("      fix: ", check.Fix)
	}
	if d.installer != "" {
		text.Line("Optional for Pi: %s. To install them: %s", strings.Join(d.MissingRecommended, ", "), d.installer)
	}
}

// examination is one run of `doctor`.
type examination struct {
	*locate.Site
	result  Diagnosis
	version string
}

// Run answers `doctor`, for a core of the given version.
func Run(w *world.World, planDir string, strict bool, version string) (*Diagnosis, error) {
	site, err := locate.Find(w, cmp.Or(planDir, "."))
	if err != nil {
		return nil, err
	}
	e := &examination{Site: site, version: version, result: Diagnosis{OK: true}}
	e.note("host", Passed, "", "%s runs the module of Pocketto %s", cmp.Or(w.Program, "the agent's extension"), version)
	installs := append(e.piPackages(), e.claudePlugins()...)
	e.agents(installs)
	e.copiedSkills()
	if e.git() {
		e.ignored(planDir != "")
	}
	e.shell()
	e.locks()
	e.adapter()
	e.education()
	e.extensions(installs)
	e.result.Failed = strict && !e.result.OK
	return &e.result, nil
}

func (e *examination) note(name string, status Health, fix, format string, args ...any) {
	e.result.Checks = append(e.result.Checks, Check{name, status, fmt.Sprintf(format, args...), fix})
	if status == Failed {
		e.result.OK = false
	}
}

func (e *examination) problem(name string, status Health, err error) {
	var finding *diag.Finding
	if !errors.As(err, &finding) {
		finding = diag.Explain(err).Lead()
	}
	e.note(name, status, finding.Fix, "%s%s", finding.Label(e.W.Show), finding.Message)
}
