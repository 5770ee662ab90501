package plans

import (
	"strconv"
	"strings"
	"testing"

	"pocketto/core/base/jsondoc"
	"pocketto/core/front/cli"
)

// windows is an in-memory host. Its files are keyed in lower case, as names there ignore case.
type windows struct {
	t      *testing.T
	dir    string
	files  map[string]string
	names  map[string]string
	stdout string
}

func (w *windows) write(path, content string) {
	w.files[strings.ToLower(path)], w.names[strings.ToLower(path)] = content, path
}

func (w *windows) list(dir string) (entries []string) {
	prefix, seen := strings.ToLower(strings.TrimSuffix(dir, "/"))+"/", map[string]bool{}
	for key := range w.files {
		if strings.HasPrefix(key, prefix) {
			name, _, below := strings.Cut(w.names[key][len(prefix):], "/")
			if !seen[name] {
				seen[name], entries = true, append(entries, name, map[bool]string{true: "dir", false: "file"}[below])
			}
		}
	}
	return entries
}

func (w *windows) serve(fields ...string) []string {
	switch fields[0] {
	case "finish":
		w.stdout = fields[2]
		return []string{""}
	case "now":
		return []string{"", "1772442000000", "0"}
	case "env":
		return []string{"", ""}
	case "run":
		return []string{"not-found", "no programs here"}
	}
	path := fields[1]
	if strings.HasPrefix(path, "/proc/") {
		return []string{"not-found", ""}
	}
	if volume := w.dir[:2]; strings.Contains(path, `\`) || !strings.EqualFold(path[:2], volume) {
		w.t.Fatalf("%s was given %q, which is not a slashed path on %s", fields[0], path, volume)
	}
	content, isFile := w.files[strings.ToLower(path)]
	entries := w.list(path)
	switch action := fields[0]; {
	case action == "replace", action == "claim":
		w.write(path, fields[3])
	case action == "remove", action == "release":
		delete(w.files, strings.ToLower(path))
	case action == "mkdir":
	case action == "resolve":
		return []string{"", path}
	case action == "read" && isFile:
		return []string{"", content}
	case action == "stat" && isFile:
		return []string{"", "file", strconv.Itoa(len(content)), "0", "", "1"}
	case action == "stat" && entries != nil:
		return []string{"", "dir", "0", "0", "", "1"}
	case action == "list" && entries != nil:
		return append([]string{""}, entries...)
	default:
		return []string{"not-found", ""}
	}
	return []string{""}
}

func (w *windows) must(args ...string) *jsondoc.Object {
	w.t.Helper()
	request := []string{"interface", "1", "system", "windows", "dir", w.dir, "pid", "7", "arg", "--json"}
	for _, arg := range args {
		request = append(request, "arg", arg)
	}
	cli.Serve(w.serve, request)
	contains(w.t, w.stdout, `{"ok":true`)
	envelope, _ := jsondoc.Parse(w.stdout)
	return envelope.(*jsondoc.Object).Child("data")
}

func TestWindowsPathsWorkAsInputAndAreStoredWithSlashes(t *testing.T) {
	back := func(path string) string { return strings.ReplaceAll(path, "/", `\`) }
	for _, c := range []struct{ root, typed string }{
		{"C:/Users/My Work", `.\`},
		{"C:/Users/My Work", `c:\Users\My Work\`},
		{"C:/Users/My Work", `C:/users/my work\`},
		{"C:/Users/My Work", `\Users\My Work\`},
		{"D:", `D:\`},
		{"//server/share/work", `\\server\share\work\`},
	} {
		t.Run(c.typed, func(t *testing.T) {
			w := &windows{t: t, dir: c.root + "/", files: map[string]string{}, names: map[string]string{}}
			w.write(c.root+"/"+specFile, "# Demo\r\n")
			w.write(c.root+"/"+planFile, strings.ReplaceAll(swap(t, planOf(chain(7)...), specFile, back(specFile)), "\n", "\r\n"))
			equal(t, jsondoc.Compact(w.must("structure", c.typed+back(planFile)).Get("warnings")), "[]")

			logPath := w.must("log", "init", c.typed+back(indexFile)).Text("logPath")
			equal(t, logPath[1:], strings.TrimPrefix(strings.ReplaceAll(c.typed, `\`, "/")+logFile, "./")[1:])
			for _, phase := range []string{`execution-plan\phase-2.md`, c.typed + back(layoutDir) + "phase-2.md"} {
				equal(t, w.must("log", "update", c.typed+back(dir)+`\`, phase, "BLOCKED", "--task", "T4").Text("phaseFile"), "execution-plan/phase-2.md")
			}
			log := w.files[strings.ToLower(c.root+"/"+logFile)]
			contains(t, log, `"plan_dir": "`+dir+`"`, `"BLOCKED"`)
			lacks(t, log, `\`)
		})
	}
}
