package workflow

import (
	"pocketto/core/diag"
	"pocketto/core/state"
	"pocketto/core/store"
	"pocketto/core/world"
)

// locked is a plan whose lock this call holds.
type locked struct {
	*state.Plan
	folder *store.Folder
}

// withLock runs a command under the lock of a plan's folder.
func withLock(w *world.World, planDir string, run func(*state.Site, *store.Folder) (*diag.Report, error)) (*diag.Report, error) {
	site, err := state.Find(w, planDir)
	if err != nil {
		return nil, err
	}
	folder, err := site.Lock()
	if err != nil {
		return nil, err
	}
	defer folder.Unlock()
	return run(site, folder)
}

// withPlan also loads the plan, which must be in execution or closed.
func withPlan(w *world.World, planDir string, run func(*locked) (*diag.Report, error)) (*diag.Report, error) {
	return withLock(w, planDir, func(site *state.Site, folder *store.Folder) (*diag.Report, error) {
		snapshot, err := site.Open()
		if err != nil {
			return nil, err
		}
		report, err := run(&locked{snapshot, folder})
		if err == nil && snapshot.Spec.Dir != "" {
			store.SpecGuard.Tidy(w, snapshot.Spec.Dir)
		}
		return report, err
	})
}

func (p *locked) save() error { return p.Log.Save(p.folder) }
