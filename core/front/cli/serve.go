// Package cli is the command line: words come in, and text or one line of JSON goes out.
package cli

import (
	"fmt"

	"pocketto/core/api"
	"pocketto/core/base/diag"
	"pocketto/core/base/world"
	"pocketto/core/rules/decision"
)

// Serve handles one request, and hands its output to the host.
func Serve(host world.Host, request []string) {
	w, err := world.New(host, request)
	line, parseErr := api.Commands.Parse(w.Args)
	if err == nil {
		err = parseErr
	}
	// The version and help are refused too, so that a host can check its grants at once.
	if refusal := decision.KnownGrants(w.Grants); err == nil && refusal != nil {
		err = refusal
	}
	if err != nil {
		refuse(w, noCommand, refusal(line, err))
		return
	}
	if text, status := aboutItself(line); text != "" {
		w.Finish(status, text, "")
		return
	}
	response := run(w, line)
	switch {
	case response.Result != nil:
		succeed(w, response)
	case len(line.Words) == 0:
		refuse(w, noCommand, response)
	default:
		refuse(w, line.Words[0], response)
	}
}

// aboutItself is the version or help, which are never an envelope. It is empty for any other line.
func aboutItself(line api.Line) (text string, status int) {
	switch {
	case line.Flags.Has("--version"):
		return fmt.Sprintf("pocketto %s (contract %d)\n", api.Version, Contract), 0
	case len(line.Words) > 0 && line.Words[0] == "help":
		return help(line.Words[1:]), 0
	case line.Flags.Has("--help"):
		return help(line.Words), 0
	case len(line.Words) == 0 && !line.JSON:
		return help(nil), 1
	}
	return "", 0
}

func run(w *world.World, line api.Line) api.Response {
	if len(line.Words) > 0 {
		if err := checkContract(line.Flags.Value("--contract")); err != nil {
			return refusal(line, err)
		}
	}
	request, err := api.Commands.Find(line)
	if err != nil {
		return refusal(line, err)
	}
	return api.Commands.Do(w, request)
}

func refusal(line api.Line, err error) api.Response {
	return api.Response{Refusal: diag.Explain(err), JSON: line.JSON}
}
