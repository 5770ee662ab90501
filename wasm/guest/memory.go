//go:build wasip1

package guest

import "runtime/debug"

const (
	// At this setting the first collection comes at 12 MB, which few commands reach.
	gcPercent = 300
	// The collector works harder from here, to stay below the module's maximum of 512 MB.
	softLimit = 256 << 20
)

func init() {
	debug.SetGCPercent(gcPercent)
	debug.SetMemoryLimit(softLimit)
}
