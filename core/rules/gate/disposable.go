package gate

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/model/snapshot"
)

// Tools own these names, and make them again.
var (
	cacheNames = strings.Fields(`node_modules __pycache__ .venv .tox .pytest_cache .mypy_cache .ruff_cache .gradle
		.next .nuxt .svelte-kit .turbo .parcel-cache .eslintcache .DS_Store`)
	cacheExtensions = []string{".pyc", ".tsbuildinfo"}
)

// People also keep files of their own under these names, so only a bulky one is taken for a build's.
var buildNames = strings.Fields("build _build .build dist target obj coverage venv")

const (
	bulkyFiles = 100
	bulkyBytes = 10 << 20
)

// Cache reports a path whose name alone says that it can be discarded with its worktree.
func Cache(name string) bool {
	inCache := slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return slices.Contains(cacheNames, part)
	})
	return inCache || slices.Contains(cacheExtensions, path.Ext(name))
}

// BuildOutput reports a folder that is named like a build's, and bulky.
func BuildOutput(name string, extent snapshot.Extent) bool {
	bulky := extent.Files >= bulkyFiles || extent.Bytes >= bulkyBytes
	return bulky && BuildName(name)
}

// BuildName reports a folder that is named like a build's.
func BuildName(name string) bool { return slices.Contains(buildNames, path.Base(name)) }
