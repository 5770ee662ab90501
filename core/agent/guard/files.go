package guard

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"pocketto/core/base/shell"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
	"pocketto/core/format/journal"
	"pocketto/core/format/layout"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
)

// toolPath reads a path as Pi's file tools do.
func (j *judge) toolPath(typed string) string {
	typed = strings.TrimPrefix(typed, "@")
	if rest, isURL := strings.CutPrefix(typed, "file://"); isURL {
		typed = unescape(strings.TrimPrefix(rest, "localhost"))
		if j.w.Windows {
			typed = strings.TrimPrefix(typed, "/")
		}
	}
	return j.abs(typed)
}

func (j *judge) abs(typed string) string {
	if rest, fromStart := strings.CutPrefix(typed, shell.Start); fromStart {
		typed = j.start + rest
	}
	if rest, fromTop := strings.CutPrefix(typed, shell.Top); fromTop {
		typed = cmp.Or(j.top(), j.w.Dir) + rest
	}
	if typed == "~" || strings.HasPrefix(j.w.Slashed(typed), "~/") {
		typed = cmp.Or(j.w.Env("HOME"), j.w.Env("USERPROFILE")) + typed[1:]
	}
	return j.w.Abs(typed)
}

func unescape(url string) string {
	var out []byte
	for i := 0; i < len(url); i++ {
		c := url[i]
		if c == '%' && i+2 < len(url) {
			if code, err := strconv.ParseUint(url[i+1:i+3], 16, 8); err == nil {
				c, i = byte(code), i+2
			}
		}
		out = append(out, c)
	}
	return string(out)
}

// followed is where a write to the file would land.
func (j *judge) followed(file string) string {
	if resolved, err := j.w.Resolve(file); err == nil {
		return resolved
	}
	if dir, err := j.w.Resolve(world.Parent(file)); err == nil {
		return world.Join(dir, path.Base(file))
	}
	return file
}

// write judges a change to a file, to text that is not known.
func (j *judge) write(file string) { j.revise(file, nil) }

// revise judges a change to a file.
func (j *judge) revise(file string, change revision) {
	j.deny(j.kept(file))
	if j.refusal == "" {
		j.deny(j.kept(j.followed(file)))
	}
	j.approval(file)
	j.profile(file, change)
	j.change(file)
}

// patch judges the files that a patch of Codex's names.
func (j *judge) patch(text string) {
	for line := range strings.Lines(text) {
		switch header, file, _ := strings.Cut(strings.TrimSpace(line), ": "); header {
		case "*** Add File", "*** Update File", "*** Move to":
			j.write(j.abs(file))
		case "*** Delete File":
			j.remove(j.abs(file))
		}
	}
}

// change applies the rules that depend on who is asking.
func (j *judge) change(file string) {
	if j.workDir != "" {
		j.implementerWrite(file)
	} else {
		j.edit(file)
	}
}

func (j *judge) stat(file string) world.Info {
	info, _ := j.w.Stat(file)
	return info
}

// kept says why only Pocketto may write a file, or is empty. Names are compared
// without case, as many file systems do.
func (j *judge) kept(file string) string {
	dir, name := world.Parent(file), strings.ToLower(path.Base(file))
	command := func(args ...string) string { return locate.Shell(j.w).Command(args...) }
	switch {
	case name == execlog.File && j.isPlan(dir):
		return j.w.Show(file) + " is written only by Pocketto, which checks each step. " +
			"For the command that makes this change, run: " + command("next", j.w.Show(dir))
	case name == journal.File && j.holdsJournal(dir):
		return j.w.Show(file) + " is written only by Pocketto's `approve`, `log` and `lifecycle` commands. " +
			"To see its events, run: " + command("lifecycle", "status", j.w.Show(dir))
	}
	if planDir := generatedIn(dir, name); planDir != "" && j.isPlan(planDir) {
		if j.workDir != "" {
			return notItsOwnAuthor
		}
		source := world.Join(planDir, "execution-plan.md")
		if index, _ := read.Index(j.w, planDir); index != nil && index.SourceName != "" {
			source = world.Join(planDir, index.SourceName)
		}
		args := []string{"structure", j.w.Show(source)}
		if j.stat(world.Join(planDir, execlog.File)).Exists() {
			args = append(args, "--amend")
		}
		return j.w.Show(file) + " is generated. Edit " + j.w.Show(source) + ", then run: " + command(args...)
	}
	return ""
}

// generatedIn is the plan's folder, if a file lies where `structure` writes.
func generatedIn(dir, name string) string {
	lower := strings.ToLower(dir)
	switch {
	case !strings.HasSuffix(name, ".md"):
	case strings.HasSuffix(lower, "/"+layout.TasksDir):
		return world.Join(dir, "../..")
	case strings.HasSuffix(lower, "/"+layout.Dir) && (name == path.Base(layout.IndexFile) || strings.HasPrefix(name, "phase-")):
		return world.Parent(dir)
	}
	return ""
}

func conventional(dir, kind string) bool {
	return strings.HasSuffix(strings.ToLower(world.Parent(dir)), "/"+store.Artifacts+"/"+kind)
}

// A folder outside docs/pocket is known by what Pocketto has written in it.
func (j *judge) isPlan(dir string) bool {
	if conventional(dir, "plans") {
		return true
	}
	if index, _ := read.Index(j.w, dir); index != nil && index.SourceName != "" {
		return true
	}
	log, _ := read.Log(j.w, dir)
	return log != nil && log.Current() == nil
}

func (j *judge) holdsJournal(dir string) bool {
	if conventional(dir, "spec") || conventional(dir, "plans") {
		return true
	}
	found, _ := read.Journal(j.w, dir)
	return found != nil
}
