package state

import (
	"slices"

	"pocketto/core/diag"
	"pocketto/core/store"
	"pocketto/core/world"
)

// WorktreeSetup is what a project declares in .pocket/worktree.json.
type WorktreeSetup struct {
	File    string
	Command string
	Copy    []string
}

// Empty reports that a fresh worktree needs nothing.
func (s WorktreeSetup) Empty() bool { return s.Command == "" && s.Copy == nil }

// WorktreeSetup reads it; a project need not have one.
func (s *Site) WorktreeSetup() (WorktreeSetup, error) {
	const code, form = "WORKTREE_CONFIG_INVALID", `write {"setup": "npm ci", "copy": [".env"]}`
	setup := WorktreeSetup{File: world.Join(s.Home, ".pocket/worktree.json")}
	document, err := store.ReadJSON(s.W, setup.File, code, form)
	if document == nil {
		return setup, err
	}
	setup.Command, setup.Copy = document.Text("setup"), document.Texts("copy")
	for _, member := range document.Members {
		_, isText := member.Value.(string)
		localFiles := document.IsList("copy") && len(setup.Copy) == len(document.List("copy")) &&
			!slices.ContainsFunc(setup.Copy, func(name string) bool { return !store.IsLocal(name) })
		if (member.Key != "setup" || !isText) && (member.Key != "copy" || !localFiles) {
			return setup, diag.Fail(code, `there are only "setup", a command, and "copy", an array of files inside the project`).
				At(document.Where(document.Object, member.Key)).Remedy(form)
		}
	}
	return setup, nil
}
