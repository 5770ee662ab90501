package question

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/format/pathrole"
	"pocketto/core/format/review"
)

// ofFiles asks about the files that no commit holds.
func ofFiles(work Work) []review.Question {
	var leanedOn []string
	for _, ignored := range work.Ignored {
		isRun := slices.ContainsFunc(work.Commands, func(c Command) bool { return mentions(c.Text, ignored) })
		if at := slices.IndexFunc(work.Files, func(file File) bool { return file.leansOn(ignored) }); at >= 0 {
			leanedOn = append(leanedOn, ignored+", for "+work.Files[at].Path)
		} else if isRun {
			leanedOn = append(leanedOn, ignored+", for a test command")
		}
	}
	return slices.Concat(
		askAbout(FileMissing, "The task was to create these, and they are not there. Where is that work?", work.Missing),
		askAbout(IgnoredFile, "The task made these files, and git ignores them. Does a fresh clone work?", leanedOn),
	)
}

func (f File) leansOn(ignored string) bool {
	isProse := path.Base(f.Path) == ".gitignore" || path.Ext(f.Path) == ".md"
	// A Go package takes in every file of its folder, and pytest a conftest.py, unnamed.
	sharesPackage := path.Ext(ignored) == ".go" && path.Ext(f.Path) == ".go" && path.Dir(ignored) == path.Dir(f.Path)
	configures := f.Role == pathrole.Test && path.Base(ignored) == "conftest.py"
	return sharesPackage || configures || !isProse && mentions(f.After.Text, ignored)
}

// mentions looks for a file's name as a path or an import would give it.
func mentions(text, file string) bool {
	name := path.Base(file)
	module := strings.TrimSuffix(name, path.Ext(name))
	forms := []string{"/" + name, `"` + name, "'" + name, " " + name + "/"}
	if module != "" && module != name {
		forms = append(forms, " "+name, "/"+module+`"`, "/"+module+"'", "/"+module+".js", "mod "+module+";")
	}
	if module != "" {
		forms = append(forms, "import "+module+"\n", "from "+module+" ", "from "+module+".", "."+module+" import")
	}
	return slices.ContainsFunc(forms, func(form string) bool { return strings.Contains(text, form) })
}
