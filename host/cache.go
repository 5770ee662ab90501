package host

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// The cache holds a directory per module, in which wazero writes its entries:
//
//	compiled/module-<checksum>/wazero-<version>-<platform>/<entry>
//
// wazero checksums an entry's machine code but trusts the tables around it,
// and would jump wherever a damaged one points. So each entry gets a seal, an
// empty file named after the entry and the checksum of its two ends, and an
// entry with no matching seal is removed before wazero sees it.
const (
	modulePrefix = "module-"
	sealSuffix   = ".seal"
	draftSuffix  = ".tmp" // wazero's name for an entry that is being written

	// The table before the code takes 8 bytes a function; a few bytes follow the code.
	sealedHead = 1 << 20
	sealedTail = 4 << 10

	keptModules   = 4 // so that versions in use side by side do not evict each other
	draftLifetime = time.Hour
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// diskCache is one module's directory. Other processes may be using it too;
// losing a race with one costs a compilation.
type diskCache struct {
	dir   string
	sound []string // the entries whose seals matched
}

// openCache fails unless everything left in the directory is safe to load.
func openCache(root string, module []byte) (*diskCache, error) {
	if root == "" {
		return nil, errors.New("no cache directory")
	}
	// A collision is harmless: wazero names its entries by SHA-256.
	name := fmt.Sprintf("%s%08x", modulePrefix, crc32.Checksum(module, castagnoli))
	cache := &diskCache{dir: filepath.Join(root, "compiled", name)}
	for _, dir := range slices.Concat([]string{filepath.Dir(cache.dir), cache.dir}, children(cache.dir)) {
		if info, err := os.Stat(dir); err == nil && !info.IsDir() {
			_ = os.Remove(dir)
		}
	}
	if err := os.MkdirAll(cache.dir, 0o700); err != nil {
		return nil, err
	}
	now := time.Now()
	_ = os.Chtimes(cache.dir, now, now) // marks the module as in use
	for _, entry := range cache.entries() {
		if isSealed(entry) {
			cache.sound = append(cache.sound, entry)
		} else if err := os.RemoveAll(entry); err != nil {
			return nil, err
		}
	}
	return cache, nil
}

func (c *diskCache) files() []string {
	var files []string
	for _, dir := range children(c.dir) {
		files = append(files, children(dir)...)
	}
	return files
}

func (c *diskCache) entries() []string {
	return slices.DeleteFunc(c.files(), func(path string) bool { return filepath.Ext(path) != "" })
}

// discard removes the entries, after wazero has rejected one.
func (c *diskCache) discard() {
	for _, entry := range c.sound {
		_ = os.Remove(entry)
	}
	c.sound = nil
}

// seal vouches for the entries written since openCache, and makes room for them.
func (c *diskCache) seal() {
	for _, entry := range c.entries() {
		if slices.Contains(c.sound, entry) {
			continue
		}
		c.removeLeftovers(entry)
		if seal, err := sealOf(entry); err == nil {
			_ = os.WriteFile(seal, nil, 0o600)
		}
		evictOldModules(filepath.Dir(c.dir))
	}
}

// removeLeftovers removes an entry's former seals and the drafts of killed processes.
func (c *diskCache) removeLeftovers(entry string) {
	for _, path := range c.files() {
		formerSeal := strings.HasPrefix(path, entry) && strings.HasSuffix(path, sealSuffix)
		abandoned := strings.HasSuffix(path, draftSuffix) && time.Since(modified(path)) > draftLifetime
		if formerSeal || abandoned {
			_ = os.RemoveAll(path)
		}
	}
}

func evictOldModules(root string) {
	modules := slices.DeleteFunc(children(root), func(path string) bool {
		return !strings.HasPrefix(filepath.Base(path), modulePrefix)
	})
	slices.SortFunc(modules, func(a, b string) int { return modified(b).Compare(modified(a)) })
	for _, old := range modules[min(keptModules, len(modules)):] {
		_ = os.RemoveAll(old)
	}
}

func isSealed(entry string) bool {
	seal, err := sealOf(entry)
	if err == nil {
		_, err = os.Lstat(seal)
	}
	return err == nil
}

// sealOf returns the path of the seal that matches an entry's present content.
func sealOf(entry string) (string, error) {
	info, err := os.Lstat(entry)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", fs.ErrInvalid
	}
	file, err := os.Open(entry)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	head := io.NewSectionReader(file, 0, sealedHead)
	tail := io.NewSectionReader(file, max(0, info.Size()-sealedTail), sealedTail)
	checksum := crc32.New(castagnoli)
	_, err = io.Copy(checksum, io.MultiReader(head, tail))
	return fmt.Sprintf("%s.%d-%08x%s", entry, info.Size(), checksum.Sum32(), sealSuffix), err
}

func children(dir string) []string {
	entries, _ := os.ReadDir(dir)
	paths := make([]string, len(entries))
	for i, entry := range entries {
		paths[i] = filepath.Join(dir, entry.Name())
	}
	return paths
}

func modified(path string) time.Time {
	info, err := os.Lstat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
