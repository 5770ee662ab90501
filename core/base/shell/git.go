package shell

// Git is a call of git, read past git's own options.
type Git struct {
	Subcommand string
	Args       []string // those after the subcommand
	Dir        string   // the command's folder, moved by -C
	Options    []string // the names of git's other options, such as "-c" or "--no-pager"
}

// Git reads the command as a call of git, if it is one.
func (c *Command) Git() (call Git, isGit bool) {
	if c.Program() != "git" {
		return Git{}, false
	}
	call.Dir = c.Dir
	args := c.Args()
	for len(args) > 0 && IsFlag(args[0]) {
		option, value, rest := cutOption(args, "-C -c --git-dir --work-tree --namespace --config-env --attr-source")
		args = rest
		if option != "-C" {
			call.Options = append(call.Options, option)
		} else if len(call.Dir) < maxPath {
			call.Dir = Join(call.Dir, value)
		}
	}
	if len(args) > 0 {
		call.Subcommand, call.Args = args[0], args[1:]
	}
	return call, true
}
