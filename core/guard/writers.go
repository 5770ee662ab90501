package guard

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/world"
)

// writer judges the programs that plainly change the files they are given.
func (s *session) writer(name string, args []string, input string) {
	files := operands(args)
	switch name {
	case "tee", "sponge", "touch", "set-content", "add-content", "clear-content", "out-file", "new-item":
		s.each(files, s.write)
	case "truncate", "shred":
		s.each(files, s.rewrite)
	case "rm", "unlink", "remove-item", "del":
		s.each(files, s.remove)
	case "cp", "install", "ln", "rsync", "copy-item":
		s.copy(args)
	case "mv", "move-item":
		s.copy(args)
		s.each(files[:max(len(files)-1, 0)], func(file string) { s.deny(s.kept(file)) })
	case "dd":
		for _, arg := range args {
			if file, found := strings.CutPrefix(arg, "of="); found {
				s.each([]string{file}, s.write)
			}
		}
	case "git":
		if len(files) > 0 && (files[0] == "rm" || files[0] == "mv") && !slices.Contains(args, "--cached") {
			s.writer(files[0], args[slices.Index(args, files[0])+1:], "")
		}
	case "sed", "gsed", "yq", "awk", "gawk", "perl", "ruby":
		if slices.ContainsFunc(args, inPlace) {
			s.each(files, s.rewrite)
		}
	}
	if strings.HasPrefix(name, "python") || name == "ruby" || name == "deno" {
		s.inline(append(slices.Clone(args), input))
	}
}

// rewrite passes over an operand that is no file, such as a script for sed.
func (s *session) rewrite(file string) {
	if s.stat(file).Exists() {
		s.write(file)
	}
}

// inPlace knows -i, also with a suffix or behind other switches as in -pi.
func inPlace(flag string) bool {
	return strings.HasPrefix(flag, "--in-place") || flag == "--inplace" ||
		isFlag(flag) && strings.HasPrefix(strings.TrimLeft(flag[1:], "0Eanlprsuwz"), "i")
}

func (s *session) copy(args []string) {
	sources := operands(args)
	if len(sources) < 2 {
		return
	}
	target := sources[len(sources)-1]
	if at := slices.Index(args, "-t"); at >= 0 && at+1 < len(args) {
		target = args[at+1]
	} else {
		sources = sources[:len(sources)-1]
	}
	if dir := s.abs(target); s.stat(dir).IsDir() {
		s.each(sources, func(source string) { s.write(world.Join(dir, path.Base(source))) })
	} else {
		s.each([]string{target}, s.write)
	}
}

var writingCalls = []string{"writeFile", "appendFile", "writeTextFile", "write_text", "File.write", "unlink", "os.remove", "'w'", `"w"`, "'r+'", `"r+"`}

// inline refuses a one-off program that both writes a file and quotes the path of one of ours.
func (s *session) inline(texts []string) {
	for _, text := range texts {
		if !slices.ContainsFunc(writingCalls, func(call string) bool { return strings.Contains(text, call) }) {
			continue
		}
		for quoted := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\'' || r == '"' || r == '`' }) {
			if len(quoted) < maxWord {
				s.deny(s.kept(s.abs(quoted)))
			}
		}
	}
}
