package host

import "context"

// withMemoryAllocator keeps wazero's own: Windows charges for untouched pages.
func withMemoryAllocator(ctx context.Context) context.Context { return ctx }
