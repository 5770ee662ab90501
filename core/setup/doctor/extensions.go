package doctor

import (
	"slices"
	"strings"
	"time"

	"pocketto/core/base/diag"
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

// Extension is a package of Pi's.
type Extension struct {
	Name      string `json:"name"`
	Installed bool   `json:"installed"`
}

func (e *examination) extensions(installs []install) {
	for _, name := range recommended {
		installed := has(installs, name)
		e.result.Recommended = append(e.result.Recommended, Extension{name, installed})
		if !installed {
			e.result.MissingRecommended = append(e.result.MissingRecommended, name)
		}
	}
	if e.result.MissingRecommended != nil && has(installs, ourPackage) {
		e.result.installer = e.Command("setup-extensions")
	}
}

// Installation is the result of `setup-extensions`.
type Installation struct {
	diag.Outcome
	OK          bool     `json:"ok"`
	Installed   []string `json:"installed"`
	Skipped     []string `json:"skipped"`
	Failures    []string `json:"failed"`
	Unconfirmed []string `json:"unconfirmed"` // Pi reported success, but its settings do not show it

	attempts []attempt
}

// attempt is what became of one extension.
type attempt struct{ name, ending, cause string }

// Print gives a line to each extension, in the order of installing.
func (i *Installation) Print(text *diag.Text) {
	for _, a := range i.attempts {
		text.Line("%-11s %s", a.ending, a.name)
		text.Indented("  ", a.cause)
	}
}

// Setup answers `setup-extensions`. It carries on past a failure.
func Setup(w *world.World, all bool) (*Installation, error) {
	site, err := locate.Find(w, ".")
	if err != nil {
		return nil, err
	}
	if w.VersionOf("pi") == "" {
		return nil, diag.Fail("PI_NOT_FOUND", "the pi program cannot be run").
			Remedy("add Pi to PATH, or run `pi install npm:<name>` yourself for %s", strings.Join(Extensions(all), ", "))
	}
	e, result := &examination{Site: site}, &Installation{}
	for _, name := range Extensions(all) {
		if err := e.install(name, result); err != nil {
			return nil, err
		}
	}
	result.OK = result.Failures == nil
	result.Failed = !result.OK
	return result, nil
}

func (e *examination) install(name string, result *Installation) error {
	record := func(list *[]string, ending, cause string) {
		*list = append(*list, name)
		result.attempts = append(result.attempts, attempt{name, ending, cause})
	}
	if has(e.piPackages(), name) {
		record(&result.Skipped, "skipped", "")
		return nil
	}
	outcome, err := e.W.Run(world.Program{
		Argv: []string{"pi", "install", "npm:" + name}, Dir: e.W.Dir, Timeout: 10 * time.Minute, Limit: 2048, Tail: true,
	})
	switch {
	case err != nil:
		return err
	case !outcome.Succeeded():
		record(&result.Failures, "failed", "pi "+outcome.Describe()+"\n"+diag.WithoutColour(outcome.Stdout+outcome.Stderr))
	case has(e.piPackages(), name):
		record(&result.Installed, "installed", "")
	default:
		record(&result.Unconfirmed, "unconfirmed", "")
	}
	return nil
}
