package delivery

import (
	"strconv"
	"strings"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
	"pocketto/core/format/adapter"
	"pocketto/core/model/locate"
	"pocketto/core/model/read"
)

// hashedUpTo is the largest program that is hashed. An interpreter is far
// larger, and is known by its size, time and inode.
const hashedUpTo = 1 << 20

// candidate is a registered adapter, as it would run now.
type candidate struct {
	*adapter.Registration
	argv     []string        // with the program's absolute path
	identity *jsondoc.Object // what an approval is bound to
	record   string          // where the approval is kept
}

func inspect(site *locate.Site) (*candidate, *diag.Finding) {
	registration, problem := read.Registration(site.W, site.Root)
	if problem != nil {
		return nil, problem
	}
	install := site.Command("enterprise", "install", site.W.Show(site.Root))
	if registration == nil {
		return nil, diag.Fail(notRegistered, "no adapter is registered").In(world.Join(site.Root, store.Registration)).
			Remedy("events wait until one is; for GitHub: %s", install)
	}
	program, err := findProgram(site, registration.Argv[0])
	if adapter.IsEnterprise(registration.Argv) {
		program, err = registration.Argv[0], nil
	}
	if program == "" && adapter.IsOriginal(registration.Argv) {
		return nil, diag.Fail("ADAPTER_PROGRAM_MISSING", "this registers pocketto-pi's adapter, which is not here").
			In(registration.Source.Path).Remedy("switch, keeping all that was synced: %s", install)
	}
	if program == "" && err == nil {
		const message = "the adapter's program %s was not found"
		return nil, diag.Fail("ADAPTER_PROGRAM_MISSING", message, diag.Quoted(registration.Argv[0])).
			In(registration.Source.Path).Remedy(`install it, or correct "argv"`)
	}
	c := &candidate{Registration: registration, argv: append([]string{program}, registration.Argv[1:]...)}
	root, files := "", jsondoc.New()
	if err == nil {
		root, err = site.W.Resolve(site.Root)
	}
	for _, word := range c.argv {
		// A script may also be the value of an option: --import=./hook.js.
		_, value, _ := strings.Cut(word, "=")
		for _, name := range []string{word, value} {
			if err == nil && name != "" {
				err = identify(site.W, fromRoot(site, name), files)
			}
		}
	}
	if err != nil {
		return nil, diag.Fail("ADAPTER_PROGRAM_MISSING", "cannot read the adapter's program: %v", err).
			In(registration.Source.Path).Because(err).Remedy("make it readable")
	}
	c.identity = jsondoc.New("schema", 1, "root", root, "registration", store.Hash(registration.Source.Text),
		"files", files)
	if dir := configDir(site.W); dir != "" {
		c.record = recordPath(dir, root)
	}
	return c, nil
}

func fromRoot(site *locate.Site, name string) string {
	name = site.W.Slashed(name)
	if world.IsAbs(name) {
		return site.W.Abs(name)
	}
	return world.Join(site.Root, name)
}

func findProgram(site *locate.Site, name string) (string, error) {
	candidates := []string{fromRoot(site, name)}
	if !strings.Contains(site.W.Slashed(name), "/") {
		candidates = nil
		for _, dir := range site.W.SearchPath() {
			candidates = append(candidates, world.Join(dir, name))
		}
	}
	for _, file := range candidates {
		if site.W.Windows {
			if info, err := examine(site.W, file+".exe"); info.IsFile() || err != nil {
				return file + ".exe", err
			}
		}
		if info, err := examine(site.W, file); info.IsFile() || err != nil {
			return file, err
		}
	}
	return "", nil
}

// examine fails only where a usable file may be there: an argument need not be a path at all.
func examine(w *world.World, file string) (world.Info, error) {
	info, err := w.Stat(file)
	if world.Is(err, world.Denied) || world.Is(err, world.NameTooLong) || w.Windows && strings.ContainsAny(file[2:], `<>:"|?*`) {
		return info, nil
	}
	return info, err
}

// identify records a file's identity; an argument that is no file has none.
func identify(w *world.World, file string, files *jsondoc.Object) error {
	info, err := examine(w, file)
	if !info.IsFile() {
		return err
	}
	resolved, err := w.Resolve(file)
	if err != nil {
		return err
	}
	if info.Size > hashedUpTo {
		files.Set(resolved, strconv.Itoa(info.Size)+" bytes, "+store.Timestamp(info.Modified)+", inode "+info.Inode)
		return nil
	}
	content, err := w.Read(file, hashedUpTo)
	files.Set(resolved, store.Hash(content))
	return err
}
