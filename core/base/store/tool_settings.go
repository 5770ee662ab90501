package store

import (
	"path"
	"slices"
	"strings"

	"pocketto/core/base/world"
)

// A project's formatter would find fault with our records, whatever style we
// wrote them in. Prettier, Biome and git each prefer the settings nearest to a
// file, so docs/pocket gets its own, and the project's are never edited.

type toolSetting struct{ name, content string }

var toolSettings = []toolSetting{
	{".gitattributes", `# Written by Pocketto: pull requests fold these generated files.
log.json linguist-generated=true
lifecycle.json linguist-generated=true
meanings.json linguist-generated=true
.pocket-meta.json linguist-generated=true
**/execution-plan/** linguist-generated=true
**/reviews/** linguist-generated=true
`},
	// Prettier's JSON parser takes no notice of requirePragma, so every file is called Markdown.
	{".prettierrc", `# Written by Pocketto: Prettier leaves the files below this folder as they are.
requirePragma: true
parser: markdown
`},
	// Biome fails when it has nothing to do, as in a hook on a commit of records, so it may lint their JSON.
	{"biome.jsonc", biomeHeader + `{
  "root": false,
  "formatter": { "enabled": false },
  "linter": { "includes": ["**/*.json", "**/*.jsonc"] },
  "assist": { "enabled": false }
}
`},
}

const (
	biomeHeader = "// Written by Pocketto: Biome leaves the files below this folder as they are.\n"

	// Earlier versions wrote this, which fails such a hook.
	biomeExcluding = biomeHeader + `{ "root": false, "files": { "includes": ["!**"] } }` + "\n"
)

// The adapter's registration is the one record outside docs/pocket. Its folder needs only the formatters' settings.
var (
	registrationDir   = path.Dir(Registration)
	formatterSettings = toolSettings[1:]
)

// ToolSettings lists the settings files that may go with a folder below docs/pocket.
func ToolSettings(dir string) []string {
	home, found := homeAbove(dir)
	if !found {
		return nil
	}
	var files []string
	for _, setting := range toolSettings {
		files = append(files, world.Join(home, Artifacts, setting.name))
	}
	for _, setting := range formatterSettings {
		files = append(files, world.Join(home, registrationDir, setting.name))
	}
	return files
}

// IsToolSetting reports whether a path, absolute or from the repository's top, is such a file.
func IsToolSetting(file string) bool {
	name := path.Base(file)
	if !slices.ContainsFunc(toolSettings, func(setting toolSetting) bool { return setting.name == name }) {
		return false
	}
	dir := "/" + path.Dir(file)
	return strings.HasSuffix(dir, "/"+Artifacts) || strings.HasSuffix(dir, "/"+registrationDir)
}

func homeAbove(dir string) (home string, found bool) {
	at := strings.LastIndex(dir+"/", "/"+Artifacts+"/")
	return dir[:max(at, 0)], at >= 0
}

// ShieldRegistration keeps formatters away from a project's registration, whose text the user has trusted.
func ShieldRegistration(w *world.World, root string) error {
	dir := world.Join(root, registrationDir)
	return addSettings(w, dir, world.Join(dir, ".settings.tmp-"+NewID()), formatterSettings)
}

func (f *Folder) addToolSettings() error {
	home, found := homeAbove(f.Dir)
	if !found {
		return nil
	}
	return addSettings(f.w, world.Join(home, Artifacts), f.Temporary(), toolSettings)
}

// addSettings writes those that are missing or outdated. Any other is the user's to change.
func addSettings(w *world.World, dir, temporary string, settings []toolSetting) error {
	for _, setting := range settings {
		target := world.Join(dir, setting.name)
		info, err := w.Stat(target)
		if err == nil && (!info.Exists() || isOutdated(w, target, info)) {
			err = w.Replace(target, temporary, setting.content, world.SharedFile, true)
		}
		// A sandbox may let us write only the locked folder, and the records matter more.
		if err != nil && !world.Is(err, world.Denied) && !world.Is(err, world.ReadOnly) {
			return writeFailure(target, err)
		}
	}
	return nil
}

func isOutdated(w *world.World, file string, info world.Info) bool {
	if info.Size != len(biomeExcluding) {
		return false
	}
	content, _ := w.Read(file, len(biomeExcluding)+1)
	return content == biomeExcluding
}
