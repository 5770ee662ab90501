package conformance

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pocketto/conformance/native"
	"pocketto/conformance/testbed"
)

// pathWith is a folder of links to these programs and no others.
func pathWith(t *testing.T, programs ...string) string {
	dir := t.TempDir()
	for _, program := range append(programs, "git", "sh", "basename", "sed", "uname") {
		found, err := exec.LookPath(program)
		check(t, err)
		check(t, os.Symlink(found, filepath.Join(dir, program)))
	}
	return dir
}

func runIn(t *testing.T, dir string, env []string, argv ...string) string {
	t.Helper()
	command := exec.Command(argv[0], argv[1:]...)
	var stderr strings.Builder
	command.Dir, command.Env, command.Stderr = dir, env, &stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%q: %v\n%s%s", argv, err, output, &stderr)
	}
	return strings.TrimSpace(string(output))
}

// closeAPlan uses an installed program, with only path to find others by.
func closeAPlan(t *testing.T, program, path string) {
	const plan = "docs/pocket/plans/one"
	p := native.New(t)
	p.Write(plan+"/execution-plan.md", "# EXECUTION PLAN — One\n## Pocket Packets\n### Task 1: Greet [prereq]\nVerify: `test -s greeting`\n")
	p.Init()
	pocketto := func(args string) string {
		return runIn(t, p.Dir, append(p.Env, "PATH="+path, testbed.CacheSetting()), append([]string{program}, strings.Fields(args)...)...)
	}
	pocketto("structure " + plan + "/execution-plan.md")
	pocketto("log init " + plan)
	p.Commit("greeting", "hello\n")
	for _, args := range []string{
		"verify PLAN T1", "review record PLAN T1 --no-findings", "log update PLAN index.md DONE --task T1 --sha HEAD",
		"verify PLAN phase-1", "review record PLAN phase-1", "log update PLAN index.md REVIEW", "close PLAN",
	} {
		pocketto(strings.Replace(args, "PLAN", plan, 1))
	}
	if status := pocketto("status"); !strings.Contains(status, "closed") {
		t.Errorf("the plan is not closed: %s", status)
	}
}

// repository is the work tree as one commit, with the modules as they are now built.
func repository(t *testing.T) *native.Project {
	p := native.New(t)
	// An empty repository lists the files, since the work tree may have none of its own.
	p.Git("init", "--quiet", "--template=")
	names := p.Git("--work-tree", root, "ls-files", "-z", "--others", "--exclude-standard")
	for name := range strings.SplitSeq(names, "\x00") {
		if info, err := os.Stat(filepath.Join(root, name)); err == nil && info.Mode().IsRegular() {
			content, err := os.ReadFile(filepath.Join(root, name))
			check(t, err)
			p.Write(name, string(content))
			check(t, os.Chmod(p.Path(name), info.Mode()))
		}
	}
	p.Init()
	return p
}

func TestNpmInstallsItWithNoGo(t *testing.T) {
	testbed.Long(t)
	t.Parallel()
	source, path := repository(t), pathWith(t, "node", "npm")
	// Settings of an enclosing `npm test` would otherwise steer these runs.
	env := append(slices.DeleteFunc(os.Environ(), func(setting string) bool { return strings.HasPrefix(setting, "npm_") }), "PATH="+path)
	tarball := source.Path(runIn(t, source.Dir, env, "npm", "pack", "--silent"))
	for name := range strings.Lines(runIn(t, source.Dir, nil, "tar", "-tzf", tarball)) {
		if strings.Contains(name, "/test/") || strings.Contains(name, ".test.") || strings.Contains(name, "testdata") || strings.Contains(name, ".go\n") {
			t.Errorf("the package holds %s", name)
		}
	}
	t.Run("from a tarball", func(t *testing.T) {
		prefix := t.TempDir()
		runIn(t, prefix, env, "npm", "install", "--global", "--prefix", prefix, "--offline", "--no-audit", tarball)
		closeAPlan(t, filepath.Join(prefix, "bin", "pocketto"), path)
	})
	t.Run("from a git URL", func(t *testing.T) {
		prefix := t.TempDir()
		runIn(t, prefix, env, "npm", "install", "--prefix", prefix, "--prefer-offline", "--no-audit", "git+file://"+source.Dir)
		closeAPlan(t, filepath.Join(prefix, "node_modules", ".bin", "pocketto-pi"), path)
	})
}

func TestGoInstallsItWithNoNode(t *testing.T) {
	testbed.Long(t)
	t.Parallel()
	bin := t.TempDir()
	runIn(t, root, append(os.Environ(), "GOBIN="+bin), "go", "install", "-buildvcs=false", "./host/cmd/pocketto")
	closeAPlan(t, filepath.Join(bin, "pocketto"), pathWith(t))
}
