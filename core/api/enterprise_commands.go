package api

import (
	"cmp"

	"pocketto/core/base/jsondoc"
	"pocketto/core/events/delegate"
	"pocketto/core/events/reconcile"
	"pocketto/core/rules/decision"
	"pocketto/core/setup/scaffold"
)

var enterpriseCommands = []*Command{
	{
		name: "enterprise install", args: "[<root>]", summary: "Register and trust the GitHub adapter",
		about: "Sends nothing: events go out with `lifecycle drain`. It also switches over a registration of " +
			"pocketto-pi's adapter. A setting that you leave out keeps its value.",
		flags: []Flag{
			{
				name: "--phase-branches", value: "<mode>",
				about: "`stacked` (at first) or `none`: the default for `log init`",
			},
			{
				name: "--push-consent", value: "<scope>",
				about: "`phase-branches` lets this clone push them unasked; `none` ends that",
			},
			{name: "--replace", about: "replace the registration of another adapter"},
		},
		examples: []string{"enterprise install", "enterprise install --push-consent phase-branches"},
		writes:   true, asks: "always",
		decision: func(c *call) decision.Decision {
			question := "Let Pocketto post the specs and reviews of " + c.Abs(cmp.Or(c.arg(0), ".")) + " to its origin on GitHub"
			if c.value("--push-consent") == "phase-branches" {
				question += ", and push phase branches without asking"
			}
			if c.has("--replace") {
				question += ", in place of any other adapter"
			}
			return decision.TrustID.Ask(question + "?")
		},
		does: returns(delegated),
	},
	{
		name: "enterprise uninstall", args: "[<root>]", summary: "Remove the GitHub adapter's registration",
		about: "Also withdraws your trust and your consent to push. Events stay in their journals, and nothing " +
			"changes on GitHub.",
		examples: []string{"enterprise uninstall"},
		writes:   true,
		does:     returns(delegated),
	},
	{
		name: "enterprise preflight", args: "[<root>]", summary: "Check that events can reach GitHub",
		about: "Checks the registration, your trust, `origin`, `gh`, its login and the `pocket-plan` label. It " +
			"changes nothing.",
		flags:    []Flag{{name: "--offline", about: "leave out the checks that need GitHub"}},
		examples: []string{"enterprise preflight"},
		does:     returns(delegated),
	},
	{
		name: "enterprise consent-push", args: "<root> <spec_dir> <phase_key>",
		summary:  "Allow one commit of a phase to be pushed",
		about:    "The consent holds for this clone and its present `origin`. The next drain pushes.",
		flags:    []Flag{{name: "--sha", value: "<commit>", about: "the full id of the phase branch's head"}},
		examples: []string{"enterprise consent-push . " + exampleSpec + " phase-1 --sha $HEAD"},
		writes:   true, asks: "always",
		validate: requires("--sha"),
		decision: func(c *call) decision.Decision {
			return decision.PushID.Ask("Push " + c.value("--sha") + " to origin as the branch of " + c.arg(2) + " of " + c.arg(1) + "?")
		},
		does: returns(delegated),
	},
	{
		name: "enterprise publish-phase", args: "<root> <spec_dir> <phase_key>",
		summary: "Open the pull request of a stacked phase now",
		about: "Pushes the phase's branch, given consent, and opens or reuses its pull request. The summary and " +
			"findings follow with the next drain.",
		examples: []string{"enterprise publish-phase . " + exampleSpec + " phase-1"},
		writes:   true,
		does:     returns(delegated),
	},
	{
		name: "mode", args: "[<dir>]", summary: "Read the settings of the Enterprise skills",
		about:    "They are a block in `AGENTS.md` or `CLAUDE.md`; where both have one, that of `CLAUDE.md` counts.",
		examples: []string{"mode --json"},
		does:     returns(delegated),
	},
	{
		name: "mode init", args: "[<dir>]", summary: "Write the settings of the Enterprise skills",
		about: "Changes only the settings that you give, and adds the line-end rules that `.gitattributes` lacks.",
		flags: []Flag{
			{name: "--enterprise", value: "<bool>", about: "`true` or `false`"},
			{
				name: "--branch-strategy", value: "<name>",
				about: "`branch`, or `main-local`, which rules out stacked branches",
			},
			{name: "--create-pr", value: "<bool>", about: "whether the create-pr skill may open pull requests"},
			{
				name: "--require-approval", value: "<bool>",
				about: "whether a pull request must be approved before work goes on",
			},
			{
				name: "--file", value: "<name>",
				about: "`AGENTS.md` or `CLAUDE.md`; by default the one whose block counts, or else `AGENTS.md`",
			},
		},
		examples: []string{"mode init --enterprise true --branch-strategy branch --create-pr true"},
		writes:   true,
		does: returns(func(c *call) (*delegate.Relayed, error) {
			result, err := delegated(c)
			c.name = "mode"
			return result, err
		}),
	},
	{
		name: "format", args: "<kind> [<plan_dir>]", summary: "Write a GitHub body to a temporary file",
		about: "The kind is `issue`, `pr`, `comment` or `closeout`, made from `--input`, or `tasklist`, made " +
			"from the plan's log. `docs/enterprise.md` lists their fields.",
		flags:    []Flag{{name: "--input", value: "<file>", about: "a JSON object"}},
		examples: []string{"format pr --input pr.json", "format tasklist " + examplePlan},
		writes:   true,
		does: returns(func(c *call) (*delegate.Relayed, error) {
			result, err := delegated(c)
			c.name += " " + c.arg(0)
			return result, err
		}),
	},
	{
		name: "reconcile", summary: "Compare posted findings with current ones",
		about: "Each file is a JSON array of objects with a `fingerprint`. It lists those to `resolve`, `post` " +
			"and `keep`, and needs no Enterprise module.",
		flags: []Flag{
			{name: "--prior", value: "<file>", about: "the findings that were posted"},
			{name: "--new", value: "<file>", about: "the current ones"},
		},
		examples: []string{"reconcile --prior posted.json --new current.json"},
		validate: requires("--prior", "--new"),
		does: returns(func(c *call) (*reconcile.Reconciled, error) {
			return reconcile.Files(c.World, c.value("--prior"), c.value("--new"))
		}),
	},
	{
		name: "scaffold", args: "<github> [<dir>]", summary: "Write issue and pull request templates",
		about:    "A template that the project already has is kept. It needs no Enterprise module.",
		flags:    []Flag{{name: "--dry-run", about: "list what would be written"}},
		examples: []string{"scaffold github"},
		writes:   true,
		validate: func(c *call, command *Command) error {
			if c.arg(0) != "github" {
				return command.misuse("the only target is `github`")
			}
			return nil
		},
		does: returns(func(c *call) (*scaffold.Templates, error) {
			c.name = "scaffold github"
			return scaffold.GitHub(c.World, cmp.Or(c.arg(1), "."), c.has("--dry-run"))
		}),
	},
}

func delegated(c *call) (*delegate.Relayed, error) {
	input := jsondoc.New("args", c.args)
	for _, f := range c.flags {
		input.Set(f.Name, f.Value)
	}
	return delegate.Command(c.World, c.name, input)
}
