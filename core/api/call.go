package api

import (
	"pocketto/core/base/diag"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/command/verify"
	"pocketto/core/model/locate"
	"pocketto/core/rules/decision"
)

// Response is the answer to a request: a result, or else a refusal.
type Response struct {
	Result  diag.Result
	Refusal diag.List       // it has at least one error
	Asked   *decision.Asked // with a refusal that the user's yes would lift
	Name    string          // what to call the command that gave the result
	JSON    bool            // as requested, unless the command itself settles the form
}

// Do checks a request, stops an agent at the user's decisions, and runs the
// command with no more capabilities than its row declares.
func (t Table) Do(w *world.World, request Request) Response {
	c := t.newCall(w, request)
	if request.Command.hook {
		return c.answer()
	}
	// The first argument may be a plan of another repository.
	restored := verify.RestoreInterrupted(w, w.Dir, w.Abs(c.arg(0)))
	response := c.answer()
	if response.Result != nil {
		response.Result.Ending().Warnings.Add(restored...)
	} else {
		response.Refusal.Add(restored...)
	}
	return response
}

func (c *call) answer() Response {
	w, command := c.World, c.request.Command
	if err := c.check(); err != nil {
		return c.refusal(err)
	}
	if asked := c.owed(); asked != nil {
		return c.ask(asked)
	}
	w.MayWrite = command.writes && !c.has("--dry-run")
	w.MayRun = command.runs
	result, err := command.does.perform(c)
	if err != nil {
		return c.refusal(err)
	}
	return Response{Result: result, Name: c.name, JSON: c.json}
}

// call is a request as a row sees it.
type call struct {
	*world.World
	table   Table
	request Request
	args    []string
	flags   Options
	name    string // for the Response
	json    bool   // for the Response
}

func (t Table) newCall(w *world.World, request Request) *call {
	return &call{
		World: w, table: t, request: request,
		args: request.Args, flags: request.Flags.withoutSecrets(),
		name: request.Command.name, json: request.JSON,
	}
}

func (c *call) check() error {
	if refusal := decision.KnownGrants(c.Grants); refusal != nil {
		return refusal
	}
	if err := c.request.check(); err != nil {
		return err
	}
	if command := c.request.Command; command.validate != nil {
		return command.validate(c, command)
	}
	return nil
}

func (c *call) refusal(err error) Response {
	return Response{Refusal: diag.Explain(err), JSON: c.json}
}

func (c *call) has(flag string) bool { return c.flags.Has(flag) }

func (c *call) value(flag string) string { return c.flags.Value(flag) }

func (c *call) values(flag string) []string { return c.flags.Values(flag) }

// arg is a positional, or empty when an optional one is absent.
func (c *call) arg(i int) string {
	if i < len(c.args) {
		return c.args[i]
	}
	return ""
}

// input reads a file, or standard input for "-". Code is for text that cannot be read.
func (c *call) input(name, code string) (*store.Source, error) {
	if name != "-" {
		return locate.ReadText(c.World, c.Abs(name), code)
	}
	text, err := c.Input(store.MaxBytes)
	if world.Is(err, world.TooLarge) {
		return nil, diag.Fail("LIMIT_EXCEEDED", "the input is larger than the limit of 8 MiB").
			Remedy("give only the findings")
	}
	if err != nil {
		return nil, err
	}
	return store.Decode("(input)", text, code)
}
