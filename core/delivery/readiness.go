package delivery

import (
	"pocketto/core/diag"
	"pocketto/core/state"
)

// Obstacle says why the project's adapter would not be started, or is nil.
func Obstacle(site *state.Site) *diag.Finding {
	_, problem := trusted(site)
	return problem
}
