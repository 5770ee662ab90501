// Package delivery hands lifecycle events to the adapter that the user trusts.
package delivery

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/adapter"
	"pocketto/core/model/locate"
)

const notRegistered = "ADAPTER_NOT_REGISTERED"

func configDir(w *world.World) string {
	for _, place := range [][2]string{{"XDG_CONFIG_HOME", "."}, {"APPDATA", "."}, {"HOME", ".config"}} {
		if dir := w.Slashed(w.Env(place[0])); world.IsAbs(dir) {
			return world.Join(w.Abs(dir), place[1])
		}
	}
	return ""
}

// trusted returns the adapter if it may be started, or why it may not.
func trusted(site *locate.Site) (*candidate, *diag.Finding) {
	c, problem := inspect(site)
	if problem != nil {
		return nil, problem
	}
	why := "you have not approved this adapter on this machine"
	if approved, found, _ := store.ReadBytes(site.W, c.record); c.record != "" && found {
		why = "the adapter's registration or program has changed since you approved it"
		if approved == jsondoc.Pretty(c.identity) && !cameWithClone(site, c.record) {
			return c, nil
		}
	}
	return nil, diag.Fail("ADAPTER_NOT_TRUSTED", "%s", why).In(c.Source.Path).
		Remedy("the user reads what it runs, and then types: %s",
			site.Command("lifecycle", "trust", site.W.Show(site.Root)))
}

// cameWithClone matters where the configuration folder lies inside the work tree.
func cameWithClone(site *locate.Site, record string) bool {
	if site.Git == nil || !world.Within(site.Top, record) {
		return false
	}
	tracked, err := site.Git.Tracks(site.FromTop(record))
	return tracked || err != nil
}

// findProject takes any folder of a project, also outside a repository.
func findProject(w *world.World, dir string) (*locate.Site, error) {
	site, err := locate.Find(w, dir)
	if err != nil || site.Git != nil {
		return site, err
	}
	home, err := store.FindHome(w, site.Dir)
	if home != "" {
		site.Root = home
	}
	return site, err
}

// TrustQuestion says what approving a project's adapter would allow.
func TrustQuestion(w *world.World, dir string) string {
	var c *candidate
	site, err := findProject(w, dir)
	if err == nil {
		c, _ = inspect(site)
	}
	switch {
	case c == nil:
		return "Let Pocketto run this project's adapter?"
	case adapter.IsEnterprise(c.argv):
		return "Let Pocketto post the specs and reviews of " + site.Root + " to its origin on GitHub?"
	}
	command := site.Words(c.argv...)
	return "Let Pocketto run `" + command + "` with your environment for each lifecycle event of " + site.Root + "?"
}

// Approval is the result of `lifecycle trust`. One that is withdrawn names no adapter.
type Approval struct {
	diag.Outcome
	Root    string    `json:"root"`
	Trusted bool      `json:"trusted"`
	Argv    []string  `json:"argv,omitempty"`
	Events  *[]string `json:"events,omitempty"` // a pointer, since an adapter may take none
	Record  string    `json:"record,omitempty"`

	command string // Argv, as it would be typed
}

// Print says what may run now.
func (a *Approval) Print(text *diag.Text) {
	if !a.Trusted {
		text.Line("No adapter is trusted for %s.", a.Root)
		return
	}
	text.Line("Trusted for %s: %s", a.Root, a.command)
	text.Line("A change to its registration or program needs your approval again.")
}

// Trust approves the project's adapter as it is now, or withdraws the approval.
func Trust(w *world.World, dir string, revoke bool) (*Approval, error) {
	site, err := findProject(w, dir)
	if err != nil {
		return nil, err
	}
	result := &Approval{Root: site.Root, Trusted: !revoke}
	config := configDir(w)
	if config == "" {
		return nil, diag.Fail("NO_CONFIG_DIR", "there is no folder of yours to keep the approval in").
			Remedy("set HOME or XDG_CONFIG_HOME")
	}
	if revoke {
		root, err := w.Resolve(site.Root)
		if err != nil {
			return nil, err
		}
		return result, w.Remove(recordPath(config, root))
	}
	c, problem := inspect(site)
	if problem != nil {
		return nil, problem
	}
	result.Argv, result.Events, result.Record = c.argv, &c.Events, c.record
	result.command = site.Words(c.argv...)
	return result, store.WritePrivate(w, c.record, jsondoc.Pretty(c.identity))
}

func recordPath(config, root string) string {
	return world.Join(config, "pocketto", "trust", store.Hash(root)+".json")
}
