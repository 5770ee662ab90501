package conformance

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func (r *scriptRun) project(ts *testscript.TestScript, _ []string) {
	example := os.DirFS(filepath.Join(root, "testdata", "example"))
	ts.Check(fs.WalkDir(example, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if _, err := os.Lstat(ts.MkAbs(name)); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		content, err := fs.ReadFile(example, name)
		ts.Check(err)
		info, err := entry.Info()
		ts.Check(err)
		writeFile(ts, name, string(content))
		return os.Chmod(ts.MkAbs(name), info.Mode().Perm()|0o200)
	}))
	r.git(ts, "init", "--quiet")
	r.git(ts, "add", "--all")
	r.git(ts, "commit", "--quiet", "--message", "Start the project")
}

func (r *scriptRun) commit(ts *testscript.TestScript, args []string) {
	variable, file := args[0], args[1]
	old, err := os.ReadFile(ts.MkAbs(file))
	if !errors.Is(err, fs.ErrNotExist) {
		ts.Check(err)
	}
	line := unescape(ts, optional(args, 2, "change "+variable))
	writeFile(ts, file, string(old)+strings.TrimSuffix(line, "\n")+"\n")
	r.git(ts, "--literal-pathspecs", "add", "--", file)
	r.git(ts, "--literal-pathspecs", "commit", "--quiet", "--message", "Change "+file, "--", file)
	r.rev(ts, []string{variable, "HEAD"})
}

func (r *scriptRun) rev(ts *testscript.TestScript, args []string) {
	ts.Setenv(args[0], r.git(ts, "rev-parse", "--verify", args[1]))
}

// git avoids ts.Exec, which would replace the script's last stdout.
func (r *scriptRun) git(ts *testscript.TestScript, args ...string) string {
	var stderr strings.Builder
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Stderr = ts.MkAbs("."), &stderr
	for _, setting := range r.environment() {
		name, _, _ := strings.Cut(setting, "=")
		cmd.Env = append(cmd.Env, name+"="+ts.Getenv(name))
	}
	stdout, err := cmd.Output()
	if err != nil {
		ts.Fatalf("git %q: %v\n%s%s", args, err, stdout, &stderr)
	}
	return strings.TrimSpace(string(stdout))
}

func write(ts *testscript.TestScript, args []string) {
	writeFile(ts, args[0], unescape(ts, args[1]))
}

func replace(ts *testscript.TestScript, args []string) {
	old := unescape(ts, args[1])
	before, after, found := strings.Cut(ts.ReadFile(args[0]), old)
	if !found {
		ts.Fatalf("%s does not contain %q", args[0], old)
	}
	writeFile(ts, args[0], before+unescape(ts, args[2])+after)
}

func writeFile(ts *testscript.TestScript, file, content string) {
	path := ts.MkAbs(file)
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o777))
	ts.Check(os.WriteFile(path, []byte(content), 0o666))
}

var escape = regexp.MustCompile(`\\(?:[nrt\\]|x[[:xdigit:]]{2})`)

func unescape(ts *testscript.TestScript, text string) string {
	return escape.ReplaceAllStringFunc(os.Expand(text, ts.Getenv), func(sequence string) string {
		character, err := strconv.Unquote(`"` + sequence + `"`)
		ts.Check(err)
		return character
	})
}
