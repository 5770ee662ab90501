package verify

// A package manager links a workspace's packages into node_modules. Node searches upward for that
// folder, so from a worktree it finds the main checkout's, and with it the main checkout's code.
// The same happens through a link to the folder. So the tested tree gets links of its own.

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/shell"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/model/checkout"
)

const (
	modulesDir = "node_modules"
	// Node passes over a dangling link, so what the tree lacks is linked to a package that fails.
	missingPackage = ".pocketto-missing"
)

// own turns a link to a folder into a folder of links, so that nothing is written through it.
const packageHelpers = `own() {
  if [ -L "$1" ]; then
    from=$(cd "$1" && pwd -P); rm "$1"; mkdir "$1"
    find "$from" -mindepth 1 -maxdepth 1 ! -name .gitignore -exec sh -c 'ln -s "$@" "$0"' "$1" {} +
  fi
  mkdir -p "$1"
  [ -e "$1/.gitignore" ] || echo '*' >"$1/.gitignore"
}
missing() {
  mkdir -p "$1"
  echo '#!/usr/bin/env node' >"$1/index.js"
  echo 'throw new Error("Only the main checkout has this. Install or build it in the worktree.")' >>"$1/index.js"
  chmod +x "$1/index.js"
}
`

// linkOwnPackages gives the tree its own link for each that would lead to the main checkout's code.
func (t *testSite) linkOwnPackages() error {
	if t.tree == nil {
		return nil
	}
	folders, err := t.moduleFolders()
	if err != nil {
		return err
	}
	var script strings.Builder
	for _, folder := range folders {
		commands := t.relinking(folder)
		if commands == "" {
			continue
		}
		tracked, err := checkout.RepoOf(t.tree, t.W).Tracks(folder)
		if err != nil {
			return err
		}
		if tracked {
			const why = "this is committed, and leads the tests to the main checkout's code"
			return diag.Fail("WORKTREE_SETUP_FAILED", why).
				In(world.Join(t.top(), folder)).Remedy("`git rm -r --cached` it there, ignore it, and commit")
		}
		script.WriteString("own " + shell.Quote("./"+folder) + "\n" + commands)
	}
	if script.Len() == 0 {
		return nil
	}
	return t.link(packageHelpers + script.String())
}

// moduleFolders lists the main checkout's node_modules that have a place in the tree.
func (t *testSite) moduleFolders() ([]string, error) {
	folders, err := t.Git.OutsideCommits()
	if !slices.Contains(folders, modulesDir) {
		folders = append(folders, modulesDir)
	}
	return slices.DeleteFunc(folders, func(name string) bool {
		if path.Base(name) != modulesDir {
			return true
		}
		inTree, _ := store.ReallyWithin(t.W, t.top(), world.Join(t.top(), path.Dir(name)))
		parent, _ := t.W.Stat(world.Join(t.top(), path.Dir(name)))
		return !inTree || !parent.IsDir()
	}), err
}

// relinking is the shell text that corrects one node_modules of the tree.
func (t *testSite) relinking(folder string) string {
	var script strings.Builder
	standIn := world.Join(t.top(), folder, missingPackage)
	for _, name := range t.linksIn(folder) {
		code, isProjects := t.projectCode(world.Join(t.Top, name))
		if !isProjects {
			continue
		}
		present, err := t.W.Resolve(world.Join(t.top(), name))
		_, leadsToMain := t.projectCode(world.Join(t.top(), name))
		if err == nil && !leadsToMain && !strings.Contains(present, missingPackage) {
			continue
		}
		target, isProgram := world.Join(t.top(), code), path.Base(path.Dir(name)) == ".bin"
		if info, _ := t.W.Stat(target); !info.Exists() {
			if isIgnored := t.moved(world.Join(t.Top, code)) == ""; isIgnored && !isProgram {
				continue
			}
			script.WriteString("missing " + shell.Quote(standIn) + "\n")
			target = standIn
			if isProgram {
				target = world.Join(standIn, "index.js")
			}
		}
		link := shell.Quote("./" + name)
		script.WriteString("own " + shell.Quote("./"+path.Dir(name)) + "\n")
		script.WriteString("rm -f " + link + "\nln -s " + shell.Quote(target) + " " + link + "\n")
	}
	return script.String()
}

// linksIn lists the links among the main checkout's packages, scoped packages and programs.
func (t *testSite) linksIn(folder string) (names []string) {
	entries, _ := t.W.List(world.Join(t.Top, folder))
	for _, entry := range entries {
		name := path.Join(folder, entry.Name)
		switch isGroup := entry.Name == ".bin" || strings.HasPrefix(entry.Name, "@"); {
		case entry.Kind == "link":
			names = append(names, name)
		case entry.Kind == "dir" && isGroup:
			names = append(names, t.linksIn(name)...)
		}
	}
	return names
}

// projectCode is what a link leads to, if that is in the main checkout and is no dependency.
func (t *testSite) projectCode(link string) (name string, found bool) {
	target, err := t.W.Resolve(link)
	top, _ := t.W.Resolve(t.Top)
	if err != nil || !world.Within(top, target) {
		return "", false
	}
	name, _ = world.Rel(top, target)
	parts := strings.Split(name, "/")
	return name, parts[0] != store.WorktreeDir && !slices.Contains(parts, modulesDir)
}
