package load

import (
	"path"
	"slices"
	"sort"
	"strconv"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/format/execlog"
	"pocketto/core/format/layout"
	"pocketto/core/format/plan"
	"pocketto/core/format/schedule"
	"pocketto/core/model/locate"
)

// Unapproved is the plan's text, unless that is approved or cannot be read.
func (s *Plan) Unapproved() *store.Source {
	if source, _ := s.Source(); source != nil && !s.Approved(source) {
		return source
	}
	return nil
}

// Outlines reads the phases that a new log would have, from the layout, from
// the phase files that came before it, or from the plan alone. FromHeadings is
// false where pocketto-pi would read the index's table.
func (s *Plan) Outlines() (outlines []execlog.Outline, fromHeadings bool, err error) {
	if s.Index != nil {
		outlines, err = s.indexOutlines()
		return outlines, len(outlines) > 1, err
	}
	files, err := s.oldPhaseFiles()
	if err != nil {
		return nil, false, err
	}
	if files != nil {
		outlines, err = s.fileOutlines(files)
		return outlines, true, err
	}
	source, err := s.Source()
	if err != nil {
		return nil, false, err
	}
	if source == nil {
		return nil, false, NoPlanHere(s.Site)
	}
	_, graph, findings := schedule.Read(source, false)
	if err := findings.Err(); err != nil {
		return nil, false, err
	}
	whole := layout.Phase{File: path.Base(source.Path), Tasks: graph.Ordered()}
	return []execlog.Outline{layout.Outline(whole, graph, noFile)}, true, nil
}

// NoPlanHere refuses a folder without a plan.
func NoPlanHere(s *locate.Site) error {
	return diag.Fail("NO_PLAN_FILES", "this folder holds no plan").In(s.Dir).
		Remedy("write execution-plan.md here and run `structure` on it")
}

func noFile(*plan.Task) string { return "" }

// Source reads the plan that the folder was made from, or is nil.
func (s *Plan) Source() (*store.Source, error) {
	if s.source != nil {
		return s.source, nil
	}
	file, err := s.SourcePlan(s.Index)
	if file != "" {
		s.source, err = locate.ReadPlan(s.W, file)
	}
	return s.source, err
}

// OutOfDate refuses a layout that is behind its plan, which may be nil, or that lacks a file.
func (s *Plan) OutOfDate(source *store.Source) (*diag.Finding, error) {
	refuse := func(problem string) (*diag.Finding, error) {
		remedy := "restore the plan and run `structure` on it"
		if source != nil {
			remedy = s.Command("structure", s.Show(source.Path))
		}
		if source != nil && s.Log != nil {
			remedy += "\nwith --amend, if tasks or dependencies have changed"
		}
		return diag.Fail("LAYOUT_OUT_OF_DATE", "%s", problem).In(s.Path(layout.IndexFile)).Remedy("%s", remedy), nil
	}
	switch {
	case s.Index == nil:
		return refuse("the plan has no index")
	case source != nil && s.Index.Hash != "" && !s.Index.Describes(source):
		return refuse("the plan has changed since this index was generated")
	case len(s.Index.Rows) == 0 || s.Index.Total != 0 && s.Index.Total != len(s.Index.Rows):
		return refuse("the index does not list every task")
	}
	present := map[string]bool{}
	for _, dir := range []string{layout.Dir, layout.TasksDir} {
		entries, err := s.W.List(s.Path(dir))
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			present[dir+"/"+entry.Name] = true
		}
	}
	for _, row := range s.Index.Rows {
		for _, file := range []string{row.File, s.Index.FileOf(row.Phase)} {
			if !present[file] {
				return refuse(file + " is missing")
			}
		}
	}
	return nil, nil
}

func (s *Plan) indexOutlines() ([]execlog.Outline, error) {
	source, err := s.Source()
	if err != nil {
		return nil, err
	}
	if refusal, err := s.OutOfDate(source); refusal != nil || err != nil {
		return nil, locate.RefusalOr(refusal, err)
	}
	rows := map[string]layout.Row{}
	for _, row := range s.Index.Rows {
		rows[row.ID] = row
	}
	var files []string
	position := map[int]int{}
	for _, row := range s.Index.Rows {
		if _, seen := position[row.Phase]; !seen {
			position[row.Phase], files = len(files), append(files, s.Index.FileOf(row.Phase))
		}
	}
	phaseOf := func(t *plan.Task) int { return position[rows[t.ID].Phase] }
	fileOf := func(t *plan.Task) string { return rows[t.ID].File }
	return outline(s.Index.Tasks(), files, phaseOf, fileOf)
}

