package store

import (
	"path"
	"strings"

	"pocketto/core/world"
)

// A project's formatter would find fault with our records, whatever style we
// wrote them in. Prettier, Biome and git each prefer the settings nearest to a
// file, so docs/pocket gets its own, and the project's are never edited.

type toolSetting struct{ name, content string }

var toolSettings = []toolSetting{
	{".gitattributes", `# Written by Pocketto: pull requests fold these generated files.
log.json linguist-generated=true
lifecycle.json linguist-generated=true
.pocket-meta.json linguist-generated=true
**/execution-plan/** linguist-generated=true
**/reviews/** linguist-generated=true
`},
	// Prettier's JSON parser takes no notice of requirePragma, so every file is called Markdown.
	{".prettierrc", `# Written by Pocketto: Prettier leaves the files below this folder as they are.
requirePragma: true
parser: markdown
`},
	{"biome.jsonc", `// Written by Pocketto: Biome leaves the files below this folder as they are.
{ "root": false, "files": { "includes": ["!**"] } }
`},
}

// ToolSettings lists the settings files of the docs/pocket that holds a folder, if one does.
func ToolSettings(dir string) []string {
	var files []string
	if artifacts := artifactsAbove(dir); artifacts != "" {
		for _, setting := range toolSettings {
			files = append(files, world.Join(artifacts, setting.name))
		}
	}
	return files
}

// IsToolSetting reports whether a path, absolute or from the repository's top, is such a file.
func IsToolSetting(file string) bool {
	for _, setting := range toolSettings {
		if path.Base(file) == setting.name {
			return strings.HasSuffix("/"+path.Dir(file), "/"+Artifacts)
		}
	}
	return false
}

func artifactsAbove(dir string) string {
	at := strings.LastIndex(dir+"/", "/"+Artifacts+"/")
	if at < 0 {
		return ""
	}
	return world.Join(dir[:at], Artifacts)
}

// addToolSettings writes those that are missing. One that is there is the user's to change.
func (f *Folder) addToolSettings() error {
	for i, target := range ToolSettings(f.Dir) {
		info, err := f.w.Stat(target)
		if err == nil && !info.Exists() {
			err = f.w.Replace(target, f.Temporary(), toolSettings[i].content, world.SharedFile, true)
		}
		// A sandbox may let us write only the locked folder, and the records matter more.
		if err != nil && !world.Is(err, world.Denied) && !world.Is(err, world.ReadOnly) {
			return writeFailure(target, err)
		}
	}
	return nil
}
