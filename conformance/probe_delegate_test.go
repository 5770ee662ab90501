//go:build unix

package conformance

import "testing"

func TestCoresModuleCannotStartGH(t *testing.T) {
	setup := `mkdir bin; printf '#!/bin/sh\necho started\n' > bin/gh; chmod +x bin/gh; cp bin/gh bin/GH.exe; cp bin/gh bin/sigh`
	onBothHosts(t, setup, func(p *probe) {
		onPath := program{dir: "./", limit: 1000, settings: []string{"PATH=" + p.dir + "/bin"}}
		p.expect(
			onPath.run("gh").fails("denied"),
			usual.run("./bin/gh").fails("denied"),
			usual.run("./bin/GH.exe").fails("denied"),
			onPath.run("sigh").gives("exited", "0", "started\n", ""),
		)
	})
}

func TestDelegate(t *testing.T) {
	onBothHosts(t, "", func(p *probe) {
		p.expect(do("delegate", "./", "600000", "another protocol").gives("exited", "3", "", ""))
		if reply := p.expect(unchecked("request", "--sandbox"), unchecked("delegate", "./", "600000", "a"))[1]; (reply[0] == "denied") != (p.host == "go") {
			p.Errorf("with --sandbox: %q", reply)
		}
	})
}
