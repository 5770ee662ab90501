package guard

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/format/execlog"
	"pocketto/core/format/plan"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
)

// spawn refuses to hand a task of a running plan to a subagent without its packet.
func (j *judge) spawn(input *jsondoc.Object) {
	here, _ := store.Argument(j.w, ".")
	sites, _ := locate.Plans(j.w, here)
	briefs := j.briefs(input)
	for _, site := range sites {
		log, _ := read.Log(j.w, site.Dir)
		if !locate.Active(log) {
			continue
		}
		if input.Bool("workflow") {
			j.deny("This workflow cannot be checked for packets while " + site.Arg() + " is running. " +
				"Spawn each subagent by itself; for the steps, run: " + site.Command("next", site.Arg()))
		}
		for _, text := range briefs {
			if b := readBrief(text); !b.carriesPacket(site.ID()) {
				j.unbriefed(site, log, b)
			}
		}
	}
}

// briefs lists what each subagent of a call is told. Several extensions share a tool's name, so it goes by shape.
func (j *judge) briefs(input *jsondoc.Object) []string {
	var parts []string
	for _, key := range []string{"agent", "subagent_type", "description", "prompt", "task", "script"} {
		parts = append(parts, input.Text(key))
	}
	if file := input.Text("scriptPath"); file != "" {
		script, _ := j.w.Read(j.abs(file), store.MaxBytes)
		parts = append(parts, script)
	}
	briefs := []string{strings.Join(parts, "\n")}
	for _, child := range slices.Concat(input.Children("tasks"), input.Children("chain"), input.Children("parallel")) {
		briefs = append(briefs, j.briefs(child)...)
	}
	return briefs
}

func (j *judge) unbriefed(site *locate.Site, log *execlog.Log, b brief) {
	for _, task := range log.Tasks {
		if task.Phase.Status() != execlog.Done && b.assigns(task, site.ID()) {
			j.deny("This hands " + task.ID + " to a subagent without its complete packet. " +
				"Use as the prompt all that this prints (add `--role auditor` for an audit): " +
				site.Command("packet", site.Arg(), task.ID))
			return
		}
	}
}

// brief is a subagent's prompt in lower case.
type brief struct {
	text    string
	named   map[string]bool // the task ids in it, "Task 2" as t2
	ordered map[string]bool // those right after a word that assigns work
	working bool            // such a word is anywhere in it
}

var workWords = strings.Fields("implement implementing implementer execute build finish complete fix audit auditor")

func readBrief(text string) brief {
	b := brief{text: strings.ToLower(text), named: map[string]bool{}, ordered: map[string]bool{}}
	var before, last string
	for word := range strings.FieldsFuncSeq(b.text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		id, verb := word, last
		if last == "task" {
			id, verb = "t"+strings.TrimPrefix(word, "t"), before
		}
		if plan.IsID(strings.ToUpper(id)) {
			b.named[id] = true
			isOrder := verb == "do" || before == "work" && last == "on"
			b.ordered[id] = b.ordered[id] || isOrder || slices.Contains(workWords, verb)
		}
		b.working = b.working || slices.Contains(workWords, word)
		before, last = last, word
	}
	return b
}

// assigns tells "implement T2" from a prompt that merely has a T2 in it.
func (b brief) assigns(task *execlog.Task, planID string) bool {
	id := strings.ToLower(task.ID)
	return b.ordered[id] || b.working && b.named[id] && b.hasAny(task.Name(), planID, path.Base(task.Text("file")))
}

func (b brief) hasAny(texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool {
		return len(text) > 1 && strings.Contains(b.text, strings.ToLower(text))
	})
}

func (b brief) hasHeadings(titles ...string) bool {
	return !slices.ContainsFunc(titles, func(title string) bool { return !b.hasAny("# "+title, "# **"+title) })
}

// carriesPacket accepts the packet of any role, or the command that prints one.
func (b brief) carriesPacket(planID string) bool {
	if b.hasHeadings(plan.Fields...) || b.hasHeadings("RANGE", "OBJECTIVE", "DELIVERABLE", "QUALITY BAR", "ANSWER") ||
		b.hasHeadings("TASKS", "ANSWER") || b.hasHeadings("FINDINGS", "TASKS", "REPORT") {
		return true
	}
	words := strings.Fields(b.text)
	for i := 1; i < len(words); i++ {
		if words[i-1] == "packet" && strings.HasSuffix(strings.TrimRight(words[i], `/\"'`), strings.ToLower(planID)) {
			return true
		}
	}
	return false
}
