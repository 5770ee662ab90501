package doctor

import (
	"slices"
	"strings"
	"time"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/world"
	"pocketto/core/model/locate"
)

// Pocketto needs no extension. The first list is pleasant beside it: structured
// questions, a task display, background processes. pocketto-pi required the second.
var (
	recommended = []string{"@juicesharp/rpiv-ask-user-question", "@tintinweb/pi-tasks", "@aliou/pi-processes"}
	others      = []string{"pi-mcp-adapter", "@gotgenes/pi-subagents", "@juicesharp/rpiv-advisor"}
)

// Extensions lists what `setup-extensions` installs.
func Extensions(all bool) []string {
	if all {
		return slices.Concat(others, recommended)
	}
	return recommended
}

func has(installs []install, name string) bool {
	return slices.ContainsFunc(installs, func(i install) bool { return i.agent == pi && i.name == name })
}

func (e *examination) extensions(installs []install) {
	var missing []string
	for _, name := range recommended {
		if e.report.Data.Append("recommended", jsondoc.New("name", name, "installed", has(installs, name))); !has(installs, name) {
			missing = append(missing, name)
		}
	}
	if e.report.Data.Set("missingRecommended", missing); missing != nil && has(installs, ourPackage) {
		e.report.Text.Line("Optional for Pi: %s. To install them: %s", strings.Join(missing, ", "), e.Command("setup-extensions"))
	}
}

// Setup answers `setup-extensions`. It carries on past a failure.
func Setup(w *world.World, all bool) (*diag.Report, error) {
	site, err := locate.Find(w, ".")
	if err != nil {
		return nil, err
	}
	if w.VersionOf("pi") == "" {
		return nil, diag.Fail("PI_NOT_FOUND", "the pi program cannot be run").
			Remedy("add Pi to PATH, or run `pi install npm:<name>` yourself for %s", strings.Join(Extensions(all), ", "))
	}
	e := &examination{Site: site, report: &diag.Report{Data: jsondoc.New()}}
	report := &diag.Report{Data: jsondoc.New("ok", true, "installed", []any{}, "skipped", []any{}, "failed", []any{}, "unconfirmed", []any{})}
	for _, name := range Extensions(all) {
		result, cause := "skipped", ""
		if !has(e.piPackages(), name) {
			outcome, err := w.Run(world.Program{Argv: []string{"pi", "install", "npm:" + name}, Dir: w.Dir, Timeout: 10 * time.Minute, Limit: 2048, Tail: true})
			switch {
			case err != nil:
				return nil, err
			case !outcome.Succeeded():
				result, cause, report.Failed = "failed", "pi "+outcome.Describe()+"\n"+diag.WithoutColour(outcome.Stdout+outcome.Stderr), true
			case has(e.piPackages(), name):
				result = "installed"
			default:
				result = "unconfirmed"
			}
		}
		report.Data.Append(result, name)
		report.Text.Line("%-11s %s", result, name)
		report.Text.Indented("  ", cause)
	}
	report.Data.Set("ok", !report.Failed)
	return report, nil
}
