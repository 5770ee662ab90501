package delivery

import (
	"pocketto/core/base/diag"
	"pocketto/core/model/locate"
)

// Obstacle says why the project's adapter would not be started, or is nil.
func Obstacle(site *locate.Site) *diag.Finding {
	_, problem := trusted(site)
	return problem
}
