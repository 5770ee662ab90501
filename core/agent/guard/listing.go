package guard

import (
	"strings"

	"pocketto/core/base/shell"
	"pocketto/core/base/store"
)

// listedBy is the paths that a command would print, as far as that is plain.
func (j *judge) listedBy(source *shell.Command) (files []string) {
	for among(source.Program(), "sort uniq head tail cat") && source.From != nil {
		source = source.From
	}
	alone := *source
	alone.From = nil
	c := invocation{judge: j, Command: &alone}
	j.in(source.Dir, func() {
		call, _ := c.Git()
		switch program := c.Program(); {
		case program == "find":
			files = c.found()
		case among(program, "ls echo printf realpath"):
			c.each(c.operands(), func(file string) { files = append(files, file) })
		case among(program, "grep rg") && hasOption(c.Args(), "l", "--files-with-matches"):
			files = c.searched()
		case call.Subcommand == "ls-files":
			files = c.gitListed(onlyOptions(call.Args, "-o --others --exclude-standard -m"), shell.Operands(call.Args))
		}
	})
	return files
}

// searched stands for what `grep -l` prints: the files that it is given, and the records that hold its text.
func (c invocation) searched() (files []string) {
	args, filters := cutValues(c.Args(), "gt", "--include --exclude --exclude-dir --glob --type")
	operands := shell.Operands(args)
	if len(operands) == 0 {
		return nil
	}
	text, places := operands[0], operands[1:]
	if len(places) == 0 {
		places = []string{"."}
	}
	c.each(places, func(place string) {
		if !c.stat(place).IsDir() {
			files = append(files, place)
			return
		}
		// Its other files are not read, and any of them may be a learner's.
		c.edit(place)
		if filters != nil {
			return
		}
		for record := range c.records(place) {
			if content, _, _ := store.ReadBytes(c.w, record); strings.Contains(content, text) {
				files = append(files, record)
			}
		}
	})
	return files
}
