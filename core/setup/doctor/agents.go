package doctor

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"pocketto/core/base/jsondoc"
	"pocketto/core/base/store"
	"pocketto/core/base/world"
)

const (
	ourPackage      = "pocketto-wasi"
	originalPackage = "pocketto-pi"
	pi, claude      = "Pi", "Claude Code"
	// oldestPi is the one below which the extension refuses to start a subagent.
	oldestPi = "1.8.0"
)

// install is a package of Pi's, or a plugin of Claude Code's.
type install struct {
	agent, dir    string
	name, version string // from its package.json
	removal       string // the command that removes it
}

// configDir is an agent's folder: where the variable says, or else below the user's home.
func configDir(w *world.World, variable, usual string) string {
	return fromSettings(w, w.Dir, cmp.Or(w.Env(variable), "~/"+usual))
}

func fromSettings(w *world.World, base, typed string) string {
	typed = w.Slashed(typed)
	if strings.HasPrefix(typed, "~/") {
		typed = w.Slashed(cmp.Or(w.Env("HOME"), w.Env("USERPROFILE"))) + typed[1:]
	}
	if world.IsAbs(typed) {
		return w.Abs(typed)
	}
	return world.Join(base, typed)
}

func piDir(w *world.World) string { return configDir(w, "PI_CODING_AGENT_DIR", ".pi/agent") }

func claudeDir(w *world.World) string { return configDir(w, "CLAUDE_CONFIG_DIR", ".claude") }

// settings reads a file of an agent's. A missing or damaged one holds nothing.
func (e *examination) settings(file string) *jsondoc.Object {
	document, err := store.ReadJSON(e.W, file, "BAD_SETTINGS", "correct the file")
	if document != nil {
		return document.Object
	}
	if err != nil {
		e.problem("settings", Warned, err)
	}
	return nil
}

func (e *examination) describe(i install) install {
	if manifest, _ := store.ReadJSON(e.W, world.Join(i.dir, "package.json"), "", ""); manifest != nil {
		i.name, i.version = manifest.Text("name"), manifest.Text("version")
	}
	return i
}

func (e *examination) piPackages() (installs []install) {
	for n, base := range []string{piDir(e.W), world.Join(e.Root, ".pi")} {
		for _, entry := range e.settings(world.Join(base, "settings.json")).List("packages") {
			source, _ := entry.(string)
			if filtered, ok := entry.(*jsondoc.Object); ok {
				source = filtered.Text("source")
			}
			if source == "" {
				continue
			}
			i := install{agent: pi}
			i.name, i.dir = piSource(source)
			if i.dir == "" {
				source = fromSettings(e.W, base, source)
				i.dir = source
			} else {
				i.dir = world.Join(base, i.dir)
			}
			i.removal = e.Words("pi", "remove", source) + strings.Repeat(" --local", n)
			installs = append(installs, e.describe(i))
		}
	}
	return installs
}

// piSource gives an npm package's name, and where Pi keeps a source that it fetches.
func piSource(source string) (name, dir string) {
	withoutVersion := func(text string) string {
		if at := strings.Index(text[min(len(text), 1):], "@"); at >= 0 {
			return text[:at+1]
		}
		return text
	}
	if _, spec, found := strings.Cut(source, "npm:"); found {
		return withoutVersion(spec), "npm/node_modules/" + withoutVersion(spec)
	}
	address, isGit := strings.CutPrefix(source, "git:")
	if _, rest, isURL := strings.Cut(source, "://"); isURL {
		address = rest
	} else if !isGit {
		return "", ""
	}
	host, repository, _ := strings.Cut(address, "/")
	host, owner, _ := strings.Cut(host[strings.IndexByte(host, '@')+1:], ":")
	if _, err := strconv.Atoi(owner); err == nil {
		owner = "" // a port
	}
	return "", "git/" + host + "/" + owner + "/" + strings.TrimSuffix(withoutVersion(repository), ".git")
}

