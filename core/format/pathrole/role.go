// Package pathrole tells, by its path, what a file is to a project's tests.
package pathrole

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/format/plan"
)

// Role is what a file is to the tests.
type Role string

// The roles.
const (
	Code     Role = "code"     // all that is none of the others
	Test     Role = "test"     // also a fixture, a helper or a snapshot
	Runner   Role = "runner"   // a test runner's own configuration
	Manifest Role = "manifest" // names the dependencies or the scripts, and may configure a runner too
)

// Of is the role of a file, given from the top. Declared are the paths that a packet labels `Test:`.
func Of(file string, declared []string) Role {
	name := strings.ToLower(path.Base(file))
	switch {
	case inFolder(file, fixtureFolders):
		return Test
	case matchesAny(runnerNames, name):
		return Runner
	case matchesAny(manifestNames, name):
		return Manifest
	case ByConvention(file), slices.ContainsFunc(declared, func(test string) bool { return plan.Covers(test, file) }):
		return Test
	}
	return Code
}

// ByConvention reports whether a file's name or folder says that it belongs to the tests.
func ByConvention(file string) bool {
	name := path.Base(file)
	isDocument := path.Ext(name) == ".md"
	byFolder := inFolder(file, fixtureFolders) || inFolder(file, testFolders)
	byName := matchesAny(testNames, strings.ToLower(name)) || isTestClass(name)
	return byFolder || byName && !isDocument
}

// Declared lists the paths that a packet labels `Test:`. Home is the plan's project, from the top.
func Declared(packet *plan.Task, home string) (paths []string) {
	for _, file := range packet.Files() {
		if file.Action == "test" && file.Path != "." {
			paths = append(paths, file.Path, path.Join(home, file.Path))
		}
	}
	return slices.Compact(paths)
}

func isTestClass(name string) bool {
	extension := path.Ext(name)
	class := strings.TrimSuffix(name, extension)
	endsIt := func(suffix string) bool { return strings.HasSuffix(class, suffix) }
	return slices.Contains(classExtensions, extension) && slices.ContainsFunc(classSuffixes, endsIt)
}

func inFolder(file string, patterns []string) bool {
	for folder := range strings.SplitSeq(strings.ToLower(path.Dir(file)), "/") {
		if matchesAny(patterns, folder) {
			return true
		}
	}
	return false
}

func matchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		if !strings.Contains(pattern, "*") {
			return pattern == name
		}
		matched, _ := path.Match(pattern, name)
		return matched
	})
}
