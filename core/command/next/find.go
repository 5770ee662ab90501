package next

import (
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/closeout"
	"pocketto/core/format/execlog"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
)

// find is the active plan or, if none is in execution, a closed one with something left to do.
func find(w *world.World, planDir string) (*locate.Site, error) {
	active, err := locate.FindActive(w, planDir)
	if planDir != "" || err != nil {
		return active, err
	}
	if active != nil {
		if log, _ := w.Stat(active.Path(execlog.File)); log.Exists() {
			return active, nil
		}
	}
	here, err := store.Argument(w, ".")
	if err != nil {
		return nil, err
	}
	sites, err := locate.Plans(w, here)
	var closed []closedPlan
	for _, site := range sites {
		log, _ := read.Log(w, site.Dir)
		if log == nil || site.Usable(log) != nil {
			continue
		}
		if closeCutShort(site, log) || active == nil && eventsDue(site, log) {
			return site, nil
		}
		if site.RanHere() {
			closed = append(closed, closedPlan{site, log})
		}
	}
	if site := withUncommittedRecords(closed); site != nil {
		return site, nil
	}
	return active, err
}

func eventsDue(site *locate.Site, log *execlog.Log) bool {
	if !site.Registered() {
		return false
	}
	s, err := load.WithLog(site, log)
	o := &Outlook{Plan: s}
	return err == nil && o.deliveries() == nil && len(o.Steps) > 0
}

// closeCutShort reports a closed log whose closeout has our section of the last phase, but not the plan's.
func closeCutShort(site *locate.Site, log *execlog.Log) bool {
	if log.Status() != execlog.Done || len(log.Phases) == 0 {
		return false
	}
	account, _ := read.Closeout(site.W, site.Dir)
	return account != nil && account.Has("end-"+log.Phases[len(log.Phases)-1].Key()) && !account.Has(closeout.PlanKey)
}
