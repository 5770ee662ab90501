package verify

// What was built from one version of the code must not be taken for the other's. A file that is swapped
// gets the present time, which is enough for make and cargo. Two cases need more.

import (
	"path"
	"slices"
	"strings"
	"time"

	"pocketto/core/base/diag"
	"pocketto/core/base/git"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/usershell"
	"pocketto/core/format/plan"
	"pocketto/core/rules/gate"
	"pocketto/core/rules/trial"
)

// A file system's clock runs behind the system's by up to a tick.
const clockTick = 20 * time.Millisecond

// outdateBytecode waits out the second in which a Python file was written. Python takes a source
// of the same size and the same whole second to be the one that it has compiled.
func outdateBytecode(tree *git.Repo, swapped []git.Version) error {
	var newest time.Time
	for _, version := range swapped {
		if path.Ext(version.Path) != ".py" {
			continue
		}
		if info, _ := tree.W.Stat(world.Join(tree.Top, version.Path)); info.Modified.After(newest) {
			newest = info.Modified
		}
	}
	if newest.IsZero() {
		return nil
	}
	now, err := tree.W.Now()
	wait := newest.Truncate(time.Second).Add(time.Second + clockTick).Sub(now)
	if err != nil || wait <= 0 {
		return err
	}
	return tree.W.Sleep(min(wait, time.Second+clockTick))
}

// Nothing runs what these hold.
var reportNames = strings.Fields("coverage .coverage .nyc_output htmlcov test-results playwright-report tmp log logs")

// rebuild runs the steps again, with the change, if they left ignored output of the earlier code.
func (t *trialSite) rebuild(steps []trial.Step, since time.Time, runner usershell.Runner) error {
	ignored, err := t.repo().OutsideCommits()
	if err != nil {
		return err
	}
	isStale := func(name string) bool {
		isReport := slices.Contains(reportNames, path.Base(name)) ||
			slices.Contains([]string{".log", ".out", ".xml"}, path.Ext(name))
		isOurs := name == store.WorktreeDir || !t.IsCode(name)
		return !isReport && !isOurs && t.writtenSince(name, since)
	}
	if !slices.ContainsFunc(ignored, isStale) {
		return nil
	}
	if runner.Live {
		t.W.Progress("with the change, to build again:\n")
	}
	for _, step := range steps {
		result, err := t.run(plan.Test{Command: step.Text}, runner)
		if err != nil {
			return err
		}
		if !result.Passed {
			const message = "once the change was back, `%s` %s, so ignored build output may be of the earlier code"
			t.warnings.Add(diag.Warn("trial-rebuild", message, diag.Shorten(step.Text, 200), result.Summary).
				In(t.top()).Remedy("build it again"))
			return nil
		}
	}
	return nil
}

// writtenSince passes over caches, which their tools keep right.
func (t *trialSite) writtenSince(name string, since time.Time) bool {
	if gate.Cache(name) {
		return false
	}
	info, _ := t.W.Stat(world.Join(t.top(), name))
	if !info.IsDir() {
		return info.Modified.After(since)
	}
	entries, _ := t.W.List(world.Join(t.top(), name))
	marksCache := func(entry world.Entry) bool { return entry.Name == "CACHEDIR.TAG" || entry.Name == "pyvenv.cfg" }
	return !slices.ContainsFunc(entries, marksCache) && slices.ContainsFunc(entries, func(entry world.Entry) bool {
		return entry.Kind != "link" && t.writtenSince(name+"/"+entry.Name, since)
	})
}
