package pipeline

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"pocketto/conformance/native"
	"pocketto/core/base/jsondoc"
)

const sharedFile = "shared.txt"

// Team is the implementers, the reviewers and the user. Like real ones, they
// know only their packet and the files, so they too can be restarted.
type Team struct {
	*native.Project
	Tasks  []Task
	Faults map[string][]string // by phase, the tasks that its pass finds fault with, one a round
	AddAll bool                // commits are made with `git add -A`
}

// WritePlan writes the plan and its spec.
func (t *Team) WritePlan() {
	t.Write(PlanDir+"/execution-plan.md", Plan(t.Tasks))
	t.Write("docs/pocket/spec/2026-03-02-demo/demo.md", "# Demo\n\n**Status:** approved\n")
}

// StepLimit is more steps than the script can need.
func (t *Team) StepLimit() int {
	limit := 10
	for _, task := range t.Tasks {
		limit += 20 + 6*len(task.Attempts)
	}
	for _, faults := range t.Faults {
		limit += 8 * len(faults)
	}
	return limit
}

func (t *Team) task(id string) Task {
	number, _ := strconv.Atoi(id[1:])
	return t.Tasks[number-1]
}

func content(tree *native.Project, file string) string {
	text, _ := os.ReadFile(tree.Path(file))
	return string(text)
}

func addLine(tree *native.Project, file, line string) {
	tree.Write(file, content(tree, file)+line+"\n")
}

func (t *Team) commit(tree *native.Project, message string, files ...string) {
	if t.AddAll {
		files = []string{"-A"}
	}
	tree.Git(append([]string{"add"}, files...)...)
	tree.Git("commit", "--quiet", "-m", message)
}

// permit is the access that a blocked task waits for; it is kept outside the project.
func (t *Team) permit(id string) string {
	return t.Path(t.Git("rev-parse", "--git-common-dir") + "/permit-" + id)
}

// Agree is the user's answer to a decision. For a manual task that changes
// files they do the work, and leave the offered command alone.
func (t *Team) Agree(step *jsondoc.Object) bool {
	switch id := step.Text("subject"); step.Text("kind") {
	case "unblock":
		t.Write(t.permit(id), "granted")
	case "manual":
		if !t.task(id).NoChange {
			addLine(t.Project, File(id), "try good")
			t.commit(t.Project, id+" by hand", File(id))
			return false
		}
	}
	return true
}

// Implement does what a packet asks, or names the kind of alternative that applies.
func (t *Team) Implement(packet *jsondoc.Object) (instead string) {
	tree, id, prompt := t.In(packet.Text("dir")), packet.Text("taskId"), packet.Text("prompt")
	if id == "" {
		culprit, fix := t.fault(packet.Text("phaseKey"))
		addLine(tree, File(culprit), fix)
		t.commit(tree, fix, File(culprit))
		return ""
	}
	task, files := t.task(id), []string{File(id)}
	if _, after, found := strings.Cut(prompt, "Run `git merge "); found {
		resolve(tree, after[:strings.IndexByte(after, '`')], id)
		return ""
	}
	if task.Blocked && content(tree, t.permit(id)) == "" {
		return "blocked"
	}
	if task.NoChange {
		return "no-change"
	}
	if task.Shared {
		files = append(files, sharedFile)
	}
	if task.Untidy && tree.Git("status", "--porcelain", "--", File(id)) != "" {
		t.commit(tree, id, files...)
		return ""
	}
	attempt := strings.Count(content(tree, File(id)), "try ")
	if task.ByHand && attempt == 0 {
		tree = t.Project
	}
	addLine(tree, File(id), "try "+append(slices.Clone(task.Attempts), "good")[min(attempt, len(task.Attempts))])
	if task.Shared && attempt == 0 {
		addLine(tree, sharedFile, id)
	}
	if !task.Untidy {
		t.commit(tree, id, files...)
	}
	return ""
}

func resolve(tree *native.Project, commit, id string) {
	merge := exec.Command("git", "merge", "--no-commit", commit)
	merge.Dir, merge.Env = tree.Dir, tree.Env
	_ = merge.Run() // it conflicts
	tree.Write(sharedFile, tree.Git("show", commit+":./"+sharedFile)+"\n"+id+"\n")
	tree.Git("add", sharedFile)
	tree.Git("commit", "--quiet", "-m", "Resolve "+id)
}

// fault is the first of a phase's faults whose fix is not in the code.
func (t *Team) fault(phase string) (culprit, fix string) {
	for round, id := range t.Faults[phase] {
		if fix := fmt.Sprintf("fix %d of %s", round+1, phase); !strings.Contains(content(t.Project, File(id)), fix) {
			return id, fix
		}
	}
	return "", ""
}

// Review is a reviewer's answer to a packet.
func (t *Team) Review(packet *jsondoc.Object) string {
	var findings []*jsondoc.Object
	if id := packet.Text("taskId"); id == "" {
		if culprit, fix := t.fault(packet.Text("phaseKey")); culprit != "" {
			findings = append(findings, jsondoc.New("severity", "Important", "description", "needs "+fix, "task_id", culprit))
		}
	} else if strings.HasSuffix(content(t.In(packet.Text("dir")), File(id)), Flawed+"\n") {
		findings = append(findings,
			jsondoc.New("severity", "Important", "description", "the last line is flawed"),
			jsondoc.New("severity", "Minor", "description", "the name could be clearer"))
	}
	return jsondoc.Compact(jsondoc.New("findings", findings, "answers", native.Answers(packet)))
}

// Unfinished says what is amiss with a project whose plan should be closed, or is empty.
func (t *Team) Unfinished() string {
	for i, task := range t.Tasks {
		id := fmt.Sprint("T", i+1)
		if !task.NoChange && !strings.Contains(t.Git("show", "HEAD:./"+File(id)), "try good") {
			return "HEAD lacks the good attempt at " + id
		}
		if task.Shared && !task.NoChange && !slices.Contains(strings.Fields(t.Read(sharedFile)), id) {
			return "a merge lost the line of " + id
		}
	}
	if !strings.Contains(content(t.Project, PlanDir+"/closeout.md"), "<!-- pocket-closeout:plan-closed -->") {
		return "the closeout lacks its last section"
	}
	if left := t.Git("for-each-ref", "refs/heads/task/"); left != "" || strings.Contains(t.Git("worktree", "list"), "\n") {
		return "a worktree or its branch is left: " + left
	}
	return ""
}
