package api

import (
	"pocketto/core/base/diag"
	"pocketto/core/rules/decision"
	"pocketto/core/setup/education"
)

// The three forms are one row, since the envelope calls them all "edu".
var eduCommands = []*Command{{
	name: "edu", args: "[init|set] [<dir>]", summary: "Show, create or change the Education profile",
	about: "Alone, it shows the profile and the changes of level that the learning journal speaks for. " +
		"`init` turns Education on, and needs a `--level`. " +
		"`set` changes only the values named. With no folder, it takes the profile that governs the working directory.",
	flags: []Flag{
		{
			name: "--level", value: "<id>=<level>",
			about: "`foundation`, `guided` or `independent`; may repeat", repeats: true,
		},
		{name: "--remove-skill", value: "<id>", about: "with `set`: take a skill out; may repeat", repeats: true},
		{name: "--teaching-mode", value: "<mode>", about: "`guided` (the default) or `socratic`"},
		{name: "--journal", value: "<bool>", about: "keep a summary of each task; the default is `true`"},
		{name: "--file", value: "<name>", about: "`AGENTS.md` (the default) or `CLAUDE.md`"},
		{name: "--reset", about: "with `init`: replace the profile that is there, even a damaged one"},
		{name: "--education", value: "<bool>", about: "with `set`: `false` pauses Education, and `true` resumes it"},
	},
	examples: []string{
		"edu",
		"edu init --level testing=foundation --level git=guided --file CLAUDE.md",
		"edu set --education false",
	},
	writes: true, asks: "with `set` or `--reset`",
	validate: validateEdu,
	decision: func(c *call) decision.Decision {
		if isEduForm("set")(c) {
			return c.profile().Decision("Change")
		}
		return when(c.has("--reset"), c.profile().Decision("Replace"))
	},
	does: either{
		when: isEduForm("init"),
		then: returns(func(c *call) (*education.NewProfile, error) {
			return education.InitProfile(c.World, c.arg(1), c.profile())
		}),
		otherwise: either{
			when: isEduForm("set"),
			then: returns(func(c *call) (*education.ChangedProfile, error) {
				return education.SetProfile(c.World, c.arg(1), c.profile())
			}),
			otherwise: returns(func(c *call) (*education.ShownProfile, error) {
				c.MayWrite = false
				return education.ShowProfile(c.World, c.arg(0))
			}),
		},
	},
}}

func isEduForm(form string) func(*call) bool {
	return func(c *call) bool { return c.arg(0) == form }
}

func (c *call) eduForm() (form string, dirs []string) {
	form = c.arg(0)
	if form == "init" || form == "set" {
		return form, c.args[1:]
	}
	return "", c.args
}

func validateEdu(c *call, _ *Command) error {
	form, dirs := c.eduForm()
	changes := c.count("--level", "--teaching-mode", "--journal", "--education", "--remove-skill") > 0
	problem := ""
	switch {
	case len(dirs) > 1:
		problem = "`edu` takes `init` or `set`, and one folder"
	case form == "" && (changes || c.has("--file")):
		problem = "these flags go with `edu init` or `edu set`"
	case form != "init" && c.has("--reset"):
		problem = "--reset goes with `edu init`"
	case form == "init" && (c.has("--education") || c.has("--remove-skill")):
		problem = "--education and --remove-skill go with `edu set`"
	case form == "set" && !changes:
		problem = "`edu set` needs something to change"
	default:
		return nil
	}
	return diag.Fail("BAD_USAGE", "%s", problem).Remedy("see `pocketto edu --help`")
}

func (c *call) profile() education.Options {
	return education.Options{
		Education: c.value("--education"), TeachingMode: c.value("--teaching-mode"), Journal: c.value("--journal"),
		File: c.value("--file"), Levels: c.values("--level"), Removed: c.values("--remove-skill"), Reset: c.has("--reset"),
	}
}
