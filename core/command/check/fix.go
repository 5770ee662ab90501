package check

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/markdown"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/format/plan"
	"pocketto/core/model/locate"
)

// fix repairs a plan that has no log, and returns its new text.
func (r *run) fix(site *locate.Site, source *store.Source) (*store.Source, error) {
	if r.repaired(source) == source.Raw {
		return source, nil
	}
	folder, err := site.Lock()
	if err != nil {
		return nil, err
	}
	defer folder.Unlock()
	entries, err := r.w.List(site.Dir)
	name := path.Base(source.Path)
	// The plan may have started meanwhile, and replacing a link would cut it.
	forbids := func(e world.Entry) bool { return e.Name == execlog.File || e.Name == name && e.Kind == "link" }
	if err != nil || slices.ContainsFunc(entries, forbids) {
		return source, err
	}
	if source, err = locate.ReadPlan(r.w, source.Path); err != nil {
		return nil, err
	}
	raw := r.repaired(source)
	if err := folder.Write(name, raw); err != nil {
		return nil, err
	}
	r.fixed = append(r.fixed, r.w.Show(source.Path))
	return store.Decode(source.Path, raw, "PLAN_NOT_UTF8")
}

// repaired is the file's bytes with the repairs that need no judgement.
func (r *run) repaired(source *store.Source) string {
	p, findings := plan.Parse(source)
	if p == nil || conflictMarkers(p.Doc) != nil {
		return source.Raw
	}
	wanted := func(rule string) bool { return !slices.Contains(r.Disabled, rule) }
	found := func(rule string) *diag.Finding {
		if at := slices.IndexFunc(findings, func(f *diag.Finding) bool { return f.Rule == rule }); at >= 0 {
			return findings[at]
		}
		return nil
	}
	edits := map[int]string{}
	if title := found("plan-title"); title != nil && wanted("plan-title") {
		if fixed := standardTitle(title.Source); fixed != "" {
			edits[title.Line-1] = fixed
		}
	}
	// With a task lost, the total may be the one thing that is right.
	taskLost := found("task-heading") != nil || found("duplicate-task-id") != nil || found("not-a-task") != nil
	line, at, value := p.Doc.Label("Total tasks")
	if line >= 0 && len(p.Tasks) > 0 && wanted("task-total") && !taskLost {
		text := p.Doc.Lines[line].Text
		if stated := len(value) - len(strings.TrimLeft(value, "0123456789")); stated > 0 {
			edits[line] = text[:at] + strconv.Itoa(len(p.Tasks)) + text[at+stated:]
		}
	}
	for _, task := range p.Tasks {
		if text := task.Place.Source; wanted("annotation-form") && strings.Contains(text, task.Annotation) {
			at := strings.LastIndex(text, task.Annotation)
			edits[task.Place.Line-1] = text[:at] + standardAnnotation(task.Annotation,
				true) + text[at+len(task.Annotation):]
		}
	}
	return p.Doc.Edit(source.Raw, edits)
}

// standardTitle is empty unless the line already says "execution plan" and a name.
func standardTitle(line string) string {
	const words = "execution plan"
	_, title := markdown.SplitHeading(line)
	if len(title) < len(words) || !strings.EqualFold(title[:len(words)], words) {
		return ""
	}
	name := strings.TrimLeft(title[len(words):], " \t\u00a0")
	if named := strings.TrimLeft(name, ":-–— \t\u00a0"); named != name && named != "" {
		return "# EXECUTION PLAN — " + named + line[len(strings.TrimRight(line, " \t")):]
	}
	return ""
}

// standardAnnotation respells the scheduling groups. With nearMisses it also
// supplies the colon of "[depends T1]" and "[depends on T1]".
func standardAnnotation(annotation string, nearMisses bool) string {
	var out strings.Builder
	for rest := annotation; ; {
		before, inside, found := strings.Cut(rest, "[")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		group, after, _ := strings.Cut(inside, "]")
		out.WriteString("[" + standardGroup(group, nearMisses) + "]")
		rest = after
	}
}

func standardGroup(group string, nearMisses bool) string {
	key, list, hasColon := strings.Cut(group, ":")
	if !hasColon && nearMisses {
		key, list, _ = strings.Cut(strings.TrimSpace(group), " ")
		list = strings.TrimPrefix(list, "on ")
	}
	key = strings.ToLower(markdown.Squeeze(key))
	switch {
	case key == "depends on" && nearMisses:
		key = "depends"
	case strings.EqualFold(strings.TrimSpace(group), "prereq"):
		return "prereq"
	case key != "depends" && key != "parallel":
		return group
	}
	var ids []string
	for item := range strings.SplitSeq(strings.ToUpper(list), ",") {
		item = strings.TrimSpace(item)
		if plan.IsID(item) {
			ids = append(ids, item)
		} else if item != "" {
			return group
		}
	}
	if ids == nil {
		return group
	}
	return key + ": " + strings.Join(ids, ", ")
}
