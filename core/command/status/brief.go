package status

import (
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/world"
	"pocketto/core/command/next"
	"pocketto/core/model/locate"
)

const briefLimit = 1500

// Brief is what `status --brief` says of the project around w.Dir, or empty if no plan is there to go on with.
func Brief(w *world.World) string {
	sites, _ := locate.Plans(w, w.Dir)
	var summaries []*summary
	for _, site := range sites {
		summaries = append(summaries, summarise(site))
	}
	if resumable(summaries) == nil {
		return ""
	}
	return resume(summaries, false)
}

// resumable keeps the plans that may be in execution or, with none, those that could start.
func resumable(summaries []*summary) []*summary {
	var running, unstarted []*summary
	for _, s := range summaries {
		if s.active || s.stage == "damaged" {
			running = append(running, s)
		} else if s.stage == "structured" || s.stage == "approved" {
			unstarted = append(unstarted, s)
		}
	}
	if running == nil {
		return unstarted
	}
	return running
}

// resume is enough to go on from, in whole lines within the limit.
func resume(summaries []*summary, single bool) string {
	var heads, steps diag.Text
	shown := summaries
	if !single {
		shown = resumable(summaries)
	}
	if shown == nil {
		return "No Pocketto plan is active.\n"
	}
	for _, s := range shown {
		heads.Line("%s: %s, %s", s.Arg(), s.stage, diag.Shorten(s.progress(), 300))
	}
	site, tail := shown[0].Site, diag.Text{}
	if len(shown) > 1 {
		tail.Line("Go on with: %s", site.Command("next", "<plan_dir>"))
	} else if outlook, err := next.Of(site, false); err != nil {
		steps.Line("%s", diag.Shorten(err.Error(), 300))
	} else if len(outlook.Steps) > 0 {
		for _, step := range outlook.Steps {
			step.PrintBrief(&steps)
		}
		tail.Line("After each step: %s", site.Command("next", site.Arg()))
	}
	text := ""
	for line := range strings.Lines(heads.String() + steps.String()) {
		if len(text)+len(line)+len(tail.String()) > briefLimit {
			break
		}
		text += line
	}
	return diag.Shorten(text+tail.String(), briefLimit)
}
