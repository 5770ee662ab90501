package projects

import (
	"os"
	"slices"
	"strings"
	"testing"

	"pocketto/conformance/native"
	"pocketto/core/base/world"
	"pocketto/host"
)

// The lines that matter of the batch files that npm and pnpm write.
const (
	npmShim = `IF EXIST "%dp0%\node.exe" (` + "\r\n)\r\n" +
		`endLocal & goto #_undefined_# 2>NUL || title %COMSPEC% & "%_prog%"  "%dp0%\node_modules\pi\cli.js" %*` + "\r\n"
	pnpmShim = `@IF EXIST "%~dp0\node.exe" (` + "\r\n" + `  "%~dp0\node.exe"  "%~dp0\..\store\cli.js" %*` + "\r\n)\r\n"
)

// The core is told that it is on Windows, and the programs that it asks for are noted and not started.
func TestOnWindowsNpmsBatchFileIsReadAndNeverRun(t *testing.T) {
	for name, c := range map[string]struct {
		files map[string]string
		argv  string
	}{
		"npm":           {map[string]string{"b & c/pi.cmd": npmShim}, "node|b & c/node_modules/pi/cli.js"},
		"pnpm":          {map[string]string{"a/pi.cmd": pnpmShim}, "node|store/cli.js"},
		"its own Node":  {map[string]string{"a/pi.cmd": npmShim, "a/node.exe": ""}, "a/node.exe|a/node_modules/pi/cli.js"},
		"a binary":      {map[string]string{"a/pi.cmd": `"%dp0%\pi\pi.exe"   %*`}, "a/pi/pi.exe"},
		"pi.exe first":  {map[string]string{"a/pi.exe": "", "b & c/pi.cmd": npmShim}, "pi"},
		"another batch": {map[string]string{"a/pi.cmd": `python "%dp0%\pi.py" %*`}, "pi"},
		"the project's": {map[string]string{"pi.cmd": npmShim}, "pi"},
	} {
		t.Run(name, func(t *testing.T) {
			p := native.New(t)
			for file, text := range c.files {
				p.Write(file, text)
			}
			p.Env = append(slices.DeleteFunc(p.Env, func(setting string) bool { return strings.HasPrefix(setting, "PATH=") }),
				"PATH=.;"+p.Path("a")+";"+p.Path("b & c"))
			var started []string
			p.Call(host.Request{Args: []string{"setup-extensions"}}, func(real world.Host, request []string) world.Host {
				request[slices.Index(request, "system")+1] = "windows"
				return func(fields ...string) []string {
					if fields[0] != "run" {
						return real(fields...)
					}
					started = append(started, strings.ReplaceAll(strings.Join(fields[7:], "|"), p.Dir+string(os.PathSeparator), ""))
					return []string{"", world.Exited, "0", "1.11.0", ""}
				}
			})
			equal(t, started[0], c.argv+"|--version")
			equal(t, started[1], c.argv+"|install|npm:@juicesharp/rpiv-ask-user-question")
		})
	}
}
