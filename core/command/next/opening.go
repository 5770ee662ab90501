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
	if dir := unplannedSpec(w, plans); dir != "" {
		return fromSpec(w, dir)
	}
	if len(plans) > 0 {
		newest := plans[len(plans)-1]
		log, _ := read.Log(w, newest.Dir)
		if log != nil && log.Status() == execlog.InProgress && log.Open() != nil {
			return "The newest plan is of another pipeline. See: " + shell.Command("next", newest.Arg())
		}
	}
	return "Start with a spec: " + shell.Command("new", "spec", "<name>")
}

// unplannedSpec is the folder of the newest spec, if that is newer than every plan. Names begin with their date.
func unplannedSpec(w *world.World, plans []*locate.Site) string {
	home, _ := store.FindHome(w, w.Dir)
	if home == "" {
		return ""
	}
	root := world.Join(home, store.Artifacts, "spec")
	specs, _ := w.List(root)
	specs = slices.DeleteFunc(specs, func(entry world.Entry) bool { return entry.Kind != "dir" })
	if len(specs) == 0 {
		return ""
	}
	newest := specs[len(specs)-1].Name
	if slices.ContainsFunc(plans, func(site *locate.Site) bool { return site.ID() >= newest }) {
		return ""
	}
	return world.Join(root, newest)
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
