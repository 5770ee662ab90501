package checkout

import (
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/model/locate"
)

// Setup is what a project declares in .pocket/worktree.json.
type Setup struct {
	File    string
	Command string
	Copy    []string
}

// Empty reports that a fresh worktree needs nothing.
func (s Setup) Empty() bool { return s.Command == "" && s.Copy == nil }

// ReadSetup reads it; a project need not have one.
func ReadSetup(s *locate.Site) (Setup, error) {
	const code, form = "WORKTREE_CONFIG_INVALID", `write {"setup": "npm ci", "copy": [".env"]}`
	setup := Setup{File: world.Join(s.Home, ".pocket/worktree.json")}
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