func (e *examination) claudePlugins() (installs []install) {
	base := claudeDir(e.W)
	plugins := e.settings(world.Join(base, "plugins/installed_plugins.json")).Child("plugins")
	if plugins == nil {
		return nil
	}
	for _, plugin := range plugins.Members {
		for _, entry := range plugins.Children(plugin.Key) {
			project := entry.Text("projectPath")
			if !strings.HasPrefix(plugin.Key, "pocketto@") || project != "" && !world.Within(e.W.Abs(project), e.Dir) {
				continue
			}
			// The marketplaces' names tell the two apart even when their files are gone.
			i := install{agent: claude, dir: e.W.Abs(entry.Text("installPath")), name: originalPackage}
			if plugin.Key == "pocketto@"+ourPackage {
				i.name = ourPackage
			}
			i.removal = e.Words("claude", "plugin", "uninstall", plugin.Key, "--scope", cmp.Or(entry.Text("scope"), "user"))
			installs = append(installs, e.describe(i))
		}
	}
	return installs
}

func (e *examination) agents(installs []install) {
	for _, i := range installs {
		switch i.name {
		case originalPackage:
			e.note("pocketto-pi", Failed, i.removal,
				"%s also has pocketto-pi, whose skills have the names of ours and none of the gates", i.agent)
		case ourPackage:
			e.ours(i)
		}
	}
	if !slices.ContainsFunc(installs, func(i install) bool { return i.name == ourPackage }) {
		const fix = "pi install <Pocketto's folder or git address>\n" +
			"or: claude plugin marketplace add <the same> && claude plugin install pocketto@" + ourPackage
		e.note("agent", Warned, fix, "Pocketto is installed in neither Pi nor Claude Code")
	}
}

func (e *examination) ours(i install) {
	again := i.removal + ", then install it again"
	file := world.Join(i.dir, "wasm/pocketto.wasm")
	// A checkout that took the module for text, or for a pointer, has spoilt its first bytes.
	if module, _ := e.W.Read(file, 64<<20); !strings.HasPrefix(module, "\x00asm\x01\x00\x00\x00") {
		e.note("module", Failed, again, "%s is missing or is no WebAssembly module", file)
	} else if i.version != e.version {
		e.note("agent", Warned, "update the older one", "%s has Pocketto %s, and this is %s", i.agent, i.version, e.version)
	} else {
		e.note("agent", Passed, "", "%s has Pocketto %s", i.agent, i.version)
	}
	if i.agent == claude {
		if version := e.W.VersionOf("node"); version == "" || world.Older(version, "20") {
			e.note("node", Failed, "install Node 20 or later, and add it to PATH",
				"the plugin's hooks cannot run, so nothing is guarded")
		}
	} else if version := e.W.VersionOf("pi"); world.Older(version, oldestPi) {
		e.note("pi", Failed, "update Pi", "Pocketto needs Pi %s or later, and this is %s", oldestPi, version)
	}
}

// copiedSkills finds pocketto-pi's skills where no package manager put them.
func (e *examination) copiedSkills() {
	bases := []string{piDir(e.W), claudeDir(e.W), fromSettings(e.W, e.Root, "~/.agents")}
	for _, name := range []string{".pi", ".claude", ".agents"} {
		if base := world.Join(e.Root, name); !slices.Contains(bases, base) {
			bases = append(bases, base)
		}
	}
	for _, base := range bases {
		entries, _ := e.W.List(world.Join(base, "skills"))
		for _, entry := range entries {
			dir := world.Join(base, "skills", entry.Name)
			if text, _ := e.W.Read(world.Join(dir, "SKILL.md"), store.MaxBytes); strings.Contains(text, "npx -y "+originalPackage) {
				e.note("pocketto-pi", Failed, "delete the folder, or move it elsewhere",
					"%s is a skill that runs pocketto-pi, which has none of the gates", e.W.Show(dir))
			}
		}
	}
}
