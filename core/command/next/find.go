package next

import (
	"slices"
	"strings"

	"pocketto/core/base/git"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/model/checkout"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
	"pocketto/core/rules/gate"
	rule "pocketto/core/rules/next"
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
	if err != nil {
		return false
	}
	events, err := waitingEvents(s)
	return err == nil && gate.DrainDue(events.Journal, events.Delivery)
}

func closeCutShort(site *locate.Site, log *execlog.Log) bool {
	if log.Status() != execlog.Done {
		return false
	}
	account, _ := read.Closeout(site.W, site.Dir)
	return rule.CloseCutShort(log, account)
}

type closedPlan struct {
	*locate.Site
	log *execlog.Log
}

// withUncommittedRecords is the newest of some closed plans whose records are not all committed, or nil.
func withUncommittedRecords(closed []closedPlan) *locate.Site {
	if len(closed) == 0 {
		return nil
	}
	dirt, _ := closed[0].Git.Status()
	for _, plan := range slices.Backward(closed) {
		touched := func(d git.Dirt) bool { return strings.Contains("/"+d.Path, "/"+plan.ID()+"/") }
		if !slices.ContainsFunc(dirt, touched) {
			continue
		}
		s, err := load.WithLog(plan.Site, plan.log)
		if err != nil {
			continue
		}
		sorted, _ := checkout.SortDirt(s, dirt)
		if sorted.Records != nil && !checkout.GivenUpOn(s.Site, sorted.Records) {
			return s.Site
		}
	}
	return nil
}
