//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"
)

// table prints Markdown, from lines whose cells are separated by "|".
func table(title, header string, lines []string) {
	fmt.Printf("\n%s\n\n", title)
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 1, ' ', 0)
	rule := strings.Repeat("---|", strings.Count(header, "|")) + "---"
	for _, line := range append([]string{header, rule}, lines...) {
		_, _ = fmt.Fprintf(out, "| %s\t|\n", strings.ReplaceAll(line, "|", "\t| "))
	}
	check(out.Flush())
}

func (b *bench) timeCommands(s shape) {
	p := b.newProject(s)
	p.detour(p.timeDelivery)
	p.detour(p.timeMigration)
	p.detour(p.timeHandoff)
	p.start()
	p.finish(s.tasks)
	if len(p.rows) == 0 {
		check(fmt.Errorf("no command matches %q", b.match))
	}
	header := "Command"
	for _, through := range b.interfaces {
		header += "|" + through.name + " ms|÷ node"
		if !through.warm {
			header += "|÷ npx"
		}
	}
	var lines []string
	var all baselines
	for _, r := range p.rows {
		all.node, all.npx = append(all.node, r.baselines.node...), append(all.npx, r.baselines.npx...)
		line, node, npx := r.name, b.milliseconds(r.baselines.node), b.milliseconds(r.baselines.npx)
		for i, through := range b.interfaces {
			ms := b.milliseconds(r.byInterface[i])
			line += fmt.Sprintf("|%.1f|%.2f", ms, ms/node)
			if !through.warm {
				line += fmt.Sprintf("|%.2f", ms/npx)
			}
		}
		lines = append(lines, fmt.Sprintf("%s|%d|%.0f|%.0f", line, r.git.processes, 1000*r.git.seconds, r.byInterface[0].megabytes()))
	}
	title := fmt.Sprintf("%d tasks, %d KB, %d commits. `node -e 0` takes %.1f ms and the npx no-op %.0f ms.",
		s.tasks, p.planBytes/1000, commitCount, b.milliseconds(all.node), b.milliseconds(all.npx))
	table(title, header+"|git processes|ms in git|Go peak MB", lines)
}

func (b *bench) timeGrowth() {
	measure := func(s shape) *project {
		p := b.newProject(s)
		p.start()
		p.timeReaders()
		p.time("packet", "packet DIR T1")
		return p
	}
	base := shape{tasks: 25, bytes: 100_000}
	small := measure(base)
	header := "Command"
	for _, through := range b.interfaces {
		header += "|" + through.name + " time"
	}
	for _, larger := range []shape{{base.tasks, 10 * base.bytes}, {10 * base.tasks, 10 * base.bytes}} {
		var lines []string
		for _, after := range measure(larger).rows {
			before, line := small.row(after.name), after.name
			for i := range b.interfaces {
				line += fmt.Sprintf("|× %.1f", b.milliseconds(after.byInterface[i])/b.milliseconds(before.byInterface[i]))
			}
			lines = append(lines, fmt.Sprintf("%s|× %.1f|%d → %d", line,
				after.byInterface[0].megabytes()/before.byInterface[0].megabytes(), before.git.processes, after.git.processes))
		}
		title := fmt.Sprintf("Growth from %d tasks and %d KB to %d tasks and %d KB.",
			base.tasks, base.bytes/1000, larger.tasks, larger.bytes/1000)
		table(title, header+"|Go peak memory|git processes", lines)
	}
}

const checkedPlans = 1000

// timeCheck runs once through each command line: a thousand plans are their own average.
func (b *bench) timeCheck(commandLines []userInterface, flags ...string) {
	dir := must(os.MkdirTemp(b.scratch, "check-"))
	for i := range checkedPlans {
		name := fmt.Sprint(planName, "-", i)
		write(filepath.Join(dir, specFile(name)), specText)
		write(filepath.Join(dir, planFile(name)), shape{tasks: 10, bytes: 60_000}.plan(name))
	}
	execute(b.command(dir, "git", "init"))
	var base baselines
	var runs samples
	for _, through := range commandLines {
		for range b.rounds {
			b.measureBaselines(&base)
		}
		run := through.run(dir, append([]string{"check", "--json"}, flags...))
		var answer struct{ Data struct{ Plans int } }
		check(json.Unmarshal([]byte(run.output), &answer))
		if answer.Data.Plans != checkedPlans {
			check(fmt.Errorf("check through %s saw %d plans", through.name, answer.Data.Plans))
		}
		runs = append(runs, run)
	}
	node := b.milliseconds(base.node)
	var lines []string
	for i, through := range commandLines {
		run := runs[i : i+1]
		ms := b.milliseconds(run)
		lines = append(lines, fmt.Sprintf("%s|%.1f|%.1f|%.2f|%.0f",
			through.name, ms/1000, ms/checkedPlans, ms/checkedPlans/node, run.megabytes()))
	}
	title := fmt.Sprintf("`%s` on %d plans of 60 KB in one process. `node -e 0` takes %.1f ms.",
		strings.Join(append([]string{"check"}, flags...), " "), checkedPlans, node)
	table(title, "Interface|Total s|ms a plan|÷ node|Peak MB", lines)
}
