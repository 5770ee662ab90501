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

// Locked is a plan whose lock this call holds.
type Locked struct {
	*load.Plan
	Folder *store.Folder

	bindingUnsaved bool // the log is an earlier release's, and this call has bound its text
}

// Folder runs a command under the lock of a plan's folder.
func Folder[R any](w *world.World, planDir string, run func(*locate.Site, *store.Folder) (R, error)) (R, error) {
	var none R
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

// Plan also loads the plan, which must be in execution or closed, and as the user approved it.
func Plan[R any](w *world.World, planDir string, run func(*Locked) (R, error)) (R, error) {
	return EvenIfEdited(w, planDir, func(p *Locked) (none R, _ error) {
		if err := p.NeedApproved(); err != nil {
			return none, err
		}
		return run(p)
	})
}

// EvenIfEdited is Plan for a command that takes no work further, and may be needed before an edit can go in.
func EvenIfEdited[R any](w *world.World, planDir string, run func(*Locked) (R, error)) (R, error) {
	return Folder(w, planDir, func(site *locate.Site, folder *store.Folder) (none R, _ error) {
		p, err := load.Usable(site)
		if err != nil {
			return none, err
		}
		bound, err := p.BindPresent()
		if err != nil {
			return none, err
		}
		locked := &Locked{Plan: p, Folder: folder, bindingUnsaved: bound}
		result, err := run(locked)
		if err == nil && locked.bindingUnsaved {
			err = locked.SaveLog()
		}
		if err == nil && p.Spec.Dir != "" {
			store.SpecGuard.Tidy(w, p.Spec.Dir)
		}
		return result, err
	})
}

// SaveLog writes the log as it now is.
func (p *Locked) SaveLog() error {
	if p.bindingUnsaved {
		p.KeepTexts()
		p.bindingUnsaved = false
	}
	return p.Folder.Write(execlog.File, p.Log.Encode())
}
