package checkout

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/base/world"
	"pocketto/core/model/load"
	"pocketto/core/model/snapshot"
)

var (
	manifests = strings.Fields(`package.json Cargo.toml go.mod pyproject.toml setup.py pom.xml build.gradle
		build.gradle.kts CMakeLists.txt Makefile Package.swift mix.exs pubspec.yaml composer.json Gemfile *.csproj`)
	sourceExtensions = strings.Fields(`.js .cjs .mjs .jsx .ts .mts .cts .tsx .vue .svelte .css .scss .html .json .py
		.go .rs .rb .php .java .kt .scala .swift .dart .ex .cs .c .h .cc .cpp .hpp .sh .sql .lua .yaml .yml`)
)

// AtPackageTop reports a path of a worktree that lies at its top or beside a manifest, where tools put their folders.
func AtPackageTop(s *load.Plan, tree *snapshot.Worktree, name string) bool {
	if path.Dir(name) == "." {
		return true
	}
	siblings, _ := s.W.List(world.Join(tree.Path, path.Dir(name)))
	return slices.ContainsFunc(siblings, func(sibling world.Entry) bool {
		return slices.Contains(manifests, sibling.Name) || slices.Contains(manifests, "*"+path.Ext(sibling.Name))
	})
}

// HoldsNewSource reports whether a file or folder of a worktree holds source that the main checkout lacks.
func HoldsNewSource(s *load.Plan, tree *snapshot.Worktree, name string) (found bool, err error) {
	visit := func(file, kind string) (bool, error) {
		if !found && kind == "file" && slices.Contains(sourceExtensions, path.Ext(file)) {
			inMain, _ := s.W.Stat(world.Join(s.Top, file))
			found = !inMain.Exists()
		}
		return !found, nil
	}
	kind, err := kindOf(s.W, world.Join(tree.Path, name))
	if enter, _ := visit(name, kind); enter && kind == "dir" && err == nil {
		err = walk(s.W, tree.Path, name, visit)
	}
	return found, err
}
