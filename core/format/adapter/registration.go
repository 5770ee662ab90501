// Package adapter is the protocol between the core and a program that receives
// lifecycle events: its registration and its responses.
package adapter

import (
	"slices"
	"strings"
	"time"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
)

const (
	contract   = 2
	maxTimeout = 600_000

	malformed           = "ADAPTER_REGISTRATION_MALFORMED"
	invalidRegistration = "ADAPTER_REGISTRATION_INVALID"
	reinstall           = "correct the file, or install the adapter again"
)

// Registration is .pocket/lifecycle-adapter.json.
type Registration struct {
	Source        *store.Source
	Argv          []string
	Events        []string
	Timeout       time.Duration
	PhaseBranches string // the default for `log init`; may be empty
}

// IsEnterprise reports whether argv names the Enterprise module.
func IsEnterprise(argv []string) bool { return slices.Equal(argv, []string{Reserved}) }

// IsOriginal recognises pocketto-pi's adapter, by its reserved words or by an absolute path.
func IsOriginal(argv []string) bool {
	return len(argv) <= 3 && slices.ContainsFunc(argv, func(word string) bool {
		return strings.HasSuffix(strings.ReplaceAll(word, `\`, "/"), "/enterprise/dispatch.js")
	})
}

// Unreadable is the problem of a registration whose file could not be read as JSON.
func Unreadable(path string, err error) *diag.Finding {
	problem := diag.Of(err).Lead()
	if problem == nil || problem.Code != malformed {
		return diag.Fail(malformed, "%v", err).In(path).Remedy(reinstall)
	}
	if problem.Rule == store.NotAnObject {
		problem.Code = invalidRegistration
	}
	return problem
}

// DecodeRegistration is the registration in a file's bytes, or what is wrong with it.
func DecodeRegistration(path, raw string) (r *Registration, problem *diag.Finding) {
	document, err := store.DecodeJSON(path, raw, malformed, reinstall)
	if err != nil {
		return nil, Unreadable(path, err)
	}
	invalid := func(key, what string) (*Registration, *diag.Finding) {
		return nil, diag.Fail(invalidRegistration, "%q must be %s", key, what).
			At(document.Where(document.Object, key)).Remedy(reinstall)
	}
	r = &Registration{
		Source:        document.Source,
		Argv:          document.Texts("argv"),
		Events:        document.Texts("events"),
		PhaseBranches: document.Text("phase_branches"),
	}
	timeout := document.Int("timeout_ms")
	switch {
	case document.Int("adapter_contract") != contract:
		_, problem = invalid("adapter_contract", "2")
		problem.Code = "ADAPTER_CONTRACT_MISMATCH"
		return nil, problem.Named("adapter-contract-mismatch")
	case document.Int("schema") != 1:
		return invalid("schema", "1")
	case len(r.Argv) == 0 || len(r.Argv) != len(document.List("argv")) || slices.Contains(r.Argv, ""):
		return invalid("argv", "an array of one or more strings, none empty")
	case !document.IsList("events") || len(r.Events) != len(document.List("events")):
		return invalid("events", "an array of strings")
	case timeout < 1 || timeout > maxTimeout:
		return invalid("timeout_ms", "a whole number from 1 to 600000")
	case document.Has("phase_branches") && r.PhaseBranches != "stacked" && r.PhaseBranches != "none":
		return invalid("phase_branches", "stacked or none")
	}
	r.Timeout = time.Duration(timeout) * time.Millisecond
	return r, nil
}

// Adapter is the reserved word by which a registration names the module.
const Reserved = "@pocketto-enterprise"
