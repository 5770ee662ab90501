package guard

// The Education profile is a section of a file that agents rightly edit. So a change
// is made in memory, and the user is asked if the settings would differ, or if the
// new text cannot be known.

import (
	"cmp"
	"strings"

	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/rules/decision"
	"pocketto/core/setup/education"
)

// revision makes a file's new text from its old one.
type revision func(old string) (text string, known bool)

func (j *judge) profile(file string, change revision) {
	if !j.isMemory(file) {
		return
	}
	// Without a profile above it or in it, the file decides nothing. A new one here could override that one.
	if !education.HasProfile(j.w, world.Parent(file)) {
		return
	}
	old, _, _ := store.ReadBytes(j.w, file)
	if change != nil {
		if text, known := change(old); known && education.SameSettings(old, text) {
			return
		}
	}
	question := "Let the agent change " + j.w.Show(file) + " in a way that may alter your Education profile?"
	j.ask(decision.ProfileID.Ask(question))
}

// isMemory reports a memory file, or a file that one in the working folder's project links to.
func (j *judge) isMemory(file string) bool {
	if education.MayHoldProfile(file) || education.MayHoldProfile(j.followed(file)) {
		return true
	}
	return !j.isCode(file) && education.HoldsProfileOf(j.w, j.start, file)
}

// toolEdit is the change that a file tool of Pi, Claude Code or Copilot makes.
func toolEdit(input *jsondoc.Object) revision {
	return func(text string) (string, bool) {
		if input.Has("content") || input.Has("file_text") {
			return cmp.Or(input.Text("content"), input.Text("file_text")), true
		}
		edits := input.Children("edits")
		if len(edits) == 0 || input.Has("oldText") {
			edits = append(edits, input)
		}
		text = store.Normalise(text)
		for _, edit := range edits {
			from := store.Normalise(cmp.Or(edit.Text("old_string"), edit.Text("oldText"), edit.Text("old_str")))
			to := cmp.Or(edit.Text("new_string"), edit.Text("newText"), edit.Text("new_str"))
			// Tools also match loosely, so text that is not there may yet be replaced.
			if from == "" || !strings.Contains(text, from) {
				return "", false
			}
			text = strings.ReplaceAll(text, from, to)
		}
		return text, true
	}
}

// printed is the change that a command's redirection makes, when the script spells out the text.
func (c invocation) printed() revision {
	var text string
	switch program, args := c.Program(), c.Args(); {
	case !c.Literal || len(c.Outputs) != 1:
		return nil
	case program == "cat" && len(args) == 0 && c.Input != "":
		text = c.Input
	case program == "echo" && len(onlyOptions(args, "-e -n -en -ne -E")) == 0:
		text = strings.Join(args, " ") + "\n"
	case program == "printf" && len(args) == 1:
		text = args[0]
	default:
		return nil
	}
	text = strings.ReplaceAll(text, `\n`, "\n")
	return func(old string) (string, bool) {
		if c.Appends {
			return old + text, true
		}
		return text, true
	}
}
