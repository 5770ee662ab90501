package store

import (
	"path"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/world"
)

// BackupDir, in a plan's folder, keeps what `structure` replaces.
const BackupDir = ".backup"

// Write replaces a file below the folder atomically and durably.
func (f *Folder) Write(rel, content string) error {
	if IsState(rel) {
		return f.writeKept(rel, content)
	}
	return f.write(rel, content, true)
}

// WriteDerived skips the flush, for files that can be generated again.
func (f *Folder) WriteDerived(rel, content string) error { return f.write(rel, content, false) }

func (f *Folder) write(rel, content string, durable bool) error {
	target := world.Join(f.Dir, rel)
	if len(content) > MaxBytes || tooManyLines(content) {
		return overLimit(target, "would pass the limit of 8 MiB or 100,000 lines")
	}
	if err := f.prepare(world.Parent(target)); err != nil {
		return err
	}
	if !f.written {
		if err := f.addToolSettings(); err != nil {
			return err
		}
		f.written = true
	}
	return writeFailure(target, f.w.Replace(target, f.Temporary(), content, world.SharedFile, durable))
}

// Temporary is a name that the next holder sweeps away if this one is killed.
func (f *Folder) Temporary() string { return world.Join(f.Dir, f.guard.temporary+f.Owner.ID) }

// Remove deletes a file below the folder.
func (f *Folder) Remove(rel string) error {
	target := world.Join(f.Dir, rel)
	if err := f.prepare(world.Parent(target)); err != nil {
		return err
	}
	return writeFailure(target, f.w.Remove(target))
}

// prepare creates a subfolder, refusing one that a link leads out of Dir.
func (f *Folder) prepare(dir string) error {
	if f.made[dir] {
		return nil
	}
	outside := diag.Fail("WRITE_FAILED", "this folder leads outside %s", path.Base(f.Dir)).In(dir).
		Remedy("replace the link with a real folder")
	if !world.Within(f.Dir, dir) {
		return outside
	}
	if err := f.prepare(world.Parent(dir)); err != nil {
		return err
	}
	if err := f.w.MakeDir(dir, world.SharedDir); err != nil {
		return writeFailure(dir, err)
	}
	if inside, err := ReallyWithin(f.w, f.Dir, dir); err != nil {
		return err
	} else if !inside {
		return outside
	}
	f.made[dir] = true
	return nil
}

// ReallyWithin is world.Within with the links of both paths resolved.
func ReallyWithin(w *world.World, dir, abs string) (bool, error) {
	dir, err := w.Resolve(dir)
	if err != nil {
		return false, err
	}
	abs, err = w.Resolve(abs)
	return world.Within(dir, abs), err
}

// Backup keeps a copy of a file where git does not see it, and returns its
// path. The name comes from the content, so a repeat adds nothing.
func (f *Folder) Backup(rel, content string) (string, error) {
	if !f.made[world.Join(f.Dir, BackupDir)] {
		if err := f.WriteDerived(BackupDir+"/.gitignore", "*\n"); err != nil {
			return "", err
		}
	}
	extension := path.Ext(rel)
	stem := strings.TrimSuffix(path.Base(rel), extension)
	name := BackupDir + "/" + stem[:min(len(stem), 200)] + "." + Hash(content)[:10] + extension
	target := world.Join(f.Dir, name)
	return target, writeFailure(target, f.w.Replace(target, f.Temporary(), content, world.SharedFile, true))
}

// Retire moves a file into the backups, and returns the copy's path if there was a file.
func (f *Folder) Retire(rel string) (string, error) {
	if IsState(rel) {
		if err := f.Forget(rel); err != nil {
			return "", err
		}
	}
	content, found, err := ReadBytes(f.w, world.Join(f.Dir, rel))
	if !found || err != nil {
		return "", err
	}
	backup, err := f.Backup(rel, content)
	if err != nil {
		return "", err
	}
	return backup, f.Remove(rel)
}

// WritePrivate replaces a file of the user's own, outside any work tree.
func WritePrivate(w *world.World, target, content string) error {
	return writePrivate(w, target, content, true)
}

// WriteHint skips the flush, for such a file whose loss in a power cut does no harm.
func WriteHint(w *world.World, target, content string) error {
	return writePrivate(w, target, content, false)
}

func writePrivate(w *world.World, target, content string, durable bool) error {
	dir := world.Parent(target)
	if err := w.MakeDir(dir, world.PrivateDir); err != nil {
		return writeFailure(dir, err)
	}
	return writeFailure(target, w.Replace(target, world.Join(dir, ".tmp-"+NewID()), content, world.PrivateFile, durable))
}

func writeFailure(target string, err error) error {
	if err == nil {
		return nil
	}
	return diag.Fail("WRITE_FAILED", "cannot write this: %v", err).In(target).Because(err).Remedy("%s", WriteRemedy(err))
}

// WriteRemedy says what to do about a failed write.
func WriteRemedy(err error) string {
	switch {
	case world.Is(err, world.NoSpace):
		return "free some space and repeat the command"
	case world.Is(err, world.Denied), world.Is(err, world.ReadOnly):
		return "make the folder writable and repeat the command"
	}
	return "remove the cause and repeat the command"
}
