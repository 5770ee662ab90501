package snapshot

import (
	"path"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
)

// StackBranch is the branch of a stacked phase.
func (s *Location) StackBranch(phaseKey string) string { return "pocket/" + s.ID() + "/" + phaseKey }

// Label is the plan's name as a commit message has it: plain, and short enough for commitlint's 100 columns.
func (s *Location) Label() string {
	const longest, hashed = 68, 8
	id := s.ID()
	if store.IsSlug(id) && len(id) <= longest {
		return id
	}
	separates := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }
	words := strings.FieldsFunc(strings.ToLower(id), separates)
	plain := strings.Join(words, "-")
	plain = plain[:min(len(plain), longest-hashed-1)]
	return strings.TrimPrefix(strings.TrimSuffix(plain, "-")+"-"+store.Hash(id)[:hashed], "-")
}

// FromTop is a path as git names it.
func (s *Location) FromTop(abs string) string {
	rel, _ := world.Rel(s.Top, abs)
	return rel
}

// Location is where a plan's or a spec's folder lies, and how the caller names things.
type Location struct {
	store.Project
	diag.Shell
	Dir        string
	Typed      string // Dir as the caller spelled it
	WorkingDir string
}

// Show is a path as the caller would type it.
func (s *Location) Show(abs string) string { return world.ShowFrom(s.WorkingDir, abs) }

// ID is the folder's name, which a plan and its spec share.
func (s *Location) ID() string { return path.Base(s.Dir) }

// Arg is the folder as a suggested command names it.
func (s *Location) Arg() string { return s.Show(s.Dir) }

// Path is a file of the folder.
func (s *Location) Path(rel string) string { return world.Join(s.Dir, rel) }

// NeedGit refuses outside a repository.
func (s *Location) NeedGit() *diag.Finding {
	if s.Top != "" {
		return nil
	}
	return diag.Fail("NOT_A_REPOSITORY", "this folder is not in a git repository, and work is recorded by commit").In(s.Dir).
		Remedy("run `git init` in the project and commit the work")
}

// Pathspec names exactly one file to git, from the working directory.
func (s *Location) Pathspec(file string) string {
	shown := s.Show(file)
	if strings.ContainsAny(shown, `*?[\`) || strings.HasPrefix(shown, ":") {
		return ":(literal)" + shown
	}
	return shown
}

// OnPaths is a git command for exactly these paths, which are from the repository's top.
// Of very many it takes the first, and the refusal then comes again for the rest.
func (s *Location) OnPaths(paths []string, command ...string) string {
	const most = 50
	words := append(append([]string{"git"}, command...), "--")
	for _, file := range paths[:min(len(paths), most)] {
		words = append(words, s.Pathspec(world.Join(s.Top, file)))
	}
	return s.Words(words...)
}

// SetAside is the command that stashes these paths, and no record with them.
func (s *Location) SetAside(paths []string) string { return s.OnPaths(paths, "stash", "push", "-u") }

// WorkDir is where a task's commands run: the project's folder in its own tree.
func (s *Location) WorkDir(tree *Worktree) string {
	if tree == nil {
		return s.Home
	}
	return world.Join(tree.Path, s.FromTop(s.Home))
}
