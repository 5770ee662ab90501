package store

import (
	"strconv"
	"strings"
	"time"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/world"
)

const (
	lockWait  = 10 * time.Second
	lockRetry = 10 * time.Millisecond
	testWait  = time.Hour
	testRetry = 200 * time.Millisecond
	maxChain  = 100
)

// Guard is one kind of lock. Names and protocol are pocketto-pi's, so that the
// two programs exclude each other.
type Guard struct {
	file        string
	temporary   string // prefix of the temporary files written under it
	code        string
	wait, retry time.Duration
}

// The lock of a plan's folder, and that of a spec's. Take them in this order.
var (
	PlanGuard = Guard{"log.json.projection-lock.guard", ".log.json.tmp-", "LOG_PROJECTION_LOCK_FAILED",
		lockWait, lockRetry}
	SpecGuard = Guard{".lifecycle.lock.guard", ".lifecycle.json.tmp-", "LIFECYCLE_MUTATION_LOCK_FAILED",
		lockWait, lockRetry}
)

// TestGuard is held while a test command runs, in a project whose tests run one at a time.
var TestGuard = Guard{"lock", ".tmp-", "TEST_LOCK_FAILED", testWait, testRetry}

// TreeGuard is held by whoever tests in a work tree, since a trial changes its files.
var TreeGuard = Guard{"lock", ".tmp-", "TEST_LOCK_FAILED", testWait, testRetry}

// IsScratch reports whether a file name is a lock, claim or temporary file.
func IsScratch(name string) bool {
	return strings.HasPrefix(name, PlanGuard.file) || strings.HasPrefix(name, ".lifecycle.lock") ||
		strings.HasPrefix(name, ".") && strings.Contains(name, ".tmp-")
}

// Folder is a locked directory. All its changes go through it.
type Folder struct {
	Dir   string
	Owner Owner
	w     *world.World
	guard Guard
	made  map[string]bool // subfolders known to be there, and inside Dir

	written bool // under this lock
}

// Lock waits for the directory's lock, then clears what killed runs left.
func (g Guard) Lock(w *world.World, dir string) (*Folder, error) {
	return g.LockSaying(w, dir, func() {})
}

// LockSaying is Lock, and calls waiting once if the lock is taken.
func (g Guard) LockSaying(w *world.World, dir string, waiting func()) (*Folder, error) {
	f := &Folder{Dir: dir, Owner: NewOwner(w), w: w, guard: g, made: map[string]bool{dir: true}}
	var deadline time.Time
	for {
		blocker, err := f.try()
		if err != nil {
			return nil, f.failure("cannot take the lock: %v", err).Because(err).Remedy("%s", WriteRemedy(err))
		}
		if blocker == "" {
			f.sweep()
			return f, nil
		}
		now, err := w.Now()
		if err != nil {
			return nil, err
		}
		if deadline.IsZero() {
			deadline = now.Add(g.wait)
			waiting()
		} else if now.After(deadline) {
			return nil, f.timedOut(blocker)
		}
		if err := w.Sleep(g.retry); err != nil {
			return nil, err
		}
	}
}

// TryLock is Lock that never waits. The folder is nil if the lock is taken.
func (g Guard) TryLock(w *world.World, dir string) (*Folder, error) {
	f := &Folder{Dir: dir, Owner: NewOwner(w), w: w, guard: g, made: map[string]bool{dir: true}}
	if blocker, err := f.try(); blocker != "" || err != nil {
		return nil, err
	}
	f.sweep()
	return f, nil
}

// Tidy clears a killed run's leftovers from a directory that the command has
// no other reason to lock. It never waits.
func (g Guard) Tidy(w *world.World, dir string) {
	entries, _ := w.List(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name, g.file) || strings.HasPrefix(entry.Name, g.temporary) {
			if f, _ := g.TryLock(w, dir); f != nil {
				f.Unlock()
			}
			return
		}
	}
}

// Unlock gives the lock up.
func (f *Folder) Unlock() { f.w.Release(f.lockPath()) }

func (f *Folder) lockPath() string { return world.Join(f.Dir, f.guard.file) }

func (f *Folder) claim(path string) error {
	return f.w.Claim(path, f.lockPath()+".tmp-"+f.Owner.ID, jsondoc.Compact(f.Owner.Record())+"\n")
}

// try takes the lock, or returns the file that is in the way.
func (f *Folder) try() (blocker string, err error) {
	base := f.lockPath()
	var first string // the id of the dead owner of base
	for path, links := base, 0; links < maxChain; links++ {
		switch err := f.claim(path); {
		case err == nil && path == base:
			return "", nil
		case err == nil:
			if err := f.recover(path, first); err != nil {
				return "", err
			}
			path = base
			continue
		case world.Is(err, world.NotFound):
			// The holder's sweep took our temporary file, or the folder is gone.
			if info, _ := f.w.Stat(f.Dir); info.IsDir() {
				return path, nil
			}
			return "", err
		case !world.Is(err, world.Exists):
			return "", err
		}
		record, _ := ReadRecord(f.w, path)
		owner, ok := OwnerOf(record)
		if !ok || !owner.Dead(f.w, f.Owner) {
			return path, nil
		}
		if path == base {
			first = owner.ID
		}
		path = base + ".recovery-" + owner.ID
	}
	return base, nil
}

// recover removes a dead owner's lock. Only the holder of the recovery claim
// may, and only if no earlier holder has done so since we looked.
func (f *Folder) recover(claim, deadID string) error {
	defer f.w.Release(claim)
	if record, _ := ReadRecord(f.w, f.lockPath()); record.Text("owner_id") != deadID {
		return nil
	}
	return f.w.Remove(f.lockPath())
}

// sweep is best effort: whatever stays is tried again by the next holder.
func (f *Folder) sweep() {
	entries, _ := f.w.List(f.Dir)
	for _, entry := range entries {
		path := world.Join(f.Dir, entry.Name)
		rest, ofLock := strings.CutPrefix(entry.Name, f.guard.file+".")
		leftover := strings.HasPrefix(entry.Name, f.guard.temporary)
		if ofLock && (strings.HasPrefix(rest, "tmp-") || strings.HasPrefix(rest, "recovery-")) {
			record, _ := ReadRecord(f.w, path)
			owner, ok := OwnerOf(record)
			leftover = !ok || owner.Dead(f.w, f.Owner)
		}
		if leftover {
			_ = f.w.Remove(path)
		}
	}
}

func (f *Folder) failure(format string, args ...any) *diag.Finding {
	return diag.Fail(f.guard.code, format, args...).In(f.lockPath())
}

func (f *Folder) timedOut(blocker string) error {
	holder := "an unreadable record"
	record, _ := ReadRecord(f.w, blocker)
	if owner, ok := OwnerOf(record); ok {
		holder = "process " + strconv.Itoa(owner.PID)
		if name, _, _ := strings.Cut(owner.Host, "/"); name != "" {
			holder += " on " + name
		}
	}
	seconds := int(f.guard.wait / time.Second)
	return f.failure("waited the limit of %d s for this lock, which is held by %s", seconds, holder).In(blocker).
		Remedy("try again; if no Pocketto command is running there, delete the file")
}
