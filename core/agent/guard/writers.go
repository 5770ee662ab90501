package guard

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/base/shell"
	"pocketto/core/base/world"
)

// The programs that plainly change the files they are given.
const (
	writers   = "tee sponge touch set-content add-content clear-content out-file new-item"
	rewriters = "truncate shred ed ex"
	editors   = "sed gsed yq awk gawk perl ruby" // with -i
	removers  = "rm unlink remove-item del ri"
	sweepers  = "rimraf trash trash-put rd" // these take a folder without being told
	copiers   = "cp install ln rsync copy-item"
	movers    = "mv move-item rename-item"
	fetchers  = "curl wget"
)

// program judges what the command's program does.
func (c invocation) program() {
	switch name, files := c.Program(), c.operands(); {
	case among(name, writers):
		c.each(files, c.write)
	case among(name, rewriters), among(name, editors) && slices.ContainsFunc(c.Args(), inPlace):
		c.each(files, c.rewrite)
	case among(name, sweepers), among(name, removers) && hasOption(c.Args(), "rR", "--recursive"):
		c.each(files, c.removeTree)
	case among(name, removers):
		c.each(files, c.remove)
	case among(name, copiers):
		c.copy()
	case among(name, movers):
		c.each(c.copy(), c.move)
	case name == "dd":
		_, outputs := cutValues(c.Args(), "", "of")
		c.each(outputs, c.write)
	case among(name, fetchers):
		c.each(c.downloads(), c.write)
	case name == "find":
		c.find()
	case name == "git":
		c.git()
	case !c.launcher():
		c.inline()
		c.formatter()
	}
}

// downloads lists the files that curl or wget is told to write.
func (c invocation) downloads() []string {
	letter := "o"
	if c.Program() == "wget" {
		letter = "O"
	}
	_, files := cutValues(c.Args(), letter, "--output --output-document")
	return slices.DeleteFunc(files, func(file string) bool { return file == "-" || file == "/dev/null" })
}

// rewrite passes over an operand that is no file, such as a script for sed.
func (j *judge) rewrite(file string) {
	if j.stat(file).Exists() {
		j.write(file)
	}
}

// inPlace knows -i, also with a suffix or behind other switches as in -pi.
func inPlace(flag string) bool {
	return strings.HasPrefix(flag, "--in-place") || flag == "--inplace" ||
		shell.IsFlag(flag) && strings.HasPrefix(strings.TrimLeft(flag[1:], "0Eanlprsuwz"), "i")
}

// copy judges what lands at the target, and returns the sources.
func (c invocation) copy() (sources []string) {
	letters := "t"
	if c.Program() == "rsync" {
		letters = ""
	}
	args, targets := cutValues(c.Args(), letters, "--target-directory")
	sources = shell.Operands(args)
	if targets == nil && len(sources) > 1 {
		sources, targets = sources[:len(sources)-1], sources[len(sources)-1:]
	}
	c.each(targets, func(target string) {
		if !c.stat(target).IsDir() {
			c.write(target)
			return
		}
		for _, typed := range sources {
			onlyContents := strings.HasSuffix(typed, "/.") || c.Program() == "rsync" && strings.HasSuffix(typed, "/")
			c.each([]string{typed}, func(source string) {
				if onlyContents {
					c.land(source, target)
				} else {
					c.land(source, world.Join(target, path.Base(source)))
				}
			})
		}
	})
	return sources
}

// land judges a file or a folder that is copied to a place.
func (c invocation) land(source, place string) {
	c.write(place)
	mirrors := slices.ContainsFunc(c.Args(), func(arg string) bool { return strings.HasPrefix(arg, "--del") })
	for record := range c.records(place) {
		if below, _ := world.Rel(place, record); mirrors || c.stat(world.Join(source, below)).Exists() {
			c.lose(place, record)
			return
		}
	}
}
