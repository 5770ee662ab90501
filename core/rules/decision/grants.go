package decision

import (
	"slices"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/store"
)

// A grant is the user's yes. A bare ID covers every decision of its kind. A
// bound grant, ID:hash, covers one question about one call: the question names
// what it is about, such as a file's text, so an edit makes the grant worthless.

// Outdated says why a bound grant is of no use.
const Outdated = "what the question was about changed while it was being asked"

// Asked is a decision as a host puts it to the user.
type Asked struct {
	Decision
	Grant string `json:"grant"` // to send with the same call after a yes
}

// BoundTo gives the decision the grant that is good only for these arguments in this folder.
func (d Decision) BoundTo(dir string, args []string) Asked {
	const hashLength = 16
	hash := store.Hash(strings.Join(slices.Concat([]string{dir, d.Question}, args), "\x00"))
	return Asked{Decision: d, Grant: string(d.ID) + ":" + hash[:hashLength]}
}

// GrantedBy reports whether the user has said yes.
func (a Asked) GrantedBy(grants []string) bool {
	return slices.Contains(grants, a.Grant) || slices.Contains(grants, string(a.ID))
}

// Outdates reports a yes to this kind of decision that was given to another question or call.
func (a Asked) Outdates(grants []string) bool {
	isBound := func(grant string) bool { return strings.HasPrefix(grant, string(a.ID)+":") }
	return !a.GrantedBy(grants) && slices.ContainsFunc(grants, isBound)
}

// KnownGrants refuses a grant that would allow nothing.
func KnownGrants(grants []string) *diag.Finding {
	for _, grant := range grants {
		id, hash, _ := strings.Cut(grant, ":")
		if slices.Contains(declared, ID(id)) && strings.Trim(hash, "0123456789abcdef") == "" {
			continue
		}
		var names []string
		for _, known := range declared {
			names = append(names, string(known))
		}
		return diag.Fail("USAGE", "the grant %s names no decision", diag.Quoted(grant)).
			Remedy("grant one of: %s", strings.Join(names, ", "))
	}
	return nil
}