// oldPhaseFiles lists execution-plan-phase-<N>.md by number.
func (s *Plan) oldPhaseFiles() ([]string, error) {
	number := func(name string) int {
		rest, found := strings.CutPrefix(name, "execution-plan-phase-")
		n, err := strconv.Atoi(strings.TrimSuffix(rest, ".md"))
		if !found || err != nil || !strings.HasSuffix(rest, ".md") {
			return -1
		}
		return n
	}
	entries, err := s.W.List(s.Dir)
	var files []string
	for _, entry := range entries {
		if number(entry.Name) >= 0 {
			files = append(files, entry.Name)
		}
	}
	sort.Slice(files, func(a, b int) bool { return number(files[a]) < number(files[b]) })
	return files, err
}

func (s *Plan) fileOutlines(files []string) ([]execlog.Outline, error) {
	var tasks []*plan.Task
	position := map[*plan.Task]int{}
	for i, file := range files {
		source, err := locate.ReadPlan(s.W, s.Path(file))
		if err != nil {
			return nil, err
		}
		part, findings := plan.ParseTasks(source)
		if err := findings.Err(); err != nil {
			return nil, err
		}
		if len(part.Tasks) == 0 {
			return nil, diag.Fail("NO_TASKS", "this phase has no task").In(source.Path).Remedy("run `structure` on the plan")
		}
		for _, task := range part.Tasks {
			position[task], tasks = i, append(tasks, task)
		}
	}
	return outline(tasks, files, func(t *plan.Task) int { return position[t] }, noFile)
}

// outline checks the graph, and lists each phase's tasks level by level.
func outline(
	tasks []*plan.Task, files []string, position func(*plan.Task) int, fileOf func(*plan.Task) string,
) ([]execlog.Outline, error) {
	seen := map[string]*plan.Task{}
	for _, task := range tasks {
		if first := seen[task.ID]; first != nil {
			return nil, task.Duplicates(first)
		}
		seen[task.ID] = task
	}
	graph, findings := schedule.New(tasks, nil)
	if err := findings.Err(); err != nil {
		return nil, err
	}
	phases := make([]layout.Phase, len(files))
	for _, task := range graph.Ordered() {
		inLaterPhase := func(r plan.Reference) bool { return position(seen[r.ID]) > position(task) }
		if late := slices.IndexFunc(task.Depends, inLaterPhase); late >= 0 {
			return nil, diag.Fail("DEPENDENCY_ORDER", "%s depends on %s, which is in a later phase", task.ID, task.Depends[late].ID).
				At(task.Depends[late].Place).Remedy("run `structure` on the plan")
		}
		phases[position(task)].Tasks = append(phases[position(task)].Tasks, task)
	}
	outlines := make([]execlog.Outline, len(files))
	for i, phase := range phases {
		phase.File = files[i]
		outlines[i] = layout.Outline(phase, graph, fileOf)
	}
	return outlines, nil
}

// CurrentPacket is Packet, refused when the plan has changed since it was generated.
func (s *Plan) CurrentPacket(task *execlog.Task) (*plan.Task, error) {
	if stale, err := s.Stale(); stale != nil || err != nil {
		return nil, locate.RefusalOr(stale, err)
	}
	return s.Packet(task)
}

// Stale refuses a layout that is behind its plan, and a text that the user has not approved.
func (s *Plan) Stale() (*diag.Finding, error) {
	if behind, err := s.behindPlan(); behind != nil || err != nil {
		return behind, err
	}
	return s.UnapprovedEdit()
}

// behindPlan also refuses a plan with no layout that has tasks which the log lacks.
func (s *Plan) behindPlan() (*diag.Finding, error) {
	source, err := s.Source()
	if s.Index != nil {
		if err != nil {
			return nil, err
		}
		return s.OutOfDate(source)
	}
	for id := range s.Dependencies {
		if s.Log.Task(id) == nil && source != nil {
			return diag.Fail("LAYOUT_OUT_OF_DATE", "the plan has tasks that its log lacks").In(source.Path).
				Remedy("%s", s.Command("structure", s.Show(source.Path), "--amend")), nil
		}
	}
	return nil, nil
}
