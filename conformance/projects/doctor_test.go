package projects

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"pocketto/conformance/native"
	"pocketto/core/api"
)

const (
	piSettings = "../home/.pi/agent/settings.json"
	plugins    = "../home/.claude/plugins/installed_plugins.json"
	lockFile   = "docs/pocket/plans/a/log.json.projection-lock.guard"
)

func install(p *native.Project, dir string) {
	p.Write(dir+"/package.json", `{"name": "pocketto-wasi", "version": "`+api.Version+`"}`)
	p.Write(dir+"/wasm/pocketto.wasm", "\x00asm\x01\x00\x00\x00")
}

// complaints lists the checks that did not pass, and requires a fix for each.
func complaints(t *testing.T, result native.Result) string {
	var found []string
	for _, check := range result.Data.Children("checks") {
		if check.Text("status") != "ok" {
			found = append(found, check.Text("name")+" "+check.Text("status"))
			equal(t, check.Text("fix") != "", true)
		}
	}
	return strings.Join(found, ", ")
}

func TestDoctorFindsEachFault(t *testing.T) {
	const ours = "../home/pocketto"
	owner := func(pid int) string {
		return fmt.Sprintf(`{"owner_id": "00000000-0000-4000-8000-000000000000", "owner_pid": %d}`, pid)
	}
	for name, c := range map[string]struct{ file, text, found string }{
		"nothing wrong":           {"README.md", "", ""},
		"in no agent":             {piSettings, "{}", "agent warn"},
		"damaged settings":        {piSettings, "{", "settings warn, agent warn"},
		"another release":         {ours + "/package.json", `{"name": "pocketto-wasi", "version": "0.0.1"}`, "agent warn"},
		"a spoilt module":         {ours + "/wasm/pocketto.wasm", "version https://git-lfs", "module fail"},
		"pocketto-pi in Pi":       {".pi/settings.json", `{"packages": [{"source": "npm:pocketto-pi@4.1.0"}]}`, "pocketto-pi fail"},
		"pocketto-pi as a plugin": {plugins, `{"plugins": {"pocketto@pocketto": [{"scope": "user", "installPath": "/gone"}]}}`, "pocketto-pi fail"},
		"another project's":       {plugins, `{"plugins": {"pocketto@pocketto": [{"projectPath": "/other", "installPath": "/gone"}]}}`, ""},
		"a copied skill":          {".agents/skills/hotfix/SKILL.md", "npx -y pocketto-pi edu", "pocketto-pi fail"},
		"ignored records":         {".gitignore", "docs/\n", "records warn"},
		"a dead owner's lock":     {lockFile, owner(1 << 30), "locks warn"},
		"a held lock":             {lockFile, owner(os.Getpid()), "locks warn"},
		"an empty lock":           {lockFile, "", "locks fail"},
		"a damaged adapter":       {".pocket/lifecycle-adapter.json", "{", "adapter fail"},
		"a damaged profile":       {"CLAUDE.md", heading, "education fail"},
	} {
		t.Run(name, func(t *testing.T) {
			p := native.New(t)
			p.Init()
			install(p, ours)
			p.Write(piSettings, `{"packages": ["../../pocketto"]}`)
			p.Write(c.file, c.text)
			result, fails := p.Run("doctor", "--strict"), strings.Contains(c.found, "fail")
			equal(t, complaints(t, result), c.found)
			equal(t, result.Status == 1, fails)
			equal(t, result.Data.Bool("ok"), !fails)
		})
	}
}

func TestDoctorFindsThePackageWhereverPiKeepsIt(t *testing.T) {
	for source, dir := range map[string]string{
		"npm:pocketto-wasi@file:/tmp/a.tgz":     "npm/node_modules/pocketto-wasi",
		"git:example.com/team/pocketto@v1":      "git/example.com/team/pocketto",
		"git:git@example.com:team/pocketto.git": "git/example.com/team/pocketto",
		"https://example.com/team/pocketto":     "git/example.com/team/pocketto",
		"git:git://127.0.0.1:9418/team/p":       "git/127.0.0.1/team/p",
		"~/.pi/agent/mine":                      "mine",
	} {
		p := native.New(t)
		install(p, "../home/.pi/agent/"+dir)
		p.Write(piSettings, `{"packages": ["`+source+`"]}`)
		equal(t, source+": "+complaints(t, p.Run("doctor")), source+": git fail")
	}
}

func TestDoctorSaysWhenGitOrThePluginsNodeIsMissing(t *testing.T) {
	p := native.New(t)
	p.Init()
	install(p, "../home/plugin")
	p.Write(plugins, fmt.Sprintf(`{"plugins": {"pocketto@pocketto-wasi": [{"installPath": %q}]}}`, p.Path("../home/plugin")))
	p.Env[0] = "PATH=" + p.Dir
	equal(t, complaints(t, p.Run("doctor")), "node fail, git fail, shell fail")
}
