// Package delivery hands lifecycle events to the adapter that the user trusts.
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
	if registration == nil {
		return nil, diag.Fail("ADAPTER_NOT_REGISTERED", "no adapter is registered").In(world.Join(site.Root, store.Registration)).
			Remedy("events wait until one is; for GitHub: %s", site.Command("enterprise", "install", site.W.Show(site.Root)))
	}
	program, err := findProgram(site, registration.Argv[0])
	if adapter.IsEnterprise(registration.Argv) {
		program, err = registration.Argv[0], nil
	}
	if program == "" && adapter.IsOriginal(registration.Argv) {
		return nil, diag.Fail("ADAPTER_PROGRAM_MISSING", "this registers pocketto-pi's adapter, which is not here").
			In(registration.Source.Path).Remedy("switch, keeping all that was synced: %s", site.Command("enterprise", "install", site.W.Show(site.Root)))
	}
	if program == "" && err == nil {
		return nil, diag.Fail("ADAPTER_PROGRAM_MISSING", "the adapter's program %s was not found", diag.Quoted(registration.Argv[0])).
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
		return nil, diag.Fail("ADAPTER_PROGRAM_MISSING", "cannot read the adapter's program: %v", err).In(registration.Source.Path).Because(err).Remedy("make it readable")
	}
	c.identity = jsondoc.New("schema", 1, "root", root, "registration", store.Hash(registration.Source.Text), "files", files)
	if dir := configDir(site.W); dir != "" {
		c.record = recordPath(dir, root)
	}
	return c, nil
}

func fromRoot(site *locate.Site, name string) string {
	if name = site.W.Slashed(name); world.IsAbs(name) {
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

func configDir(w *world.World) string {
	for _, place := range [][2]string{{"XDG_CONFIG_HOME", "."}, {"APPDATA", "."}, {"HOME", ".config"}} {
		if dir := w.Slashed(w.Env(place[0])); world.IsAbs(dir) {
			return world.Join(w.Abs(dir), place[1])
		}
	}
	return ""
}

// trusted returns the adapter if it may be started, or why it may not.
func trusted(site *locate.Site) (*candidate, *diag.Finding) {
	c, problem := inspect(site)
	if problem != nil {
		return nil, problem
	}
	why := "you have not approved this adapter on this machine"
	if approved, found, _ := store.ReadBytes(site.W, c.record); c.record != "" && found {
		why = "the adapter's registration or program has changed since you approved it"
		if approved == jsondoc.Pretty(c.identity) && !cameWithClone(site, c.record) {
			return c, nil
		}
	}
	return nil, diag.Fail("ADAPTER_NOT_TRUSTED", "%s", why).In(c.Source.Path).
		Remedy("the user reads what it runs, and then types: %s", site.Command("lifecycle", "trust", site.W.Show(site.Root)))
}

// cameWithClone matters where the configuration folder lies inside the work tree.
func cameWithClone(site *locate.Site, record string) bool {
	if site.Git == nil || !world.Within(site.Top, record) {
		return false
	}
	tracked, err := site.Git.Tracks(site.FromTop(record))
	return tracked || err != nil
}

// findProject takes any folder of a project, also outside a repository.
func findProject(w *world.World, dir string) (*locate.Site, error) {
	site, err := locate.Find(w, dir)
	if err != nil || site.Git != nil {
		return site, err
	}
	home, err := store.FindHome(w, site.Dir)
	if home != "" {
		site.Root = home
	}
	return site, err
}

// TrustQuestion says what approving a project's adapter would allow.
func TrustQuestion(w *world.World, dir string) string {
	if site, err := findProject(w, dir); err == nil {
		if c, _ := inspect(site); c != nil && adapter.IsEnterprise(c.argv) {
			return "Let Pocketto post the specs and reviews of " + site.Root + " to its origin on GitHub?"
		} else if c != nil {
			return "Let Pocketto run `" + site.Words(c.argv...) + "` with your environment for each lifecycle event of " + site.Root + "?"
		}
	}
	return "Let Pocketto run this project's adapter?"
}

// Trust approves the project's adapter as it is now, or withdraws the approval.
func Trust(w *world.World, dir string, revoke bool) (*diag.Report, error) {
	site, err := findProject(w, dir)
	if err != nil {
		return nil, err
	}
	report := &diag.Report{Data: jsondoc.New("root", site.Root, "trusted", !revoke)}
	config := configDir(w)
	if config == "" {
		return nil, diag.Fail("NO_CONFIG_DIR", "there is no folder of yours to keep the approval in").Remedy("set HOME or XDG_CONFIG_HOME")
	}
	if revoke {
		root, err := w.Resolve(site.Root)
		if err != nil {
			return nil, err
		}
		report.Text.Line("No adapter is trusted for %s.", site.Root)
		return report, w.Remove(recordPath(config, root))
	}
	c, problem := inspect(site)
	if problem != nil {
		return nil, problem
	}
	report.Data.Set("argv", c.argv, "events", c.Events, "record", c.record)
	report.Text.Line("Trusted for %s: %s", site.Root, site.Words(c.argv...))
	report.Text.Line("A change to its registration or program needs your approval again.")
	return report, store.WritePrivate(w, c.record, jsondoc.Pretty(c.identity))
}

func recordPath(config, root string) string {
	return world.Join(config, "pocketto", "trust", store.Hash(root)+".json")
}
