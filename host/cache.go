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

// The cache holds a directory per module, in which wazero looks for its entries:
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
	draftPrefix  = "draft-"

	// The table before the code takes 8 bytes a function; a few bytes follow the code.
	sealedHead = 1 << 20
	sealedTail = 4 << 10

	keptModules   = 4 // so that versions in use side by side do not evict each other
	draftLifetime = time.Hour
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// diskCache is one module's directory. Other processes may be using it too;
// losing a race with one costs a compilation.
type diskCache struct{ dir string }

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
	for _, entry := range entriesIn(cache.dir) {
		if isSealed(entry) {
			continue
		}
		if err := os.RemoveAll(entry); err != nil {
			return nil, err
		}
	}
	return cache, nil
}

func entriesIn(dir string) []string {
	var files []string
	for _, version := range children(dir) {
		files = append(files, children(version)...)
	}
	return slices.DeleteFunc(files, func(path string) bool { return filepath.Ext(path) != "" })
}

// draft is where one process prepares an entry. Below dir are two directories
// for wazero, which give the entry its name and its content.
type draft struct{ dir, name, content string }

func (c *diskCache) newDraft() (draft, error) {
	dir, err := os.MkdirTemp(filepath.Dir(c.dir), draftPrefix)
	return draft{dir: dir, name: filepath.Join(dir, "name"), content: filepath.Join(dir, "content")}, err
}

// publish seals a draft's entry, moves it into place and makes room for it.
func (c *diskCache) publish(d draft) {
	names, contents := entriesIn(d.name), entriesIn(d.content)
	if len(names) != 1 || len(contents) != 1 {
		return // where wazero can only interpret, it saves nothing
	}
	entry := filepath.Join(c.dir, strings.TrimPrefix(names[0], d.name))
	for _, formerSeal := range withPrefix(filepath.Dir(entry), filepath.Base(entry)+".") {
		_ = os.RemoveAll(formerSeal)
	}
	if seal, err := sealOf(contents[0]); err == nil && os.WriteFile(entry+seal, nil, 0o600) == nil {
		_ = os.Rename(contents[0], entry)
	}
	evict(filepath.Dir(c.dir))
}

// evict removes the modules that were used longest ago, and the drafts of killed processes.
func evict(root string) {
	modules := withPrefix(root, modulePrefix)
	slices.SortFunc(modules, func(a, b string) int { return modified(b).Compare(modified(a)) })
	drafts := slices.DeleteFunc(withPrefix(root, draftPrefix), func(path string) bool {
		return time.Since(modified(path)) < draftLifetime
	})
	for _, old := range slices.Concat(modules[min(keptModules, len(modules)):], drafts) {
		_ = os.RemoveAll(old)
	}
}

func withPrefix(dir, prefix string) []string {
	return slices.DeleteFunc(children(dir), func(path string) bool { return !strings.HasPrefix(filepath.Base(path), prefix) })
}

func isSealed(entry string) bool {
	seal, err := sealOf(entry)
	if err == nil {
		_, err = os.Lstat(entry + seal)
	}
	return err == nil
}

// sealOf returns what the seal of an entry's present content adds to the entry's name.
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
	return fmt.Sprintf(".%d-%08x%s", info.Size(), checksum.Sum32(), sealSuffix), err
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
