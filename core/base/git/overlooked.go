package git

import (
	"slices"
	"strings"

	"pocketto/core/base/world"
)

// Overlooked lists the files that differ from the index, and that `git status` passes over because
// they are marked assume-unchanged or skip-worktree. What a sparse checkout leaves out is no change.
func (r *Repo) Overlooked() ([]string, error) {
	output, err := r.query("", "ls-files", "-z", "-v", "--stage")
	if err != nil {
		return nil, err
	}
	var present, missing, skipped []string
	indexed := map[string]string{}
	for _, line := range splitPaths(output) {
		tag := line[0]
		if tag != 'h' && tag != 's' && tag != 'S' {
			continue
		}
		description, name, _ := strings.Cut(line[2:], "\t")
		words := strings.Fields(description)
		if isFile := strings.HasPrefix(words[0], "100"); !isFile {
			continue
		}
		switch info, _ := r.W.Stat(world.Join(r.Top, name)); {
		case info.Exists():
			present, indexed[name] = append(present, name), words[1]
		case tag == 'h':
			missing = append(missing, name)
		default:
			skipped = append(skipped, name)
		}
	}
	if skipped != nil {
		sparse, err := r.ask("", "config", "--bool", "core.sparseCheckout")
		if err != nil {
			return nil, err
		}
		if sparse != "true" {
			missing = append(missing, skipped...)
		}
	}
	// A file is unchanged if it matches as it is, or once its line endings and filters are applied.
	for _, options := range [][]string{nil, {"--filters"}} {
		hashed, err := r.hashFiles(present, options...)
		if err != nil {
			return nil, err
		}
		present = nil
		for _, file := range hashed {
			if file.Blob != indexed[file.Path] {
				present = append(present, file.Path)
			}
		}
	}
	return slices.Concat(present, missing), nil
}

// FullStatus is Status with the overlooked files.
func (r *Repo) FullStatus() ([]Dirt, error) {
	dirt, err := r.Status()
	if err != nil {
		return nil, err
	}
	overlooked, err := r.Overlooked()
	for _, name := range overlooked {
		dirt = append(dirt, Dirt{Path: name, Unstaged: true})
	}
	return dirt, err
}
