package locate

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/world"
	"pocketto/core/format/closeout"
	"pocketto/core/format/execlog"
	"pocketto/core/format/journal"
)

// IgnoredAmong does so for any folders; an empty name stands for none.
// It is advice, so a git that fails ignores nothing.
func (s *Site) IgnoredAmong(planDirs, specDirs []string, phaseKey string) *diag.Finding {
	if s.Git == nil {
		return nil
	}
	var probes []string
	probe := func(dirs []string, names ...string) {
		for _, dir := range slices.DeleteFunc(dirs, func(dir string) bool { return dir == "" }) {
			for _, name := range names {
				probes = append(probes, s.FromTop(world.Join(dir, name)))
			}
		}
	}
	probe(planDirs, execlog.File, closeout.File, closeout.SnapshotFile(phaseKey))
	probe(specDirs, journal.File, journal.MetaFile)
	ignored, _ := s.Git.Ignored(probes)
	if len(ignored) == 0 {
		return nil
	}
	var paths, names, fix []string
	for _, file := range ignored {
		abs := world.Join(s.Top, file)
		paths = append(paths, abs)
		if len(paths) <= 10 {
			names, fix = append(names, path.Base(abs)), append(fix, s.Words("git", "add", "-f", "--", s.Show(abs)))
		}
	}
	const consequence = "they will be missing from commits and pull requests"
	return diag.Fail("POCKET_ARTIFACTS_IGNORED", "git ignores %s, so %s", strings.Join(names, ", "), consequence).AsWarning().
		In(s.Dir).
		With(diag.Details{Paths: paths, Consequence: consequence}).
		Remedy("%s\nor stop ignoring the plan's and the spec's folders in .gitignore", strings.Join(fix, "\n"))
}
