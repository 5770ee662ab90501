package setup

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/events/delivery"
	"pocketto/core/format/adapter"
	"pocketto/core/format/execlog"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
	"pocketto/enterprise/consent"
	"pocketto/enterprise/github"
)

const notInstalled = "ENTERPRISE_NOT_INSTALLED"

// Installed refuses a project in which this user has not installed the adapter.
func Installed(site *locate.Site) error {
	registered, problem := read.Registration(site.W, site.Root)
	install := site.Command("enterprise", "install", site.W.Show(site.Root))
	file := world.Join(site.Root, store.Registration)
	switch {
	case problem != nil:
		return problem
	case registered == nil:
		return diag.Fail(notInstalled, "the GitHub adapter is not registered").Remedy("%s", install)
	case adapter.IsOriginal(registered.Argv):
		return diag.Fail("ENTERPRISE_ORIGINAL_ADAPTER", "this registers pocketto-pi's adapter").In(file).
			Remedy("switch, keeping all that was synced: %s", install)
	case !adapter.IsEnterprise(registered.Argv):
		return diag.Fail(notInstalled, "this registers another adapter").In(file).
			Remedy("to give that one up: %s --replace", install)
	}
	if problem := delivery.Obstacle(site); problem != nil {
		return problem
	}
	return nil
}

// Ready is the result of `enterprise preflight`.
type Ready struct {
	diag.Outcome
	Path            string          `json:"path"`
	Record          *jsondoc.Object `json:"record"`
	Repository      string          `json:"repository"`
	Login           string          `json:"login" empty:"null"` // not known offline
	StandingConsent bool            `json:"standing_consent"`
}

// Print says where events go, and as whom.
func (r *Ready) Print(text *diag.Text) {
	text.Line("Events go to %s. Pushes: %s.", r.Repository, pushes(r.StandingConsent))
	if r.Login != "" {
		text.Line("gh is logged in as %s, and the label exists.", r.Login)
	}
}

// Preflight reports the first thing that would keep events from GitHub.
func Preflight(w *world.World, root string, offline bool) (*Ready, error) {
	site, err := findRoot(w, root, "NOT_FOUND")
	if err == nil {
		err = Installed(site)
	}
	if err != nil {
		return nil, err
	}
	origin, err := github.FindOrigin(site.Git)
	if err != nil {
		return nil, err
	}
	file := site.Path(store.Registration)
	record, _ := store.ReadRecord(w, file)
	standing := consent.For(site.Git, origin).Has(consent.Standing, consent.Standing)
	result := &Ready{Path: file, Record: record, Repository: origin.String(), StandingConsent: standing}
	if !offline {
		hub, err := github.Connect(site.Git)
		if err == nil {
			err = hub.NeedLabel()
		}
		if err != nil {
			return nil, err
		}
		result.Login = hub.Viewer
	}
	result.Warnings.Add(site.IgnoredAmong(folders(site, "plans"), folders(site, "spec"), "phase-1"))
	for _, dir := range folders(site, "plans") {
		result.Warnings.Add(unheard(w, dir))
	}
	return result, nil
}

// unheard warns of a running plan that raises no events, or is nil. A plan that cannot be opened is for `check`.
func unheard(w *world.World, planDir string) (why *diag.Finding) {
	if plan, err := load.Open(w, planDir); err == nil && plan.Log.Status() != execlog.Done {
		_, why, _ = plan.Journal()
	}
	return why
}

func folders(site *locate.Site, kind string) []string {
	var dirs []string
	parent := world.Join(site.Home, store.Artifacts, kind)
	entries, _ := site.W.List(parent)
	for _, entry := range entries {
		if entry.Kind == "dir" {
			dirs = append(dirs, world.Join(parent, entry.Name))
		}
	}
	return dirs
}
