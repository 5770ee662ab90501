package decision

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
)

// Decisions are the ids of all that a user can grant.
var Decisions = []string{
	"abandon", "approve", "close", "delete", "education", "install", "no-commit", "pass", "profile", "push",
	"recovery", "relink", "reset", "skip-event", "start", "trust", "unblock",
}

// KnownGrants refuses a grant that would allow nothing. A grant is a decision's
// id, alone or with a colon and the hash that binds it to one call.
func KnownGrants(grants []string) *diag.Finding {
	for _, grant := range grants {
		id, hash, _ := strings.Cut(grant, ":")
		if !slices.Contains(Decisions, id) || strings.Trim(hash, "0123456789abcdef") != "" {
			return diag.Fail("USAGE", "the grant %s names no decision", diag.Quoted(grant)).
				Remedy("grant one of: %s", strings.Join(Decisions, ", "))
		}
	}
	return nil
}
