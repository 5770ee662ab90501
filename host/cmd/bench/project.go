//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

const (
	commitCount = 5000
	planName    = "2026-03-02-stages"
	// V8 optimises a function only once it has run for a while.
	warmUpCalls = 100
)

// project is a generated repository with one plan, and what has been measured on it.
type project struct {
	*bench
	dir       string
	planBytes int
	rows      []row
}

// row is one command's measurements.
type row struct {
	name        string
	git         gitUse
	byInterface []samples
	baselines   baselines
}

func (b *bench) newProject(s shape) *project {
	plan := s.plan(planName)
	p := &project{bench: b, dir: must(os.MkdirTemp(b.scratch, fmt.Sprint(s.tasks, "-tasks-"))), planBytes: len(plan)}
	p.git(".", "init", "--template=", "--initial-branch=main")
	importer := b.command(p.dir, "git", "fast-import", "--quiet")
	importer.Stdin = strings.NewReader(history(commitCount))
	execute(importer)
	p.git(".", "reset", "--hard")
	write(filepath.Join(p.dir, specFile(planName)), specText)
	write(filepath.Join(p.dir, planFile(planName)), plan)
	p.commit("Plan the stages")
	return p
}

func (p *project) git(tree string, args ...string) {
	execute(p.command(filepath.Join(p.dir, tree), append([]string{"git"}, args...)...))
}

func (p *project) commit(message string) {
	p.git(".", "add", "--all")
	p.git(".", "commit", "--message", message)
}

func script(task string) string { return "stage" + strings.TrimPrefix(task, "T") + ".sh" }

// implement commits a task's work in a tree.
func (p *project) implement(tree, task string) {
	script := script(task)
	write(filepath.Join(p.dir, tree, "lib", script), "echo "+task+"\n")
	write(filepath.Join(p.dir, tree, "test", script), "sh lib/"+script+"\n")
	p.git(tree, "add", "lib", "test")
	p.git(tree, "commit", "--message", "Add "+script)
}

// complete takes a task to DONE, untimed.
func (p *project) complete(phaseFile, task string) {
	p.implement(".", task)
	p.do("verify DIR " + task)
	p.do("review record DIR " + task + " --no-findings")
	p.do("log update DIR " + phaseFile + " DONE --sha HEAD --task " + task)
}

type phase struct {
	File  string
	Tasks []struct{ ID string }
}

func (p *project) phases() []phase {
	var log struct{ Phases []phase }
	check(json.Unmarshal(must(os.ReadFile(filepath.Join(p.dir, planFolder(planName), "log.json"))), &log))
	return log.Phases
}

// arguments splits a command line, in which words stand for the project's paths.
func arguments(line string) []string {
	paths := strings.NewReplacer("PLAN", planFile(planName), "DIR", planFolder(planName),
		"SPEC", specFile(planName), "JOURNAL", filepath.Dir(specFile(planName)))
	return append(strings.Fields(paths.Replace(line)), "--json")
}

// do runs a command that only moves the plan on.
func (p *project) do(line string) { p.interfaces[0].run(p.dir, arguments(line)) }

// time measures a command through each interface in turn, always from the
// present state, and leaves the project as after one run. A name is timed once.
func (p *project) time(name, line string) {
	if !p.match.MatchString(name) || p.row(name) != nil {
		p.do(line)
		return
	}
	args, before := arguments(line), takeSnapshot(p.dir)
	syscall.Sync()
	r := row{name: name, git: p.traceGit(p.dir, args), byInterface: make([]samples, len(p.interfaces))}
	warmUps := warmUpCalls
	if r.git.processes > 0 {
		warmUps = 1 // git takes most of the time, and these have no aim in Pi
	}
	for range warmUps {
		before.restore()
		p.pi.run(p.dir, args)
	}
	for range p.rounds {
		p.measureBaselines(&r.baselines)
		for i, through := range p.interfaces {
			before.restore()
			syscall.Sync() // or the command's own flush would pay for the restoring
			one := through.run(p.dir, args)
			if !strings.HasPrefix(one.output, `{"ok":true`) {
				check(fmt.Errorf("%s through %s answered %.2000q", name, through.name, one.output))
			}
			one.output = ""
			r.byInterface[i] = append(r.byInterface[i], one)
		}
	}
	p.rows = append(p.rows, r)
}

func (p *project) row(name string) *row {
	for i := range p.rows {
		if p.rows[i].name == name {
			return &p.rows[i]
		}
	}
	return nil
}
