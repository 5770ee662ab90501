package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"pocketto/conformance/testbed"
)

const project = "../.."

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// answers runs a staged command line, and requires its envelope to hold want.
func answers(t *testing.T, dir, program, want string, args ...string) {
	t.Helper()
	command := exec.Command(filepath.Join(dir, program), append(args, "--json")...)
	command.Dir = t.TempDir()
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CEILING_DIRECTORIES=" + os.TempDir(), testbed.CacheSetting()}
	if output, _ := command.CombinedOutput(); !strings.Contains(string(output), want) {
		t.Errorf("%s %v: want %s, got %s", program, args, want, output)
	}
}

func TestCoreWorksAloneAndEnterpriseAddsItsCommands(t *testing.T) {
	testbed.Long(t)
	const node, unavailable = "pi-extension/cli.js", `"code":"ENTERPRISE_COMMAND_UNAVAILABLE"`
	for agent, programs := range map[string][]string{"pi": {node, "bin/pocketto"}, "claude": {node}} {
		dir := t.TempDir()
		must(t, stage(project, agent+"/core", dir, len(programs) > 1))
		for _, program := range programs {
			answers(t, dir, program, unavailable, "mode")
			answers(t, dir, program, `"ok":true`, "scaffold", "github")
		}
		must(t, os.WriteFile(filepath.Join(dir, "wasm/enterprise.wasm"), []byte("not a module"), 0o666))
		answers(t, dir, node, unavailable, "enterprise", "preflight")
		must(t, stage(project, agent+"/enterprise", dir, false))
		answers(t, dir, node, `"enterprise":false`, "mode")
	}
}

func TestACoreRoleThatHoldsAnythingOfEnterpriseIsRefused(t *testing.T) {
	roles, err := readRoles(project)
	must(t, err)
	for _, agent := range []string{"pi", "claude"} {
		files, err := roles[agent+"/enterprise"].gather(os.DirFS(project))
		must(t, err)
		core := roles[agent+"/core"]
		for path, f := range files {
			if core.check(map[string]file{path: f}) == nil {
				t.Errorf("%s/core would take %s", agent, path)
			}
		}
		if core.check(map[string]file{"bin/pocketto": files["wasm/enterprise.wasm"]}) == nil {
			t.Errorf("%s/core would take the module under another name", agent)
		}
	}
	used := t.TempDir()
	must(t, stage(project, "pi/enterprise", used, false))
	if stage(project, "pi/core", used, false) == nil {
		t.Error("Core was staged over Enterprise")
	}
}

func TestCoreBuildsWithoutEnterprisesFiles(t *testing.T) {
	for system, program := range map[string]string{"linux": "./host/cmd/pocketto", "wasip1": "./wasm/guest/pocketto"} {
		command := exec.Command("go", "list", "-buildvcs=false", "-tags", "core", "-deps", "-f", "{{.ImportPath}} {{.EmbedPatterns}}", program)
		command.Dir, command.Env = project, append(os.Environ(), "GOOS="+system, "GOARCH="+map[string]string{"linux": "amd64", "wasip1": "wasm"}[system])
		output, err := command.Output()
		must(t, err)
		if strings.Contains(string(output), "enterprise") {
			t.Errorf("%s needs something of Enterprise:\n%s", program, output)
		}
	}
}
