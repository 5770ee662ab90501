package guard

import (
	"iter"
	"path"
	"strings"

	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/review"
	"pocketto/core/model/locate"
	"pocketto/core/rules/decision"
)

// remove judges deleting one file.
func (j *judge) remove(file string) {
	j.deny(j.kept(file))
	j.profile(file, func(string) (string, bool) { return "", true })
	j.change(file)
}

// removeTree judges deleting a folder with all that is in it.
func (j *judge) removeTree(dir string) {
	j.remove(dir)
	j.loseWorktrees(func() []string { return []string{dir} })
	for record := range j.records(dir) {
		j.lose(dir, record)
		return
	}
}

// move judges taking a file or folder away. A whole project may move, with its records.
func (j *judge) move(source string) {
	j.remove(source)
	for record := range j.records(source) {
		if below, _ := world.Rel(source, record); !strings.Contains("/"+below, "/"+store.Artifacts+"/") {
			j.lose(source, record)
		}
		return
	}
}

// isRecord reports a file that a plan cannot go on without: one that only Pocketto writes, or a review.
func (j *judge) isRecord(file string) bool {
	dir := world.Parent(file)
	isReview := path.Base(dir) == review.Dir && path.Ext(file) == ".json" && j.isPlan(world.Parent(dir))
	return isReview || j.kept(file) != ""
}

// records lists those in a folder, at any depth.
func (j *judge) records(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for file, isDir := range j.walk(dir) {
			if !isDir && j.isRecord(file) && !yield(file) {
				return
			}
		}
	}
}

// lose judges a sweep of a folder that takes a record with it. Records that are neither
// under this project's docs/pocket nor the folder's own may be a mere copy, so the user is asked.
func (j *judge) lose(dir, record string) {
	home, _ := store.FindHome(j.w, j.start)
	inProject := strings.Contains(record, "/"+store.Artifacts+"/") && world.Within(j.start, record) ||
		home != "" && world.Within(world.Join(home, store.Artifacts), record)
	if inProject || j.isPlan(dir) || j.isPlan(world.Parent(dir)) {
		j.deny(j.lossOf(record))
		return
	}
	question := "Let the agent delete " + j.w.Show(dir) + ", which holds Pocketto's " + j.w.Show(record) + "?"
	j.ask(decision.DeleteID.Ask(question))
}

func (j *judge) lossOf(record string) string {
	return "This would discard Pocketto's records, such as " + j.w.Show(record) + ". Name only the other paths. " +
		"Only the user deletes records; a plan is given up with: " +
		locate.Shell(j.w).Command("abandon", "<plan_dir>", "--reason", "<why>")
}
