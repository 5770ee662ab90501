package doctor

import (
	"strings"

	"pocketto/core/base/git"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/events/delivery"
	"pocketto/core/format/execlog"
	"pocketto/core/format/journal"
	"pocketto/core/model/checkout"
	"pocketto/core/model/load"
	"pocketto/core/model/read"
)

// git reports whether there is a repository to ask.
func (e *examination) git() bool {
	version := e.W.VersionOf("git")
	switch {
	case version == "":
		e.note("git", Failed, "install git, or add it to PATH", "git cannot be run")
		return false
	case git.TooOld(version) != nil:
		e.problem("git", Failed, git.TooOld(version))
		return false
	case e.Git == nil:
		e.problem("git", Failed, e.NeedGit())
		return false
	}
	if _, err := e.Head(); err != nil {
		e.problem("git", Failed, err)
		return false
	}
	if known, _ := e.Git.HasIdentity(); !known {
		e.note("git", Failed, "git config --global user.name <name>\ngit config --global user.email <address>",
			"git does not know who commits")
	} else {
		e.note("git", Passed, "", "%s", version)
	}
	return true
}

func (e *examination) ignored(ofPlan bool) {
	const fix = "stop ignoring " + store.Artifacts + "; `git check-ignore -v <path>` names the rule"
	var paths []string
	if ofPlan {
		// A damaged log or plan is for `check` to report.
		log, _ := read.Log(e.W, e.Dir)
		snapshot, err := load.WithLog(e.Site, log)
		if err != nil {
			e.problem("records", Warned, err)
			return
		}
		if warning := checkout.IgnoredRecords(snapshot, "phase-1"); warning != nil {
			e.result.Warnings.Add(warning)
			paths = warning.Details.Paths
		}
	} else {
		under := func(rel string) string { return e.FromTop(world.Join(e.home(), store.Artifacts, rel)) }
		paths, _ = e.Git.Ignored([]string{
			under("plans/any/" + execlog.File), under("plans/any/closeout.md"), under("spec/any/" + journal.File),
		})
	}
	if len(paths) > 0 {
		e.note("records", Warned, fix, "git ignores records such as %s, so they will not travel with the branch",
			e.W.Show(e.absolute(paths[0])))
	} else {
		e.note("records", Passed, "", "git does not ignore the records")
	}
}

func (e *examination) absolute(file string) string {
	if world.IsAbs(file) {
		return file
	}
	return world.Join(e.Top, file)
}

func (e *examination) home() string {
	if home, _ := store.FindHome(e.W, e.Dir); home != "" {
		return home
	}
	return e.Home
}

func (e *examination) locks() {
	home := e.home()
	dirs := []string{home}
	if e.Dir != home && !world.Within(world.Join(home, store.Artifacts), e.Dir) {
		dirs = append(dirs, e.Dir)
	}
	for _, kind := range []string{"plans", "spec"} {
		entries, _ := e.W.List(world.Join(home, store.Artifacts, kind))
		for _, entry := range entries {
			dirs = append(dirs, world.Join(home, store.Artifacts, kind, entry.Name))
		}
	}
	me, clean := store.NewOwner(e.W), true
	for _, dir := range dirs {
		entries, _ := e.W.List(dir)
		for _, entry := range entries {
			if !store.IsScratch(entry.Name) || !strings.HasSuffix(entry.Name, ".guard") {
				continue
			}
			file := world.Join(dir, entry.Name)
			record, found := store.ReadRecord(e.W, file)
			remove := "if no Pocketto command is running: " + e.Words("rm", e.W.Show(file))
			switch owner, readable := store.OwnerOf(record); {
			case !found:
				continue
			case !readable:
				e.note("locks", Failed, remove, "%s names no owner, and holds every change up", e.W.Show(file))
			case owner.Dead(e.W, me):
				e.note("locks", Warned, "the next change there clears it; or, "+remove,
					"%s was left by a process that has ended", e.W.Show(file))
			default:
				e.note("locks", Warned, remove, "%s is held by process %d, here or on another machine",
					e.W.Show(file), owner.PID)
			}
			clean = false
		}
	}
	if clean {
		e.note("locks", Passed, "", "no lock is held")
	}
}

func (e *examination) adapter() {
	if !e.Registered() {
		e.note("adapter", Passed, "", "none is registered, and none is needed")
	} else if obstacle := delivery.Obstacle(e.Site); obstacle == nil {
		e.note("adapter", Passed, "", "registered and trusted")
	} else if obstacle.Code == "ADAPTER_NOT_TRUSTED" {
		// The user may well have chosen not to run it.
		e.problem("adapter", Warned, obstacle)
	} else {
		e.problem("adapter", Failed, obstacle)
	}
}

func (e *examination) education() {
	if on, err := read.EducationOn(e.W, e.Dir); err != nil {
		e.problem("education", Failed, err)
	} else if on {
		e.note("education", Passed, "", "on: the learner writes the code")
	}
}
