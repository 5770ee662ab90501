package status

import (
	"strconv"
	"strings"
	"unicode"

	"pocketto/core/base/diag"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/format/layout"
	"pocketto/core/format/schedule"
	"pocketto/core/model/load"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
)

// Drawing is a plan's tasks by phase, with their state and the critical path.
type Drawing struct {
	diag.Outcome
	PlanDir      string   `json:"planDir"`
	CriticalPath []string `json:"criticalPath"`
	Mermaid      string   `json:"mermaid"`
}

// Print gives the Mermaid alone.
func (d *Drawing) Print(text *diag.Text) { text.Indented("", d.Mermaid) }

// Graph draws a plan.
func Graph(w *world.World, typed string) (*Drawing, error) {
	s, err := graphed(w, typed)
	if err != nil {
		return nil, err
	}
	critical := criticalPath(s)
	return &Drawing{PlanDir: s.Arg(), CriticalPath: execlog.IDs(critical), Mermaid: mermaid(s, critical)}, nil
}

func mermaid(s *load.Plan, critical []*execlog.Task) string {
	var text diag.Text
	text.Line("flowchart TD")
	for i, phase := range s.Log.Phases {
		text.Line(`  subgraph phase%d ["Phase %d: %s"]`, i+1, phase.Order(), label(phase.Status()))
		for _, task := range phase.Tasks {
			class := strings.ToLower(task.Status())
			text.Line(`    %s["%s: %s<br>%s"]:::%s`, task.ID, task.ID, label(task.Name()), task.Status(), class)
		}
		text.Line("  end")
	}
	follows := map[*execlog.Task]*execlog.Task{}
	for i := 1; i < len(critical); i++ {
		follows[critical[i]] = critical[i-1]
	}
	for _, task := range s.Log.Tasks {
		for _, dependency := range s.Depends(task) {
			arrow := "-->"
			if follows[task] == dependency {
				arrow = "==>"
			}
			text.Line("  %s %s %s", dependency.ID, arrow, task.ID)
		}
	}
	text.Line("  classDef waiting fill:#f6f8fa,color:#1f2328")
	text.Line("  classDef done fill:#dafbe1,color:#1f2328")
	text.Line("  classDef blocked fill:#ffebe9,color:#1f2328")
	if len(critical) > 0 {
		text.Line("  classDef critical stroke-width:3px")
		text.Line("  class %s critical", strings.Join(execlog.IDs(critical), ","))
	}
	return text.String()
}

// graphed is the plan with its log or, before there is one, with the log that it would get.
func graphed(w *world.World, typed string) (*load.Plan, error) {
	site, err := locate.Find(w, typed)
	if err != nil {
		return nil, err
	}
	log, err := read.Log(w, site.Dir)
	if err != nil {
		return nil, err
	}
	if log != nil && log.Shape() != nil {
		return nil, log.Shape()
	}
	s, err := load.WithLog(site, log)
	if err != nil || log != nil {
		return s, err
	}
	source, err := s.Source()
	if _, file, _ := locate.FindFile(w, typed); world.Parent(file) == site.Dir {
		source, err = locate.ReadPlan(w, file)
	}
	if source == nil && err == nil {
		err = load.NoPlanHere(site)
	}
	if source == nil {
		return nil, err
	}
	p, graph, findings := schedule.Read(source, false)
	if err := findings.Err(); err != nil {
		return nil, err
	}
	arranged := &layout.Layout{Plan: p, Schedule: graph, Phases: layout.Extend(nil, graph.Phases())}
	s.Log = execlog.New("", "", "")
	s.Log.Arrange(arranged.Outlines(), false)
	return s, nil
}

// criticalPath is the longest chain of unfinished tasks.
func criticalPath(s *load.Plan) []*execlog.Task {
	heights, dependents := s.Heights(), map[*execlog.Task][]*execlog.Task{}
	for _, task := range s.Log.Tasks {
		for _, dependency := range s.Depends(task) {
			dependents[dependency] = append(dependents[dependency], task)
		}
	}
	var chain []*execlog.Task
	candidates := s.Log.Tasks
	for len(chain) < len(s.Log.Tasks) {
		var tallest *execlog.Task
		for _, task := range candidates {
			if !task.IsDone() && heights[task] > heights[tallest] {
				tallest = task
			}
		}
		if tallest == nil {
			break
		}
		chain, candidates = append(chain, tallest), dependents[tallest]
	}
	return chain
}

// label writes whatever Mermaid or HTML would read as syntax as an entity code.
func label(text string) string {
	const longest = 60
	var out strings.Builder
	for _, r := range diag.Shorten(diag.Printable(text), longest) {
		alphanumeric := unicode.IsLetter(r) || unicode.IsDigit(r)
		if alphanumeric || r > unicode.MaxASCII || strings.ContainsRune(" .,-/'?!", r) {
			out.WriteRune(r)
		} else {
			out.WriteString("#" + strconv.Itoa(int(r)) + ";")
		}
	}
	return out.String()
}
