package diag

import (
	"errors"

	"pocketto/core/base/world"
)

// Explain turns any error into findings.
func Explain(err error) List {
	var failure *world.Error
	switch findings := Of(err); {
	case world.Is(err, world.Aborted):
		return List{Fail("ABORTED", "the command was interrupted").Remedy("repeat it; every file is either old or new")}
	case findings.Lead() != nil:
		return findings
	case !errors.As(err, &failure):
		return List{Fail("INTERNAL_ERROR", "%v", err)}
	}
	finding := Fail("IO_ERROR", "cannot %s: %v", failure.Action, failure).Remedy("remove the cause and repeat the command")
	if world.IsAbs(failure.Path) {
		finding.In(failure.Path)
	}
	return List{finding}
}
