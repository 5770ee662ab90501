package guard

// A git command is judged twice: for the records that it would discard, which git
// itself is asked to list, and for doing a learner's work.

import (
	"slices"
	"strings"

	"pocketto/core/base/git"
	"pocketto/core/base/shell"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/setup/education"
)

// wholeTree is the pathspec of the work tree's top.
const wholeTree = ":/"

func (c invocation) git() {
	call, _ := c.Git()
	if call.Subcommand == "" || leavesWorkAlone(call) {
		return
	}
	c.in(call.Dir, func() {
		c.gitDiscards(call)
		if c.workDir == "" && education.Teaches(c.w, c.w.Dir) {
			c.gitForLearner(call)
		}
	})
}

const quietGit = "fetch branch tag remote config reflog help version ls-remote check-attr check-ignore diff-tree " +
	"for-each-ref show-ref symbolic-ref name-rev range-diff format-patch archive clone fsck cherry"

// leavesWorkAlone reports a call that changes no file, commit or remote. A name that is not known may be an alias.
func leavesWorkAlone(call shell.Git) bool {
	operands := shell.Operands(call.Args)
	switch call.Subcommand {
	case "stash", "worktree", "submodule":
		return len(operands) > 0 && among(operands[0], "list show status")
	case "apply":
		return hasOption(call.Args, "", "--check --stat --numstat --summary") && !hasOption(call.Args, "", "--apply")
	case "clean", "rm", "mv", "push":
		args, _ := cutValues(call.Args, "e", "")
		return hasOption(args, "n", "--dry-run")
	case "checkout", "switch":
		return len(call.Args) == 2 && among(call.Args[0], "-b -c --create")
	}
	return slices.Contains(readingGit, call.Subcommand) || among(call.Subcommand, quietGit)
}

func (c invocation) gitDiscards(call shell.Git) {
	args := call.Args
	switch call.Subcommand {
	case "mv":
		c.with(append([]string{"mv"}, args...)...).program()
	case "rm":
		if paths := c.pathspecs(shell.Operands(args)); paths != nil && !hasOption(args, "", "--cached") {
			c.each(shell.Operands(args), c.remove)
			c.discard(func() []string { return c.gitListed(nil, paths) })
		}
	case "clean":
		c.discard(func() []string { return c.cleaned(args) })
		c.cleanWorktrees(args)
	case "worktree":
		c.removeWorktree(args)
	case "stash":
		c.stash(args)
	case "reset":
		if hasOption(args, "", "--hard") {
			c.revert([]string{wholeTree})
		}
	case "checkout", "switch", "restore":
		args, _ = cutValues(args, "sbBc", "--source")
		paths := c.pathspecs(shell.Operands(args))
		switch onlyUnstages := hasOption(args, "S", "--staged") && !hasOption(args, "W", "--worktree"); {
		case hasOption(args, "f", "--force --discard-changes") && !slices.Contains(args, "--"):
			c.revert([]string{wholeTree})
		// Naming a record is how a damaged one is repaired.
		case !onlyUnstages && call.Subcommand != "switch":
			c.revert(slices.DeleteFunc(paths, c.namesRecords))
		}
	}
}

func (j *judge) namesRecords(typed string) bool {
	file := j.abs(typed)
	return strings.Contains(file, "/"+store.Artifacts+"/") || j.isRecord(file)
}

// pathspecs spells out what only the shell knows, and leaves patterns to git.
func (c invocation) pathspecs(words []string) (paths []string) {
	for _, word := range words {
		if strings.HasPrefix(word, "$") || strings.HasPrefix(word, "~") {
			c.each([]string{word}, func(file string) { paths = append(paths, file) })
		} else {
			paths = append(paths, word)
		}
	}
	return paths
}

func (c invocation) cleaned(args []string) []string {
	args, excludes := cutValues(args, "e", "--exclude")
	paths, options := c.pathspecs(shell.Operands(args)), []string{"--others"}
	switch {
	case hasOption(args, "X", ""):
		options = append(options, "--ignored", "--exclude-standard")
	case !hasOption(args, "x", ""):
		options = append(options, "--exclude-standard")
	}
	for _, pattern := range excludes {
		options = append(options, "--exclude="+pattern)
	}
	if paths == nil && !hasOption(args, "d", "") {
		options = append(options, "--directory")
	}
	return c.gitListed(options, paths)
}

func (c invocation) stash(args []string) {
	args, _ = cutValues(args, "m", "--message")
	paths := c.pathspecs(shell.Operands(args))
	switch {
	case len(args) == 0 || shell.IsFlag(args[0]):
	case args[0] == "push":
		paths = paths[1:]
	case args[0] == "save":
		paths = nil
	default:
		return
	}
	if len(paths) == 0 {
		paths = []string{wholeTree}
	}
	c.revert(paths)
	if hasOption(args, "a", "--all") {
		c.discard(func() []string { return c.gitListed([]string{"--others"}, paths) })
	} else if hasOption(args, "u", "--include-untracked") {
		c.discard(func() []string { return c.gitListed([]string{"--others", "--exclude-standard"}, paths) })
	}
}

// revert judges putting some paths back as they were committed.
func (j *judge) revert(paths []string) {
	if len(paths) > 0 {
		j.discard(func() []string { return j.fromTop(j.repo().Uncommitted([]string{"--diff-filter=d"}, paths)) })
	}
}

// discard refuses if a record is among some files, which are listed only in a repository that has records.
func (j *judge) discard(list func() []string) {
	top := j.top()
	if top == "" || j.refusal != "" {
		return
	}
	for range j.records(top) {
		files := list()
		if at := slices.IndexFunc(files, j.isRecord); at >= 0 {
			j.deny(j.lossOf(files[at]))
		}
		return
	}
}

func (c invocation) gitForLearner(call shell.Git) {
	args, _ := cutValues(call.Args, "mFCc", "--message --file --author --date")
	paths := c.pathspecs(shell.Operands(args))
	switch call.Subcommand {
	case "add":
		if len(paths) == 0 {
			paths = []string{wholeTree}
		}
		c.staged = append(c.staged, c.gitListed([]string{"--modified", "--others", "--exclude-standard"}, paths)...)
		return
	case "commit":
		if !c.commitsCode(args, paths) {
			return
		}
	}
	c.takeOver(c.w.Dir, "run `git "+call.Subcommand+"`")
}

// commitsCode is false for a commit of notes and records alone, which a teacher makes.
func (j *judge) commitsCode(args, paths []string) bool {
	var options []string
	if len(paths) == 0 && !hasOption(args, "a", "--all") {
		options = []string{"--cached"}
	}
	files := append(j.fromTop(j.repo().Uncommitted(options, paths)), j.staged...)
	// With nothing to commit as yet, what it takes is unknown.
	return len(files) == 0 || hasOption(args, "i", "--amend --include") || slices.ContainsFunc(files, j.isCode)
}

func (j *judge) repo() *git.Repo { return &git.Repo{W: j.w, Top: j.w.Dir} }

func (j *judge) top() string {
	project, _ := store.FindProject(j.w, j.w.Dir)
	return project.Top
}

func (j *judge) gitListed(options, paths []string) []string {
	return j.fromTop(j.repo().Listed(options, paths))
}

// fromTop makes git's names absolute. Where git cannot list them, the command itself would fail too.
func (j *judge) fromTop(names []string, _ error) (files []string) {
	top := j.top()
	for _, name := range names {
		files = append(files, world.Join(top, name))
	}
	return files
}
