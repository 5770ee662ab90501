package world

// On Windows, npm installs a program as a batch file such as pi.cmd. Only cmd.exe
// runs those, and it would read & | % and quotes in the arguments as its own. So
// the batch file is read for the script that it starts, and Node is given that.

import (
	"path"
	"slices"
	"strings"
)

const shimLimit = 16 << 10

// withoutShim is argv with the program's batch file, if it has one, replaced by what that starts.
func (w *World) withoutShim(argv []string) []string {
	name := w.Slashed(argv[0])
	// Git is never npm's, and is started too often to be looked for twice.
	if !w.Windows || name == "git" {
		return argv
	}
	shim := w.findShim(name)
	if shim == "" {
		return argv
	}
	text, _ := w.Read(shim, shimLimit)
	target := shimTarget(text)
	if target == "" {
		return argv
	}
	started := []string{Join(Parent(shim), w.Slashed(target))}
	if !strings.EqualFold(path.Ext(target), ".exe") {
		node := Join(Parent(shim), "node.exe")
		if !w.isFile(node) {
			node = "node"
		}
		started = []string{node, started[0]}
	}
	return slices.Concat(started, argv[1:])
}

// findShim is the batch file that Windows would run for a name, or empty if it would run something else.
func (w *World) findShim(name string) string {
	stem, spelt := strings.CutSuffix(name, ".cmd")
	stems := []string{stem}
	if !strings.Contains(stem, "/") {
		stems = w.SearchPath()
		for i, dir := range stems {
			stems[i] = Join(dir, stem)
		}
	}
	for _, stem := range slices.DeleteFunc(stems, func(stem string) bool { return !IsAbs(stem) }) {
		if !spelt && (w.isFile(stem+".exe") || w.isFile(stem+".com")) {
			return ""
		}
		if w.isFile(stem + ".cmd") {
			return stem + ".cmd"
		}
	}
	return ""
}

func (w *World) isFile(file string) bool {
	info, _ := w.Stat(file)
	return info.IsFile()
}

// shimTarget is the Node script or program to which a shim of npm's or pnpm's
// hands its arguments, relative to the shim's folder. It is empty for any other batch file.
func shimTarget(text string) string {
	before, _, found := strings.Cut(text, "%*")
	if !found {
		return ""
	}
	before = strings.TrimSuffix(strings.TrimSpace(before), `"`)
	quoted := before[strings.LastIndexByte(before, '"')+1:]
	for _, ownFolder := range []string{`%dp0%\`, `%~dp0\`} {
		target, relative := strings.CutPrefix(quoted, ownFolder)
		startable := strings.Contains(text, ownFolder+"node.exe") || strings.EqualFold(path.Ext(target), ".exe")
		if relative && startable {
			return target
		}
	}
	return ""
}
