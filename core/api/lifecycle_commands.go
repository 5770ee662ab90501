package api

import (
	"cmp"

	"pocketto/core/command/approve"
	"pocketto/core/events/delivery"
	"pocketto/core/events/lifecycle"
	"pocketto/core/format/journal"
	"pocketto/core/rules/decision"
)

var lifecycleCommands = []*Command{
	{
		name: "lifecycle status", args: "<spec_dir>", summary: "List a journal's events and their delivery",
		about:    "Also says whether an adapter is registered and trusted.",
		examples: []string{"lifecycle status " + exampleSpec},
		does: returns(func(c *call) (*delivery.JournalStatus, error) {
			return delivery.Status(c.World, c.arg(0))
		}),
	},
	{
		name: "lifecycle trust", args: "[<dir>]", summary: "Allow the project's adapter to run",
		about: "Approves the registration and its program as they are now, for this project on this machine. " +
			"Read `.pocket/lifecycle-adapter.json` first: the program runs with your environment.",
		flags:    []Flag{{name: "--revoke", about: "withdraw the approval"}},
		examples: []string{"lifecycle trust"},
		writes:   true, asks: "unless revoking",
		decision: func(c *call) decision.Decision {
			return when(!c.has("--revoke"), decision.TrustID.Ask(delivery.TrustQuestion(c.World, cmp.Or(c.arg(0), "."))))
		},
		does: returns(func(c *call) (*delivery.Approval, error) {
			return delivery.Trust(c.World, cmp.Or(c.arg(0), "."), c.has("--revoke"))
		}),
	},
	{
		name: "lifecycle drain", args: "<spec_dir>", summary: "Deliver waiting events to the trusted adapter",
		about: "Makes one pass, oldest first, and stops at the first event that does not succeed. It exits 0 " +
			"whatever became of the events.",
		examples: []string{"lifecycle drain " + exampleSpec},
		writes:   true, runs: true,
		does: returns(func(c *call) (*delivery.Drained, error) {
			return delivery.Drain(c.World, c.arg(0))
		}),
	},
	{
		name: "lifecycle retry", args: "<spec_dir> [<event>]", summary: "Give a failed event six new attempts",
		about: "The event is an id or a revision, by default the first that is undelivered. The next drain " +
			"tries it.",
		examples: []string{"lifecycle retry " + exampleSpec + " r2"},
		writes:   true,
		does: returns(func(c *call) (*delivery.Resolved, error) {
			return delivery.Retry(c.World, c.arg(0), c.arg(1))
		}),
	},
	{
		name: "lifecycle skip", args: "<spec_dir> <event>", summary: "Give an event up, so that later ones can go",
		about:    "The event is an id or a revision. It stays in the journal as `skipped`.",
		flags:    []Flag{{name: "--reason", value: "<text>", about: "why, for the record"}},
		examples: []string{"lifecycle skip " + exampleSpec + ` r2 --reason "posted by hand"`},
		writes:   true, asks: "always",
		validate: func(c *call, command *Command) error {
			if c.arg(1) == "" {
				return command.misuse("`lifecycle skip` needs <event>")
			}
			return nil
		},
		decision: func(c *call) decision.Decision { return decision.SkipEvent(c.arg(1)) },
		does: returns(func(c *call) (*delivery.Resolved, error) {
			return delivery.Skip(c.World, c.arg(0), c.arg(1), c.value("--reason"))
		}),
	},
	{
		name: "lifecycle transition", args: "<spec_dir> [<type>]",
		summary: "Commit spec-approved for hashes that you supply",
		about: "The form that pocketto-pi's skills use; `approve` works the hash out itself. The other types of " +
			"event come from the `log` commands.",
		flags: []Flag{{
			name: "--artifact", value: "<ref>",
			about: "`spec:<kind>:<path>:<sha256>`; may repeat", repeats: true,
		}},
		examples: []string{
			"lifecycle transition " + exampleSpec + " spec-approved --artifact spec:spec-doc:dark-mode.md:$HASH",
		},
		writes: true, asks: "always",
		decision: func(c *call) decision.Decision {
			return when(c.arg(1) == journal.SpecApproved, approve.TransitionDecision(c.World, c.arg(0), c.values("--artifact")))
		},
		does: returns(func(c *call) (*approve.Transitioned, error) {
			return approve.Transition(c.World, c.arg(0), c.arg(1), c.values("--artifact"))
		}),
	},
	{
		name: "lifecycle repair", args: "<spec_dir>", summary: "Apply to the log the events that it missed",
		about:    "It only moves the log forward, never changes a task, and lists each change.",
		examples: []string{"lifecycle repair " + exampleSpec},
		writes:   true,
		does: returns(func(c *call) (*lifecycle.Repaired, error) {
			return lifecycle.Repair(c.World, c.arg(0))
		}),
	},
	{
		name: "lifecycle migrate", args: "<spec_dir>", summary: "Give a journal to an unstarted pocketto-pi 3 plan",
		about:    "It writes only the journal, and says if the log must be rebuilt before the plan can run.",
		flags:    []Flag{{name: "--from", value: "<version>", about: "must be `v3`"}},
		examples: []string{"lifecycle migrate " + exampleSpec + " --from v3"},
		writes:   true,
		does: returns(func(c *call) (*lifecycle.Migrated, error) {
			return lifecycle.Migrate(c.World, c.arg(0), c.value("--from"))
		}),
	},
	{
		name: "meta get", args: "<dir> <field>", summary: "Read a field of an adapter's data",
		about: "The field is keys and array indexes of `.pocket-meta.json`, joined by dots. A missing one is " +
			"null.",
		examples: []string{"meta get " + exampleSpec + " github_issue.number"},
		does: returns(func(c *call) (*lifecycle.MetaField, error) {
			return lifecycle.GetMeta(c.World, c.arg(0), c.arg(1))
		}),
	},
	{
		name: "meta set", args: "<dir> <field> <value>", summary: "Write a field of an adapter's data",
		about: "The value is JSON if it parses, and otherwise a string. Missing parents are created; an array " +
			"or other value in their place is never replaced.",
		flags:    []Flag{{name: "--string", about: "store the value as a string, whatever it looks like"}},
		examples: []string{"meta set " + exampleSpec + " github_issue.number 12"},
		writes:   true,
		does: returns(func(c *call) (*lifecycle.MetaField, error) {
			return lifecycle.SetMeta(c.World, c.arg(0), c.arg(1), c.arg(2), c.has("--string"))
		}),
	},
}
