package host

import "syscall"

// preferHugePages saves a thousand page faults a command. It is only advice.
func preferHugePages(memory []byte) { _ = syscall.Madvise(memory, syscall.MADV_HUGEPAGE) }
