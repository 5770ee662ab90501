// Package change is what the commands that change a plan share: each takes the
// plan's lock, asks the gates, and only then writes.
package change

import (
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
)

func NewLog(site *locate.Site) (*execlog.Log, error) {
	if site.Git != nil {
		if refusal := site.Git.Outdated(); refusal != nil {
			return nil, refusal
		}
	}
	head, err := site.Head()
	if err != nil {
		return nil, err
	}
	today, err := store.Today(site.W)
	return execlog.New(site.Stored(site.Dir), today, head), err
}

// Locked is a plan whose lock this call holds.
type Locked struct {
	*load.Plan
	Folder *store.Folder
}

// Folder runs a command under the lock of a plan's folder.
func Folder[R any](w *world.World, planDir string, run func(*locate.Site, *store.Folder) (R, error)) (none R, _ error) {
	site, err := locate.Find(w, planDir)
	if err != nil {
		return none, err
	}
	folder, err := site.Lock()
	if err != nil {
		return none, err
	}
	defer folder.Unlock()
	return run(site, folder)
}

// Plan also loads the plan, which must be in execution or closed.
func Plan[R any](w *world.World, planDir string, run func(*Locked) (R, error)) (none R, _ error) {
	return Folder(w, planDir, func(site *locate.Site, folder *store.Folder) (R, error) {
		p, err := load.Usable(site)
		if err != nil {
			return none, err
		}
		result, err := run(&Locked{Plan: p, Folder: folder})
		if err == nil && p.Spec.Dir != "" {
			store.SpecGuard.Tidy(w, p.Spec.Dir)
		}
		return result, err
	})
}

func (p *Locked) SaveLog() error { return p.Folder.Write(execlog.File, p.Log.Encode()) }
