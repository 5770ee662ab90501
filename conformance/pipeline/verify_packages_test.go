package pipeline

import (
	"os"
	"testing"
)

func TestAWorktreesTestsImportItsOwnWorkspacePackages(t *testing.T) {
	for name, setup := range map[string]string{
		"no set-up": "{}", "linked": `{"setup": "ln -s ../../node_modules node_modules"}`,
	} {
		t.Run(name, func(t *testing.T) {
			const core = "packages/core/index.js"
			task := Task{Steps: "1. Verify: `node test.js`", Files: "packages/core/"}
			f := startIn(t, ".", map[string]string{
				".gitignore": "node_modules/\n", setupFile: setup, core: "exports.ok = true",
				"node_modules/dep/index.js": "",

				"test.js": `require("dep"); process.exit(require("core").ok || require("@app/core").ok ? 0 : 1)`,
			}, task, Task{})
			f.must(os.Mkdir(f.Path("node_modules/@app"), 0o777))
			f.must(os.Symlink("../packages/core", f.Path("node_modules/core")))
			f.must(os.Symlink("../../packages/core", f.Path("node_modules/@app/core")))
			f.Must("worktree", "open", PlanDir, "T1", "T2")
			tree := f.In(firstTree)
			tree.Commit(core, "exports.ok = false")
			f.verifies("failed")
			tree.Git("rm", "--quiet", core)
			tree.Git("commit", "--quiet", "-m", "Remove")
			f.verifies("failed")
			tree.Commit(core, "exports.ok = 1")
			f.verifies("passed")
			f.is(f.Read("node_modules/core/index.js")+f.Read("node_modules/@app/core/index.js"),
				`"exports.ok = trueexports.ok = true"`)
		})
	}
}
