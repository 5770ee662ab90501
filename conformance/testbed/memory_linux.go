package testbed

import "golang.org/x/sys/unix"

// memoryFolder is empty if shared memory is too small or runs no programs, as in most containers.
func memoryFolder() string {
	const dir, room = "/dev/shm", 3 << 30
	var stat unix.Statfs_t
	if unix.Statfs(dir, &stat) != nil || unix.Access(dir, unix.W_OK) != nil {
		return ""
	}
	if stat.Flags&unix.ST_NOEXEC != 0 || stat.Bavail*uint64(stat.Bsize) < room {
		return ""
	}
	return dir
}
