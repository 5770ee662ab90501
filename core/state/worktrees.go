package state

import (
	"path"
	"slices"
	"sort"
	"strconv"
	"strings"

	"pocketto/core/execlog"
	"pocketto/core/git"
	"pocketto/core/jsondoc"
	"pocketto/core/plan"
	"pocketto/core/store"
	"pocketto/core/world"
)

// Worktree is the place where a task of a parallel group is, or would be, worked on.
type Worktree struct {
	ID        string
	Path      string
	Branch    string
	Tip       string // empty when the branch does not exist
	Open      bool   // the folder is a checkout of the branch
	Occupied  bool   // the folder is there, and is something else
	Elsewhere bool   // the branch is checked out in another folder
	Stranded  bool   // the project has moved, and git cannot find the folder until it is reconnected
	// Note is what we remember of it, in git's own folder: the plan, whether set-up is
	// done, the files that set-up made, and a merge that was begun, conflicted or was rejected.
	Note *jsondoc.Object
}

// Present reports that the folder is the branch's checkout, or will be once it is reconnected.
func (tree *Worktree) Present() bool { return tree.Open || tree.Stranded }

// Repo is git as it runs in the worktree.
func (tree *Worktree) Repo(w *world.World) *git.Repo { return &git.Repo{W: w, Top: tree.Path} }

// Made is the fingerprint of each file and folder as set-up left it, ignored or not.
func (tree *Worktree) Made() map[string]string {
	made := map[string]string{}
	for _, item := range tree.Note.Texts("made") {
		fingerprint, name, _ := strings.Cut(item, " ")
		made[name] = fingerprint
	}
	return made
}

// NotePath is where a worktree's note is kept.
func (s *Plan) NotePath(id string) string { return s.Git.Private("worktrees", id+".json") }

// Foreign reports a worktree or branch that another plan made for a task of the same id.
func (s *Snapshot) Foreign(tree *Worktree) bool {
	return tree.Note != nil && tree.Note.Text("plan") != s.FromTop(s.Dir) && tree.Tip != "" && (tree.Open || !s.History.Live(tree.Tip))
}

// Worktree is a gathered task's worktree.
func (s *Snapshot) Worktree(id string) *Worktree { return s.Trees[id] }

// Worktrees lists this plan's worktrees, and branches left from them, by task.
func (s *Snapshot) Worktrees() []*Worktree {
	var trees []*Worktree
	for _, tree := range s.Trees {
		ours := tree.Note.Text("plan") == s.FromTop(s.Dir) || tree.Note == nil && tree.Present() && s.Log.Task(tree.ID) != nil
		if ours {
			trees = append(trees, tree)
		}
	}
	sort.Slice(trees, func(a, b int) bool { return trees[a].ID < trees[b].ID })
	return trees
}

// InWorktree is the worktree in which an unfinished task is being worked on, or nil.
func (s *Snapshot) InWorktree(task *execlog.Task) *Worktree {
	tree := s.Trees[task.ID]
	if tree == nil || task.IsDone() || s.Foreign(tree) {
		return nil
	}
	branchHoldsWork := tree.Note != nil && tree.Tip != "" && !s.History.Live(tree.Tip)
	if !tree.Present() && !branchHoldsWork {
		return nil
	}
	return tree
}

// findWorktrees notes where each unfinished task's worktree would be, and those that are left from others.
func (s *Plan) findWorktrees() error {
	var ids []string
	for _, phase := range s.Log.Phases {
		ids = append(ids, execlog.IDs(phase.Unfinished())...)
	}
	folders, err := s.W.List(world.Join(s.Top, store.WorktreeDir))
	if err != nil {
		return err
	}
	notes, err := s.W.List(path.Dir(s.NotePath("")))
	if err != nil {
		return err
	}
	for _, entry := range slices.Concat(folders, notes) {
		ids = append(ids, strings.TrimSuffix(entry.Name, ".json"))
	}
	s.Trees = map[string]*Worktree{}
	for _, id := range ids {
		if plan.IsID(id) && s.Trees[id] == nil {
			tree := &Worktree{ID: id, Path: world.Join(s.Top, store.WorktreeDir, id), Branch: "task/" + id}
			tree.Occupied = slices.ContainsFunc(folders, func(e world.Entry) bool { return e.Name == id })
			if slices.ContainsFunc(notes, func(e world.Entry) bool { return e.Name == id+".json" }) {
				if note, _ := store.ReadJSON(s.W, s.NotePath(id), "", ""); note != nil {
					tree.Note = note.Object
				}
			}
			s.Trees[id] = tree
		}
	}
	s.Stopped, err = stoppedWorktrees(s)
	return err
}

func (s *Plan) findCheckouts() error {
	unclear := false
	for _, tree := range s.Trees {
		tree.Tip = s.History.Resolve(git.BranchRef(tree.Branch))
		if tree.Open = tree.Tip != "" && s.Git.PlainlyCheckedOut(tree.Branch, tree.Path); tree.Open {
			tree.Occupied = false
		}
		unclear = unclear || tree.Tip != "" && !tree.Open
	}
	if !unclear {
		return nil
	}
	if err := s.findStranded(); err != nil {
		return err
	}
	checkouts, err := s.Git.Worktrees()
	if err != nil {
		return err
	}
	top, err := s.W.Resolve(s.Top)
	for _, checkout := range checkouts {
		tree := s.Trees[strings.TrimPrefix(checkout.Branch, "task/")]
		if tree != nil && !tree.Present() && checkout.Branch == tree.Branch && !checkout.Gone {
			tree.Open = checkout.Path == world.Join(top, store.WorktreeDir, tree.ID)
			tree.Occupied, tree.Elsewhere = tree.Occupied && !tree.Open, !tree.Open
		}
	}
	return err
}

// Stamp tells whether a file that set-up provided has been touched since.
func Stamp(w *world.World, file string) string {
	info, _ := w.Stat(file)
	return strconv.Itoa(info.Size) + " " + store.Timestamp(info.Modified)
}

// Dirt lists what is uncommitted in a worktree or, for nil, the main checkout,
// but for what set-up provided.
func (s *Plan) Dirt(tree *Worktree) ([]string, error) {
	repo := s.Git
	var provided *jsondoc.Object
	if tree != nil {
		repo, provided = tree.Repo(s.W), tree.Note.Child("provided")
	}
	dirt, err := repo.Status()
	var paths []string
	for _, d := range dirt {
		if !provided.Has(d.Path) || provided.Text(d.Path) != Stamp(s.W, world.Join(repo.Top, d.Path)) {
			paths = append(paths, d.Path)
		}
	}
	return paths, err
}

// CodeDirt is Dirt without the records of plans and specs.
func (s *Plan) CodeDirt(tree *Worktree) ([]string, error) {
	paths, err := s.Dirt(tree)
	return slices.DeleteFunc(paths, func(file string) bool { return !s.IsCode(file) }), err
}

// WorkDir is where a task's commands run: the project's folder in its own tree.
func (s *Location) WorkDir(tree *Worktree) string {
	if tree == nil {
		return s.Home
	}
	return world.Join(tree.Path, s.FromTop(s.Home))
}
