package status

import (
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/world"
	"pocketto/core/command/next"
	"pocketto/core/model/locate"
)

// A brief goes into an agent's context at the start of each session.
const (
	briefLimit = 1500
	lineLimit  = 300
)

// Brief is what `status --brief` says of the project around w.Dir, or empty if no plan is there to go on with.
func Brief(w *world.World) string {
	sites, _ := locate.Plans(w, w.Dir)
	plans := resumable(summariseAll(sites))
	if plans == nil {
		return ""
	}
	return resume(plans)
}

// resumable keeps the plans that may be in execution or, with none, those that could start.
func resumable(summaries []*summary) []*summary {
	var running, startable []*summary
	for _, s := range summaries {
		switch s.Stage {
		case Executing, InReview, Damaged:
			running = append(running, s)
		case Approved, Structured:
			startable = append(startable, s)
		case Empty, Draft, Closed, Abandoned, OldPipeline, NewPipeline:
		}
	}
	if running == nil {
		return startable
	}
	return running
}

// resume is enough to go on from, in whole lines within the limit.
func resume(plans []*summary) string {
	if plans == nil {
		return "No Pocketto plan is active.\n"
	}
	var body, tail diag.Text
	for _, s := range plans {
		body.Line("%s: %s, %s", s.Dir, string(s.Stage), diag.Shorten(s.progress(), lineLimit))
	}
	site := plans[0].site
	if len(plans) > 1 {
		tail.Line("Go on with: %s", site.Command("next", "<plan_dir>"))
		return fit(body.String(), tail.String())
	}
	outlook, err := next.Of(site, false)
	switch {
	case err != nil:
		body.Line("%s", diag.Shorten(err.Error(), lineLimit))
	case len(outlook.Steps) > 0:
		for _, step := range outlook.Steps {
			step.PrintBrief(&body)
		}
		tail.Line("After each step: %s", site.Command("next", site.Arg()))
	}
	return fit(body.String(), tail.String())
}

// fit keeps the tail, and as many of the body's lines as leave room for it.
func fit(body, tail string) string {
	kept := 0
	for line := range strings.Lines(body) {
		if kept+len(line)+len(tail) > briefLimit {
			break
		}
		kept += len(line)
	}
	return diag.Shorten(body[:kept]+tail, briefLimit)
}
