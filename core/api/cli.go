// Package api is the table of commands. It drives parsing, help and the manual.
package api

import (
	"slices"
	"strconv"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/world"
	"pocketto/core/model/locate"
	"pocketto/core/rules/decision"
)

// Version is the release, and Contract the version of the envelope.
const (
	Version  = "0.1.0"
	Contract = 3
)

// Serve handles one request, and hands its output to the host.
func Serve(host world.Host, request []string) {
	w, err := world.New(host, request)
	c := &call{World: w, name: "cli"}
	var report diag.Result
	if parseErr := c.parse(); err == nil {
		err = parseErr
	}
	if err == nil {
		report, err = c.dispatch()
	}
	if err != nil {
		c.refuse(err)
	} else {
		c.succeed(report)
	}
}

func (c *call) dispatch() (diag.Result, error) {
	if refusal := decision.KnownGrants(c.Grants); refusal != nil {
		return nil, refusal
	}
	switch {
	case c.has("--version"):
		return c.plain("pocketto " + Version + " (contract " + strconv.Itoa(Contract) + ")\n"), nil
	case len(c.words) > 0 && c.words[0] == "help":
		return c.plain(help(c.words[1:])), nil
	case c.has("--help"):
		return c.plain(help(c.words)), nil
	case len(c.words) == 0 && !c.json:
		report := c.plain(help(nil))
		report.Failed = true
		return report, nil
	case len(c.words) == 0:
		return nil, diag.Fail("USAGE", "no command was given").Remedy("see `pocketto --help`")
	}
	c.name = c.words[0]
	if err := handshake(c.value("--contract")); err != nil {
		return nil, err
	}
	command, err := c.find()
	if err != nil {
		return nil, err
	}
	if err := c.check(command); err != nil {
		return nil, err
	}
	if err := c.consent(command); err != nil {
		return nil, err
	}
	c.MayWrite, c.MayRun = command.writes && !c.has("--dry-run"), command.runs
	c.name = command.name
	report, err := command.run(c)
	if err != nil {
		c.name = c.words[0]
	}
	return report, err
}

// plain is text that is never an envelope.
func (c *call) plain(text string) *diag.Report {
	c.json = false
	report := &diag.Report{}
	report.Text.Indented("", text)
	return report
}

func handshake(value string) error {
	if value == "" {
		return nil
	}
	// The value is read as JavaScript reads a number: 3, 03, 3.0 and 0x3 are all 3.
	text := strings.TrimSpace(value)
	number, err := strconv.ParseFloat(text, 64)
	if whole, hexErr := strconv.ParseInt(text, 0, 64); err != nil && hexErr == nil {
		number, err = float64(whole), nil
	}
	switch {
	case err != nil || number != float64(int64(number)) || strings.Contains(text, "_"):
		return diag.Fail("BAD_CONTRACT", "--contract takes a whole number, not %s", diag.Quoted(value)).Remedy("use --contract %d", Contract)
	case number > Contract:
		return diag.Fail("CONTRACT_MISMATCH", "the caller needs contract %s, and this release speaks %d", text, Contract).Remedy("update Pocketto")
	case number < Contract:
		return diag.Fail("CONTRACT_MISMATCH", "the caller needs contract %s, and this release speaks %d", text, Contract).
			Remedy("update the skills; the last release to speak contract 2 is pocketto-pi 3.1.3")
	}
	return nil
}

// consent stops an agent at a decision that is the user's. The host asks, and
// repeats the call with the grant, which is good for these arguments only.
func (c *call) consent(command *command) error {
	if !c.Agent || command.decision == nil || c.has("--dry-run") {
		return nil
	}
	decision := command.decision(c)
	if decision.ID == "" {
		return nil
	}
	grant := string(decision.ID) + ":" + hashOf(c.Dir, decision.Question, slices.DeleteFunc(slices.Clone(c.Args), func(arg string) bool { return arg == "--json" }))
	if slices.Contains(c.Grants, grant) || slices.Contains(c.Grants, string(decision.ID)) {
		return nil
	}
	if strings.HasPrefix(command.args, "<plan_dir>") {
		if _, err := locate.Find(c.World, c.arg(0)); err != nil {
			return err
		}
	}
	if command.hopeless != nil {
		if err := command.hopeless(c); err != nil {
			return err
		}
	}
	return diag.Fail("DECISION_REQUIRED", "this is the user's decision: %s", decision.Question).
		With("decision", string(decision.ID), "question", decision.Question, "grant", grant).Remedy("ask the user")
}

func (c *call) envelope(data, failure *jsondoc.Object) string {
	return jsondoc.Compact(jsondoc.New(
		"ok", failure == nil, "command", c.name, "cliVersion", Version, "contract", Contract, "data", data, "error", failure,
	)) + "\n"
}

func (c *call) succeed(result diag.Result) {
	status := 0
	if result.Ending().Failed {
		status = 1
	}
	warnings := result.Ending().Warnings.InFileOrder()
	if c.json {
		data := jsondoc.From(result)
		if report, untyped := result.(*diag.Report); untyped {
			data = report.Data
		}
		c.Finish(status, c.envelope(data.Set("warnings", warnings.Shown(c.Show)), nil), "")
		return
	}
	var text diag.Text
	text.Findings(warnings, c.Show)
	result.Print(&text)
	c.Finish(status, text.String(), "")
}

func (c *call) refuse(err error) {
	findings := diag.Explain(err)
	lead := findings.Lead()
	findings = findings.InFileOrder()
	if !c.json {
		// What stops the command is read first.
		var text diag.Text
		for _, warning := range []bool{false, true} {
			text.Findings(slices.DeleteFunc(slices.Clone(findings), func(f *diag.Finding) bool { return f.Warning != warning }), c.Show)
		}
		c.Finish(1, "", text.String())
		return
	}
	message := lead.Label(c.Show) + lead.Message
	if lead.Fix != "" {
		message += ". Fix: " + lead.Fix
	}
	details := jsondoc.New().Merge(lead.Details).Set("findings", findings.Shown(c.Show))
	c.Finish(1, c.envelope(nil, jsondoc.New("code", lead.Code, "message", message, "details", details)), "")
}
