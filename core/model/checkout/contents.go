package checkout

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"path"

	"pocketto/core/base/git"
	"pocketto/core/base/world"
	"pocketto/core/model/load"
	"pocketto/core/model/snapshot"
)

// Contents is what a worktree holds that its commit does not. Paths are from its top.
type Contents struct {
	Unsaved      []string // changed, untracked and ignored files and folders, also those of submodules
	Submodules   []string // those that are checked out
	Repositories []string // every folder that has a .git, submodules included
}

// ReadContents looks through a whole worktree: git shows no repository inside an ignored or a tracked folder.
func ReadContents(s *load.Plan, tree *snapshot.Worktree) (contents Contents, err error) {
	hasSubmodules := false
	err = walk(s.W, tree.Path, "", func(name, _ string) (bool, error) {
		hasSubmodules = hasSubmodules || name == ".gitmodules"
		if path.Base(name) == ".git" && name != ".git" {
			contents.Repositories = append(contents.Repositories, path.Dir(name))
		}
		return path.Base(name) != ".git", nil
	})
	if err == nil {
		err = contents.add(RepoOf(tree, s.W), "", hasSubmodules || contents.Repositories != nil)
	}
	return contents, err
}

func (c *Contents) add(repo *git.Repo, prefix string, mayHaveSubmodules bool) error {
	unsaved, err := repo.Unsaved()
	for _, name := range unsaved {
		c.Unsaved = append(c.Unsaved, path.Join(prefix, name))
	}
	if err != nil || !mayHaveSubmodules {
		return err
	}
	links, err := repo.Gitlinks("HEAD")
	for _, link := range links {
		if err := c.addSubmodule(repo, link.Path, path.Join(prefix, link.Path)); err != nil {
			return err
		}
	}
	return err
}

func (c *Contents) addSubmodule(outer *git.Repo, inOuter, name string) error {
	inner, err := outer.Inner(inOuter)
	if err != nil {
		return err
	}
	if inner != nil {
		c.Submodules = append(c.Submodules, name)
		return c.add(inner, name, true)
	}
	// Git never looks into the folder of a submodule that is not checked out.
	strays, err := outer.W.List(world.Join(outer.Top, inOuter))
	for _, stray := range strays {
		c.Unsaved = append(c.Unsaved, path.Join(name, stray.Name))
	}
	return err
}

// Measure reads no file, and follows no link.
func Measure(w *world.World, abs string) (snapshot.Extent, error) {
	var extent snapshot.Extent
	hash := sha256.New()
	count := func(name, kind string) (bool, error) {
		_, _ = io.WriteString(hash, name+"\x00"+kind)
		if kind != "file" {
			return true, nil
		}
		info, err := w.Stat(world.Join(abs, name))
		extent.Files++
		extent.Bytes += info.Size
		_, _ = fmt.Fprintln(hash, info.Size, info.Modified.UnixMilli())
		return false, err
	}
	kind, err := kindOf(w, abs)
	if err == nil {
		_, err = count("", kind)
	}
	if err == nil && kind == "dir" {
		err = walk(w, abs, "", count)
	}
	extent.Fingerprint = hex.EncodeToString(hash.Sum(nil)[:8])
	return extent, err
}

// kindOf tells a link from what it leads to, without listing its folder.
func kindOf(w *world.World, abs string) (string, error) {
	info, err := w.Stat(abs)
	if !info.Exists() {
		return "link", err
	}
	target, err := w.Resolve(abs)
	if err != nil {
		return "", err
	}
	folder, err := w.Resolve(world.Parent(abs))
	if target != world.Join(folder, path.Base(abs)) {
		return "link", err
	}
	return info.Kind, err
}

// walk visits all below a folder of top, and enters each folder for which visit says so.
func walk(w *world.World, top, folder string, visit func(name, kind string) (enter bool, err error)) error {
	entries, err := w.List(world.Join(top, folder))
	for _, entry := range entries {
		name := path.Join(folder, entry.Name)
		enter, err := visit(name, entry.Kind)
		if enter && entry.Kind == "dir" && err == nil {
			err = walk(w, top, name, visit)
		}
		if err != nil {
			return err
		}
	}
	return err
}
