package check

import (
	"path"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/markdown"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/journal"
	"pocketto/core/format/plan"
	"pocketto/core/format/template"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
)

// searchBudget bounds the bytes searched for rules that the file map does not name.
const searchBudget = 32 << 20

// specOf checks that a plan's spec is there, and that the plan covers it.
func (r *run) specOf(site *locate.Site, p *plan.Plan) {
	spec, err := site.FindSpec(p.Spec, p.SpecPlace)
	if r.failed(err, "unreadable") {
		return
	}
	r.under("spec-path", spec.Unresolved)
	if spec.File == "" || len(p.Tasks) == 0 {
		return
	}
	// Whatever is wrong with the file itself is reported with its folder.
	source, _ := store.Read(r.w, spec.File, "")
	if source == nil {
		return
	}
	if doc, _ := markdown.Parse(spec.File, source.Text); doc != nil {
		r.report(coverage(p, doc)...)
	}
}

// ruleName is the name on a "Rule: name" line, as plain lower-case words, or empty.
func ruleName(line string) string {
	line = strings.TrimLeft(markdown.Unlisted(line), "#* ")
	if len(line) < 5 || !strings.EqualFold(line[:4], "rule") {
		return ""
	}
	label, name, found := strings.Cut(line[4:], ":")
	if !found || strings.Trim(label, " 0123456789.*") != "" {
		return ""
	}
	// A formatter that wraps prose joins the next line to this one.
	for _, next := range []string{"✓", "✗", " Given ", " Create:", " Modify:", " Test:"} {
		name, _, _ = strings.Cut(name, next)
	}
	return strings.ToLower(markdown.Squeeze(strings.Trim(name, "*` .")))
}

// criteria is the lines from the acceptance heading to the next of its level or above.
func criteria(doc *markdown.Document) (first, end int) {
	depth := 0
	for i, line := range doc.Lines {
		if line.Kind != markdown.Heading {
			continue
		}
		level, title := markdown.SplitHeading(line.Text)
		if first > 0 && level <= depth {
			return first, i
		}
		if first == 0 && strings.Contains(strings.ToLower(title), "acceptance criteria") {
			first, depth = i+1, level
		}
	}
	if first == 0 {
		return 0, 0
	}
	return first, len(doc.Lines)
}

func coverage(p *plan.Plan, spec *markdown.Document) diag.List {
	var findings diag.List
	covered := map[string]bool{"": true}
	for i, end := section(p.Doc, "File Structure Map"); i < end; i++ {
		covered[ruleName(p.Doc.Lines[i].Text)] = true
	}
	text, searched := "", 0
	for i, end := criteria(spec); i < end && searched < searchBudget; i++ {
		name := ruleName(spec.Lines[i].Text)
		if covered[name] {
			continue
		}
		covered[name] = true
		searched += len(p.Doc.Text)
		if text == "" {
			text = strings.Join(strings.Fields(strings.ToLower(p.Doc.Text)), " ")
		}
		if !strings.Contains(text, name) {
			const message = "no task or file-map entry of %s names the rule %s"
			findings.Add(diag.Warn("spec-coverage", message, path.Base(world.Parent(p.Source.Path)), diag.Quoted(name)).
				At(spec.At(i, 0)).
				Remedy("add `Rule: <name>` with its files to the plan's File Structure Map, or take the rule out of scope"))
		}
	}
	return findings
}

// spec checks a spec's folder, once.
func (r *run) spec(dir string) {
	if r.specs[dir] {
		return
	}
	r.specs[dir] = true
	j, err := read.Journal(r.w, dir)
	r.failed(err, "journal-shape")
	if j != nil {
		r.events(j, dir)
	}
	entries, err := r.w.List(dir)
	r.failed(err, "unreadable")
	for _, entry := range entries {
		if path.Ext(entry.Name) != ".md" || entry.Kind == "dir" {
			continue
		}
		doc := r.markdownFile(world.Join(dir, entry.Name))
		if doc == nil || j != nil && j.Closed() || plan.Resembles(doc) {
			continue
		}
		r.report(template.Unfilled(doc, 0, len(doc.Lines), "SPEC_EMPTY"))
		if line, at, _ := doc.Status(); doc.IsApproved() {
			if first, _ := criteria(doc); first == 0 {
				r.report(diag.Warn("spec-criteria", "this spec is approved, but has no acceptance criteria").
					At(doc.At(line, at)).Remedy("add `## Acceptance Criteria`"))
			}
		}
	}
}

func (r *run) events(j *journal.Journal, specDir string) {
	for i, event := range j.Events {
		if event.Revision() != i+1 {
			r.report(diag.Fail("EVENT_REVISION", "the journal lacks revision %d", i+1).
				At(j.Where(event.Object, "revision")).
				Remedy("recover the event from git's history of this file"))
			break
		}
	}
	approval := j.Last(journal.SpecApproved, nil)
	if approval == nil {
		return
	}
	for _, finding := range locate.StaleArtifacts(r.w, j, approval, specDir) {
		site, err := locate.At(r.w, specDir)
		if r.failed(err, "unreadable") {
			return
		}
		// An adapter refuses such an approval, and approving again is all that it takes.
		blocksDelivery := site.Registered() && !approval.Settled() && !j.Closed()
		finding.Warning = !blocksDelivery
		finding.Remedy("approve the spec again, or undo the edit")
		if j.Closed() {
			finding.Remedy("undo the edit, if the spec should say what was built")
		}
		r.report(finding)
	}
}
