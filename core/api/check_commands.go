package api

import (
	"cmp"
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/command/check"
)

var checkCommands = []*Command{{
	name: "check", args: "[<path>...]", summary: "Lint plans and audit their state",
	about: "By default it finds every plan and spec of the project. It reports all findings in one run, and " +
		"exits 1 if one is an error.",
	flags: []Flag{
		{
			name: "--format", value: "<format>",
			about: "`text`, `json`, `sarif`, `github`, or `markdown` for a job summary",
		},
		{
			name: "--disable", value: "<rules>",
			about: "turn rules off, by ids joined with commas; may repeat", repeats: true,
		},
		{name: "--fix", about: "repair the title, total and annotation form of plans with no log"},
		{name: "--sandbox", about: "for an untrusted checkout: read only below here, and run nothing"},
	},
	examples: []string{
		"check",
		"check " + examplePlan + " --fix",
		"check --sandbox --format sarif --disable user-pass",
	},
	writes: true,
	validate: func(c *call, command *Command) error {
		format := c.value("--format")
		for _, id := range c.disabledRules() {
			if !check.IsRule(id) {
				const where = "each finding ends with its rule's id, and docs/check.md lists them all"
				return command.misuse("%s is not a rule; %s", diag.Quoted(id), where)
			}
		}
		switch {
		case format != "" && (!slices.Contains(check.Formats, format) || c.json && format != "json"):
			return command.misuse("--format is one of %s, and only json goes with --json", strings.Join(check.Formats, ", "))
		case c.has("--sandbox") && c.has("--fix"):
			return command.misuse("the sandbox writes nothing, so it cannot --fix")
		case c.has("--sandbox") && !c.Sandbox:
			return diag.Fail("SANDBOX_UNAVAILABLE", "this host has no sandbox, and will not run the check without one").
				Remedy("use the Go binary, host/cmd/pocketto")
		}
		return nil
	},
	does: returns(func(c *call) (*check.Checked, error) {
		format := cmp.Or(c.value("--format"), "text")
		c.json = c.json || format == "json"
		if c.json {
			format = "json"
		}
		c.MayWrite = c.has("--fix")
		return check.Run(c.World, c.args, check.Options{
			Disabled: c.disabledRules(), Fix: c.has("--fix"), Format: format, Version: Version,
		})
	}),
}}

func (c *call) disabledRules() []string {
	return strings.FieldsFunc(strings.Join(c.values("--disable"), ","), func(r rune) bool { return r == ',' || r == ' ' })
}
