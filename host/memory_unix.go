//go:build unix

package host

import (
	"context"
	"math"
	"syscall"

	"github.com/tetratelabs/wazero/experimental"
)

// withMemoryAllocator maps the module's whole maximum at once. Untouched pages
// cost nothing, and growing copies nothing.
func withMemoryAllocator(ctx context.Context) context.Context {
	return experimental.WithMemoryAllocator(ctx, experimental.MemoryAllocatorFunc(allocate))
}

func allocate(_, maximum uint64) experimental.LinearMemory {
	mapped, err := syscall.Mmap(-1, 0, int(min(maximum, math.MaxInt)),
		syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	if err != nil {
		return new(heapMemory)
	}
	preferHugePages(mapped)
	return mappedMemory(mapped)
}

type mappedMemory []byte

func (m mappedMemory) Reallocate(size uint64) []byte { return m[:size:size] }

func (m mappedMemory) Free() { _ = syscall.Munmap(m) }

// heapMemory serves where a limit on address space refuses the mapping.
type heapMemory []byte

func (m *heapMemory) Reallocate(size uint64) []byte {
	*m = append(*m, make([]byte, size-uint64(len(*m)))...)
	return *m
}

func (m *heapMemory) Free() { *m = nil }
