package worktree

import (
	"cmp"
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/verify"
	"pocketto/core/model/checkout"
	"pocketto/core/model/load"
	"pocketto/core/model/snapshot"
	"pocketto/core/rules/gate"
)

// maxProvided bounds what is remembered of a set-up that leaves files git does not ignore.
const maxProvided = 1000

// maxMade bounds the note too. What it has no room for is set aside at clean-up.
const maxMade = 20000

// setUp remembers what it provided even when it fails, so that a repeat can
// tell those files from work that was done there meanwhile.
func setUp(s *load.Plan, tree *snapshot.Worktree, setup checkout.Setup, shell verify.Shell, report *diag.Report) error {
	var failure error
	if !setup.Empty() {
		work, err := checkout.Dirt(s, tree)
		if err != nil {
			return err
		}
		before, err := fingerprints(s, tree)
		if err != nil {
			return err
		}
		failure = provide(s, tree, setup, shell, report)
		if err := noteMade(s, tree, before); err != nil {
			return err
		}
		dirt, err := checkout.RepoOf(tree, s.W).FullStatus()
		if err != nil {
			return err
		}
		provided := jsondoc.New()
		for _, d := range dirt[:min(len(dirt), maxProvided)] {
			if !slices.Contains(work, d.Path) {
				provided.Set(d.Path, checkout.Stamp(s.W, world.Join(tree.Path, d.Path)))
			}
		}
		tree.Note.Set("provided", provided)
	}
	tree.Note.Set("ready", failure == nil)
	return cmp.Or(saveNote(s, tree), failure)
}

// fingerprints describes all in a worktree that is neither committed nor a cache.
func fingerprints(s *load.Plan, tree *snapshot.Worktree) (map[string]string, error) {
	contents, err := checkout.ReadContents(s, tree)
	found := map[string]string{}
	for _, name := range slices.DeleteFunc(contents.Unsaved, gate.Cache) {
		extent, err := checkout.Measure(s.W, world.Join(tree.Path, name))
		if err != nil {
			return nil, err
		}
		found[name] = extent.Fingerprint
	}
	return found, err
}

// noteMade remembers what set-up made, so that clean-up can discard what has not changed since.
func noteMade(s *load.Plan, tree *snapshot.Worktree, before map[string]string) error {
	after, err := fingerprints(s, tree)
	earlier := tree.Made()
	var made []string
	for name, fingerprint := range after {
		if holdsNoWork := before[name] == "" || before[name] == earlier[name]; holdsNoWork {
			made = append(made, fingerprint+" "+name)
		}
	}
	slices.Sort(made)
	tree.Note.Set("made", made[:min(len(made), maxMade)])
	return err
}

func provide(s *load.Plan, tree *snapshot.Worktree, setup checkout.Setup, shell verify.Shell, report *diag.Report) error {
	for _, name := range setup.Copy {
		if err := copyInto(s, tree, name, report); err != nil {
			return err
		}
	}
	if setup.Command == "" {
		return nil
	}
	result, output, err := shell.Run(s.W, s.WorkDir(tree), setup.Command)
	if err != nil {
		return err
	}
	if !result.Bool("passed") {
		return diag.Fail("WORKTREE_SETUP_FAILED", "the set-up command of %s %s: %s", tree.ID, result.Text("summary"), strings.TrimSpace(output)).In(setup.File).
			Remedy("correct it and repeat the command; the worktree is kept")
	}
	report.Text.Line("%s: ran %s", tree.ID, setup.Command)
	return nil
}

// copyInto never replaces a file, and follows no link out of the project or the worktree.
func copyInto(s *load.Plan, tree *snapshot.Worktree, name string, report *diag.Report) error {
	from, to := world.Join(s.Home, name), world.Join(s.WorkDir(tree), name)
	content, found, err := store.ReadBytes(s.W, from)
	if err != nil {
		return err
	}
	if !found {
		report.Warnings.Add(diag.Warn("copy-missing", "this is to be copied into each worktree, but is not there").In(from))
		return nil
	}
	existing := world.Parent(to)
	for info, _ := s.W.Stat(existing); !info.Exists() && existing != tree.Path; info, _ = s.W.Stat(existing) {
		existing = world.Parent(existing)
	}
	for _, pair := range [][2]string{{s.Top, from}, {tree.Path, existing}} {
		if inside, err := store.ReallyWithin(s.W, pair[0], pair[1]); err != nil {
			return err
		} else if !inside {
			return diag.Fail("WORKTREE_SETUP_FAILED", "a link leads this out of the project").In(pair[1]).Remedy("make it in the set-up command, if that is meant")
		}
	}
	if info, err := s.W.Stat(to); info.Exists() || err != nil {
		return err
	}
	info, err := s.W.Stat(from)
	if err != nil {
		return err
	}
	if info.Executable {
		return store.WriteProgram(s.W, to, content)
	}
	return store.WritePrivate(s.W, to, content)
}
