package next

import (
	"slices"

	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
)

// opening says how to get to a plan when none is active. It is only advice, so what cannot be read is passed over.
func opening(w *world.World) string {
	shell := locate.Shell(w)
	plans, _ := locate.Plans(w, w.Dir)
	if home, _ := store.FindHome(w, w.Dir); home != "" {
		specs, _ := w.List(world.Join(home, store.Artifacts, "spec"))
		specs = slices.DeleteFunc(specs, func(entry world.Entry) bool { return entry.Kind != "dir" })
		if len(specs) > 0 {
			newest := specs[len(specs)-1].Name
			if !slices.ContainsFunc(plans, func(site *locate.Site) bool { return site.ID() >= newest }) {
				return fromSpec(w, world.Join(home, store.Artifacts, "spec", newest))
			}
		}
	}
	if len(plans) > 0 {
		newest := plans[len(plans)-1]
		if log, _ := read.Log(w, newest.Dir); log != nil && log.Status() == execlog.InProgress && log.Open() != nil {
			return "The newest plan is of another pipeline. See: " + shell.Command("next", newest.Arg())
		}
	}
	return "Start with a spec: " + shell.Command("new", "spec", "<name>")
}

func fromSpec(w *world.World, dir string) string {
	shell := locate.Shell(w)
	specs, _ := locate.SpecFiles(w, dir)
	switch {
	case len(specs) == 0:
		return "Write the spec: " + shell.Command("new", "spec", w.Show(dir))
	case !locate.SpecApproved(w, dir):
		return "Finish the spec, and ask the user to approve it: " + shell.Command("approve", w.Show(specs[0]))
	}
	return "Plan the approved spec: " + shell.Command("new", "plan", w.Show(dir))
}
