package testbed

import (
	"os"
	"path/filepath"
	"runtime"
)

// fence ends the upward searches of Node, npm and the tools that tests run.
// Git's is ended by GIT_CEILING_DIRECTORIES, in each test's environment.
var fence = map[string]string{
	"package.json":       "{}\n",
	".commitlintrc.json": `{"rules": {}}`,
	".prettierrc":        "{}\n",
	".editorconfig":      "root = true\n",
	"vitest.config.mjs":  "export default {};\n",
}

// NewScratch makes a temporary folder, which the caller removes. Unless TMPDIR
// names a place, it is in memory where that will do, since the core flushes what it writes.
func NewScratch() (string, error) {
	parent := os.Getenv("TMPDIR")
	if parent == "" {
		parent = memoryFolder()
	}
	dir, err := os.MkdirTemp(parent, "pocketto-")
	if err != nil {
		return "", err
	}
	for name, content := range fence {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			return "", err
		}
	}
	return filepath.EvalSymlinks(dir)
}

// CacheSetting names the cache of compiled modules that all packages and runs
// share. An entry is found by its module's content, so none can be stale.
func CacheSetting() string {
	_, source, _, _ := runtime.Caller(0)
	return "POCKETTO_CACHE_DIR=" + filepath.Join(filepath.Dir(source), "..", "..", ".cache", "tests")
}
