package pipeline

import (
	"os"
	"slices"
	"strings"
	"testing"

	"pocketto/conformance/native"
	"pocketto/core/base/jsondoc"
	"pocketto/host"
)

type inProcess struct{ *native.Project }

func (p inProcess) Run(args []string, input string) string {
	return p.Call(host.Request{Args: args, Input: strings.NewReader(input)}, nil).Stdout
}

func events(steps []*jsondoc.Object) []string {
	var names []string
	for _, step := range steps {
		names = append(names, Event(step, nil))
	}
	return names
}

// fixture is a project whose plan has started.
type fixture struct {
	*Team
	t *testing.T
}

func start(t *testing.T, tasks ...Task) fixture {
	t.Helper()
	return startIn(t, ".", nil, tasks...)
}

// startIn puts the project in a folder of its repository, beside some files.
func startIn(t *testing.T, folder string, files map[string]string, tasks ...Task) fixture {
	t.Helper()
	t.Parallel()
	repository := native.New(t)
	f := fixture{&Team{Project: repository.In(folder), Tasks: tasks}, t}
	for name, text := range files {
		f.Write(name, text)
	}
	f.WritePlan()
	repository.Init()
	f.Must("structure", PlanDir+"/execution-plan.md")
	f.Must("log", "init", PlanDir)
	return f
}

// stackedChain starts a stacked plan of seven tasks in a row, which make two phases.
func stackedChain(project *native.Project) *Team {
	team := &Team{Project: project, Tasks: []Task{{}, after(1), after(2), after(3), after(4), after(5), after(6)}}
	team.WritePlan()
	team.Init()
	team.Must("structure", PlanDir+"/execution-plan.md")
	team.Must("log", "init", PlanDir, "--phase-branches", "stacked")
	return team
}

func (f fixture) driver() Driver { return Driver{T: f.t, Runner: inProcess{f.Project}, Team: f.Team} }

// until takes steps until the named one is offered, and returns it.
func (f fixture) until(event string) *jsondoc.Object {
	f.t.Helper()
	for range f.StepLimit() {
		steps := f.driver().Next()
		if at := slices.Index(events(steps), event); at >= 0 {
			return steps[at]
		}
		if len(steps) > 0 {
			f.driver().Take(steps[0])
		}
	}
	f.t.Fatalf("next never offered %q", event)
	return nil
}

// work lists the steps but for the records' commit, which goes beside them.
func (f fixture) work() []*jsondoc.Object {
	f.t.Helper()
	return slices.DeleteFunc(f.driver().Next(), func(step *jsondoc.Object) bool { return step.Text("kind") == "commit" })
}

func (f fixture) offers(want ...string) {
	f.t.Helper()
	if got := events(f.work()); !slices.Equal(got, want) {
		f.t.Fatalf("next offers %q, want %q", got, want)
	}
}

func (f fixture) finish() {
	f.t.Helper()
	f.driver().Finish()
	if problem := f.Unfinished(); problem != "" {
		f.t.Fatal(problem)
	}
}

func (f fixture) refused(code string, args ...string) string {
	f.t.Helper()
	before := records(f.Project)
	result := f.Run(args...)
	if result.Code != code {
		f.t.Fatalf("pocketto %q: want %s, got %s", args, code, result.Stdout)
	}
	if records(f.Project) != before {
		f.t.Fatalf("pocketto %q was refused, but wrote to the plan", args)
	}
	return result.Error.Text("message")
}

func (f fixture) text(args ...string) string {
	result := f.Call(host.Request{Args: args}, nil)
	return result.Stdout + result.Stderr
}

func (f fixture) answer(subject, input string) native.Result {
	return f.Call(host.Request{Args: []string{"review", "record", PlanDir, subject, "--input", "-", "--json"}, Input: strings.NewReader(input)}, nil)
}

func (f fixture) review(name string) *jsondoc.Object {
	f.t.Helper()
	value, _ := jsondoc.Parse(f.Read(PlanDir + "/reviews/" + name + ".json"))
	return value.(*jsondoc.Object)
}

func (f fixture) exists(name string) bool {
	_, err := os.Stat(f.Path(name))
	return err == nil
}

// is compares a value as compact JSON.
func (f fixture) is(got any, want string) {
	f.t.Helper()
	if text := jsondoc.Compact(got); text != want {
		f.t.Errorf("got %s, want %s", text, want)
	}
}

func (f fixture) has(text string, parts ...string) {
	f.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			f.t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func (f fixture) lacks(text string, parts ...string) {
	f.t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			f.t.Errorf("%q is in:\n%s", part, text)
		}
	}
}

// records is the name and content of each file under docs/.
func records(p *native.Project) string {
	var text strings.Builder
	var list func(dir string)
	list = func(dir string) {
		entries, _ := os.ReadDir(p.Path(dir))
		for _, entry := range entries {
			if name := dir + "/" + entry.Name(); entry.IsDir() {
				list(name)
			} else {
				text.WriteString("-- " + name + "\n" + p.Read(name))
			}
		}
	}
	list("docs")
	return text.String()
}

func remove(t *testing.T, path string) {
	t.Helper()
	if err := os.RemoveAll(path); err != nil {
		t.Fatal(err)
	}
}
