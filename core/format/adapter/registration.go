// Package adapter is the protocol between the core and a program that receives
// lifecycle events: its registration and its responses.
package adapter

import (
	"slices"
	"strings"
	"time"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
)

const (
	contract   = 2
	maxTimeout = 600_000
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

// ReadRegistration returns a project's registration, or nil when there is none.
// What is wrong with one is the problem, and never fails a command by itself.
func ReadRegistration(w *world.World, root string) (r *Registration, problem *diag.Finding) {
	const malformed, remedy = "ADAPTER_REGISTRATION_MALFORMED", "correct the file, or install the adapter again"
	file := world.Join(root, store.Registration)
	document, err := store.ReadJSON(w, file, malformed, remedy)
	if problem = diag.Of(err).Lead(); err != nil && (problem == nil || problem.Code != malformed) {
		problem = diag.Fail(malformed, "%v", err).In(file).Remedy(remedy)
	}
	if problem != nil && problem.Rule == store.NotAnObject {
		problem.Code = "ADAPTER_REGISTRATION_INVALID"
	}
	if document == nil {
		return nil, problem
	}
	invalid := func(key, what string) (*Registration, *diag.Finding) {
		return nil, diag.Fail("ADAPTER_REGISTRATION_INVALID", "%q must be %s", key, what).At(document.Where(document.Object, key)).Remedy(remedy)
	}
	r = &Registration{Source: document.Source, Argv: document.Texts("argv"), Events: document.Texts("events"), PhaseBranches: document.Text("phase_branches")}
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
