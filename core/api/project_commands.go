package api

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/rules/decision"
	"pocketto/core/setup/doctor"
	"pocketto/core/setup/document"
	"pocketto/core/setup/memory"
)

var projectCommands = slices.Concat(setupCommands, eduCommands, brandCommands, hookCommands)

var setupCommands = []*Command{
	{
		name: "new", args: "<kind> <name>", summary: "Start a document from its template",
		about: "The kind is `pitch`, `spec`, `plan`, `research` or `learning`. It goes in the right dated " +
			"folder under `docs/pocket`; a plan takes the name or the path of its spec. It never overwrites " +
			"a file.",
		examples: []string{`new spec "Dark mode"`, "new plan " + exampleSpec + "/dark-mode.md"},
		writes:   true,
		validate: func(c *call, command *Command) error {
			if !slices.Contains(document.Kinds, c.arg(0)) {
				return command.misuse("the kind is one of %s", strings.Join(document.Kinds, ", "))
			}
			return nil
		},
		does: returns(func(c *call) (*document.Started, error) {
			return document.New(c.World, c.arg(0), c.arg(1))
		}),
	},
	{
		name: "guide", args: "[<dir>]", summary: "Merge a project guide into a memory file",
		about: "Replaces what stands between the `pocket-init` markers, or appends the guide with its markers. " +
			"Every other byte stays. A guide has at most 60 lines.",
		flags: []Flag{
			{name: "--file", value: "<name>", about: "`AGENTS.md` for Pi, or `CLAUDE.md` for Claude Code; required"},
			{name: "--input", value: "<file>", about: "the guide's Markdown; `-` is standard input; required"},
		},
		examples: []string{"guide --file AGENTS.md --input guide.md"},
		writes:   true,
		validate: requires("--file", "--input"),
		does: returns(func(c *call) (*memory.MergedGuide, error) {
			input, err := c.input(c.value("--input"), "BAD_REVIEW_INPUT")
			if err != nil {
				// The reader is shared with `review record`, whose code it gives to text that is not UTF-8.
				if lead := diag.Of(err).Lead(); lead != nil && lead.Rule == "encoding" {
					lead.Code = "GUIDE_INVALID"
				}
				return nil, err
			}
			return memory.MergeGuide(c.World, c.arg(0), c.value("--file"), input)
		}),
	},
	{
		name: "doctor", args: "[<plan_dir>]", summary: "Check the installation, and give each fix",
		about: "Checks the agents' packages and their modules, pocketto-pi's leftovers, git, ignored records, " +
			"locks, the adapter and the Education profile. It changes nothing.",
		flags:    []Flag{{name: "--strict", about: "exit 1 if a check fails"}},
		examples: []string{"doctor", "doctor " + examplePlan + " --strict"},
		runs:     true,
		does: returns(func(c *call) (*doctor.Diagnosis, error) {
			return doctor.Run(c.World, c.arg(0), c.has("--strict"), Version)
		}),
	},
	{
		name: "setup-extensions", summary: "Install optional extensions into Pi",
		about: "Pocketto needs none. This runs `pi install` for three that suit it (structured questions, a " +
			"task display, background processes), and exits 1 if one fails.",
		flags: []Flag{
			{name: "--recommended", about: "those three; the default"},
			{name: "--all", about: "also the three that pocketto-pi required"},
		},
		examples: []string{"setup-extensions"},
		runs:     true, asks: "always",
		decision: func(c *call) decision.Decision {
			return decision.InstallID.Ask("Install into Pi, from npm: " + strings.Join(doctor.Extensions(c.has("--all")), ", ") + "?")
		},
		does: returns(func(c *call) (*doctor.Installation, error) {
			return doctor.Setup(c.World, c.has("--all"))
		}),
	},
}
