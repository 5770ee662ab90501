// Package conformance holds the tests that require both hosts to behave alike.
//
// # Scripts
//
// Each testdata/scripts/*.txtar is a [testscript] story. It runs once with the
// Go binary and once with the Node command line as pocketto, on the built
// wasm/pocketto.wasm. Both runs must pass, give the same exit status, stdout and
// stderr for every pocketto command, and leave the same files and git refs.
//
//	go test ./conformance -run TestScripts/NAME       # both hosts
//	go test ./conformance -run TestScripts/NAME/go    # one host, not compared
//
// The runs take turns in one directory, so paths agree. The environment is
// clean: HOME, XDG_CONFIG_HOME and TMPDIR lie outside $WORK, TZ is UTC, git's
// identity, dates and default branch (main) are fixed, and
// POCKETTO_LIFECYCLE_NOW is pinned. $TODAY is the date, which does not change
// during a script. The conditions [go] and [node] name the host, and [root]
// holds where file permissions do not bind.
//
// # Commands
//
// These are added to testscript's own. All but the first three leave the last
// stdout and stderr as they were.
//
//	[!] pocketto args...
//		Run the host. "exec pocketto" means the same, except in the background
//		or inside a shell, where the output is not compared.
//	[!] other args...
//		Run the other host.
//	refused CODE args...
//		Run pocketto with --json. Require exit status 1, that error.code, an
//		empty stderr, and that no file or ref under $WORK changed.
//	[!] json [-file FILE] path [expected]
//		Compare a value of the last stdout, or of FILE. A path is keys and
//		array indexes joined by dots, with # for a length: data.phases.0.tasks.#
//		Strings compare bare, other values as compact JSON. With expected, the
//		path must exist even when negated; without, its existence is the test.
//	capture VAR path
//		Store a value of the last stdout in $VAR.
//	project
//		Copy testdata/example here, keeping files that already exist, then
//		make a repository and commit everything in it.
//	commit VAR file [text]
//		Append a line to the file, creating it if need be, commit that file
//		alone and store the commit's full id in $VAR.
//	rev VAR revision
//		Store a revision's full id in $VAR.
//	write file text
//		Write exactly the text, creating missing directories.
//	replace file old new
//		Replace the first old, which must occur.
//	verdict plan_dir task sha [overall]
//		Write reviews/<task>-review.json, by default a REVIEW_PASS. Its cycle
//		follows that of the verdict it overwrites. Add a passing test run of sha.
//	phasepass plan_dir order [status]
//		Write reviews/phase-pass-phase-<order>.json, by default PHASE_PASS_CLEAN.
//		Add a passing run of the phase's tests at HEAD.
//
// In the texts of commit, write and replace, variables are expanded even inside
// quotes, and then \n, \r, \t, \\ and \xNN. Write a dollar sign as \x24.
//
// # Primitives
//
// The other tests drive each primitive of docs/host-interface.md through
// testdata/probe, and require the documented reply from both hosts.
//
// [testscript]: https://pkg.go.dev/github.com/rogpeppe/go-internal/testscript
package conformance
