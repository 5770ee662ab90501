// Package enterprise is the second module: the GitHub adapter and its commands.
// Core delegates to it, having parsed the command line and asked the user.
package enterprise

import (
	"cmp"
	"slices"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/secret"
	"pocketto/core/base/world"
	"pocketto/core/events/delegate"
	"pocketto/core/format/adapter"
	"pocketto/enterprise/events"
	"pocketto/enterprise/format"
	"pocketto/enterprise/mode"
	"pocketto/enterprise/setup"
)

// Serve handles one request: the protocol's word, and then either a command and
// its input, or the adapter's word, a spec's folder and the adapter's arguments.
func Serve(host world.Host, request []string) {
	w, err := world.New(host, request)
	w.MayRun = true
	switch {
	case err != nil || len(w.Args) < 3 || w.Args[0] != delegate.Protocol:
		w.Finish(delegate.Incompatible, "", "")
	case w.Args[1] == adapter.Reserved && len(w.Args) > 3:
		w.MayWrite = true
		if response, err := events.Deliver(w, w.Args[2], w.Args[3]); err != nil {
			w.Finish(1, "", err.Error())
		} else {
			w.Finish(0, response, "")
		}
	default:
		value, _ := jsondoc.Parse(w.Args[2])
		input, _ := value.(*jsondoc.Object)
		result, err := run(w, w.Args[1], input)
		// What git or gh said may hold a remote's password.
		for _, finding := range diag.Of(err) {
			finding.Message = secret.Redact(finding.Message)
		}
		w.Finish(0, delegate.Answer(result, err), "")
	}
}

func run(w *world.World, command string, input *jsondoc.Object) (diag.Result, error) {
	args := append(input.Texts("args"), "", "", "")
	dir := cmp.Or(args[0], ".")
	w.MayWrite = !slices.Contains([]string{"enterprise preflight", "mode"}, command)
	switch command {
	case "enterprise install":
		return setup.Install(w, dir, setup.Options{
			PhaseBranches: input.Text("--phase-branches"),
			PushConsent:   input.Text("--push-consent"),
			Replace:       input.Has("--replace"),
		})
	case "enterprise uninstall":
		return setup.Uninstall(w, dir)
	case "enterprise preflight":
		return setup.Preflight(w, dir, input.Has("--offline"))
	case "enterprise consent-push":
		return events.ConsentPush(w, dir, args[1], args[2], input.Text("--sha"))
	case "enterprise publish-phase":
		return events.PublishPhase(w, dir, args[1], args[2], setup.Installed)
	case "mode":
		return mode.Show(w, dir)
	case "mode init":
		given := map[string]string{}
		for _, key := range mode.Keys {
			given[key] = input.Text(mode.Flag(key))
		}
		return mode.Init(w, dir, input.Text("--file"), given)
	case "format":
		return format.Write(w, args[0], args[1], input.Text("--input"))
	}
	return nil, diag.Fail(delegate.Unavailable, "this Enterprise module has no `%s`", command).
		Remedy("install Core and Enterprise from one release")
}
