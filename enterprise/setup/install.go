// Package setup registers the adapter in a project, and checks that it can work.
package setup

import (
	"cmp"
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/events/delivery"
	"pocketto/core/format/adapter"
	"pocketto/core/format/journal"
	"pocketto/core/model/locate"
	"pocketto/enterprise/consent"
	"pocketto/enterprise/mode"
)

const (
	installFailed = "ENTERPRISE_INSTALL_FAILED"
	// timeoutMS covers a whole event; each request and the push have limits of their own.
	timeoutMS = 300_000
)

// findRoot is the site of the project that a folder is in.
func findRoot(w *world.World, typed, code string) (*locate.Site, error) {
	site, err := locate.FindSpecDir(w, typed, code)
	if refusal := diag.Of(err).Lead(); refusal != nil && refusal.Code == code {
		refusal.Remedy("give the project's folder")
	}
	if err != nil {
		return nil, err
	}
	if refusal := site.NeedGit(); refusal != nil {
		return nil, refusal
	}
	site.Dir = site.Root
	return site, nil
}

// Options are the flags of `enterprise install`; an empty one keeps what is there.
type Options struct {
	PhaseBranches, PushConsent string
	Replace                    bool
}

// Registered is the result of `enterprise install`.
type Registered struct {
	diag.Outcome
	Warning         string          `json:"warning,omitempty"` // the code of an option that was overruled
	Path            string          `json:"path"`
	Record          *jsondoc.Object `json:"record"`
	StandingConsent bool            `json:"standing_consent"`

	shownPath, phaseBranches, preflight string
}

// Print says what was set, and how to check it.
func (r *Registered) Print(text *diag.Text) {
	text.Line("Registered and trusted the GitHub adapter in %s.", r.shownPath)
	text.Line("Phase branches: %s. Pushes: %s.", r.phaseBranches, pushes(r.StandingConsent))
	text.Line("Check it: %s", r.preflight)
}

// Install registers the adapter and records the user's trust in it.
func Install(w *world.World, root string, options Options) (*Registered, error) {
	switch {
	case !slices.Contains([]string{"", "stacked", "none"}, options.PhaseBranches):
		return nil, diag.Fail(installFailed, "--phase-branches takes stacked or none").Remedy("give one of them")
	case !slices.Contains([]string{"", "phase-branches", "none"}, options.PushConsent):
		return nil, diag.Fail(installFailed, "--push-consent takes phase-branches or none").Remedy("give one of them")
	}
	site, err := findRoot(w, root, installFailed)
	if err != nil {
		return nil, err
	}
	book, err := consent.Open(site.Git)
	if err != nil {
		return nil, err
	}
	file := site.Path(store.Registration)
	result := &Registered{Path: file, shownPath: w.Show(file), preflight: site.Command("enterprise", "preflight", site.Arg())}
	result.Record, err = registration(site, options, result)
	if err == nil {
		err = mode.WriteFile(w, site.Root, file, jsondoc.Pretty(result.Record))
	}
	if err == nil {
		err = store.ShieldRegistration(w, site.Root)
	}
	if err == nil {
		_, err = delivery.Trust(w, site.Root, false)
	}
	if err == nil && options.PushConsent == "none" {
		err = consent.Withdraw(site.Git)
	} else if err == nil && options.PushConsent != "" {
		_, err = book.Give(consent.Standing, consent.Standing)
	}
	if err != nil {
		return nil, err
	}
	result.StandingConsent = book.Has(consent.Standing, consent.Standing)
	return result, nil
}

func pushes(standing bool) string {
	if standing {
		return "by your standing consent"
	}
	return "you consent to each commit"
}

// registration is what to write, given what is there.
func registration(site *locate.Site, options Options, result *Registered) (*jsondoc.Object, error) {
	settings, err := mode.Read(site.W, site.Root, &result.Warnings)
	if err != nil {
		return nil, err
	}
	file := site.Path(store.Registration)
	document, err := store.ReadJSON(site.W, file, installFailed, "correct it, or add --replace")
	if err != nil && !options.Replace {
		return nil, err
	}
	var old *jsondoc.Object
	if document != nil {
		old = document.Object
	}
	record := jsondoc.New("schema", 1, "adapter_contract", 2, "argv", []string{adapter.Reserved}, "events", journal.Types,
		"timeout_ms", timeoutMS)
	switch argv := old.Texts("argv"); {
	case adapter.IsEnterprise(argv) && old.Int("timeout_ms") > 0 && old.Int("timeout_ms") <= 2*timeoutMS:
		record.Set("timeout_ms", old.Get("timeout_ms"))
	case old != nil && !adapter.IsEnterprise(argv) && !adapter.IsOriginal(argv) && !options.Replace:
		return nil, diag.Fail(installFailed, "another adapter is registered, and a project has only one").
			At(document.Where(old, "argv")).Remedy("to give that one up, add --replace")
	}
	if old.Has("push_consent") && options.PushConsent == "" {
		const message = "the old registration's consent to push does not carry over, since that file may be anyone's"
		give := site.Command("enterprise", "install", site.Arg(), "--push-consent", "phase-branches")
		result.Warnings.Add(diag.Warn("push-consent", message).Remedy("to give yours: %s", give))
	}
	result.phaseBranches = "stacked"
	if settings.MainLocal() || cmp.Or(options.PhaseBranches, old.Text("phase_branches")) == "none" {
		result.phaseBranches = "none"
	}
	if settings.MainLocal() && options.PhaseBranches == "stacked" {
		result.Warning = "PHASE_BRANCHES_MAIN_LOCAL"
		overruled := diag.Fail(result.Warning, "the branch strategy main-local rules out stacked branches").
			Remedy("to stack: `mode init --branch-strategy branch`, and install again")
		result.Warnings.Add(overruled.AsWarning())
	}
	return record.Set("phase_branches", result.phaseBranches), nil
}

// Unregistered is the result of `enterprise uninstall`.
type Unregistered struct {
	diag.Outcome
	Path    string `json:"path"`
	Removed bool   `json:"removed"`

	shownPath string
}

// Print says what is gone.
func (u *Unregistered) Print(text *diag.Text) {
	if u.Removed {
		text.Line("Removed %s, your trust in it and every consent to push. Events wait in their journals.", u.shownPath)
	} else {
		text.Line("The GitHub adapter was not registered.")
	}
}

// Uninstall removes the registration, the trust and every consent to push.
func Uninstall(w *world.World, root string) (*Unregistered, error) {
	const code = "ENTERPRISE_UNINSTALL_FAILED"
	site, err := findRoot(w, root, code)
	if err != nil {
		return nil, err
	}
	file := site.Path(store.Registration)
	old, err := store.ReadJSON(w, file, code, "delete the file yourself")
	if err != nil {
		return nil, err
	}
	if old != nil && !adapter.IsEnterprise(old.Texts("argv")) && !adapter.IsOriginal(old.Texts("argv")) {
		return nil, diag.Fail(code, "this registers another adapter").At(old.Where(old.Object, "argv")).
			Remedy("delete the file yourself")
	}
	if _, err = delivery.Trust(w, site.Root, true); err == nil {
		err = consent.Withdraw(site.Git)
	}
	if err == nil {
		err = w.Remove(file)
	}
	return &Unregistered{Path: file, Removed: old != nil, shownPath: w.Show(file)}, err
}
