package events

import (
	"os"
	"strings"
	"testing"

	"pocketto/conformance/story"
	"pocketto/core/base/world"
	"pocketto/host"
)

func (p project) untrusted() {
	p.t.Helper()
	p.want(p.Must(drain...), "deliveries.0.status", "pending", "deliveries.0.error.code", "ADAPTER_NOT_TRUSTED")
	p.equal(p.calls(), "[]")
}

func TestTrustEndsWithAnyChangeToWhatWouldRun(t *testing.T) {
	for name, change := range map[string]func(project){
		"the registration": func(p project) { p.replace(story.Registration, "60000", "60001") },
		"the script":       func(p project) { p.replace("../adapter.sh", "succeeded", "terminal") },
		"the interpreter": func(p project) {
			p.program("../bin/sh", `exec /bin/sh "$@"`)
			story.SetEnv(p.Project, "PATH", p.Path("../bin")+":"+os.Getenv("PATH"))
		},
		"the project": func(p project) {
			p.check(os.Rename(p.Dir, p.Path("../moved")))
			p.Dir = p.Path("../moved")
		},
		"the user":  func(p project) { story.SetEnv(p.Project, "HOME", p.Path("../tmp")) },
		"a refusal": func(p project) { p.Must("lifecycle", "trust", "--revoke") },
	} {
		t.Run(name, func(t *testing.T) {
			p := open(t, story.Approved)
			p.adapter(story.Succeed)
			change(p)
			p.untrusted()
			p.unchangedBy(func() { p.Must("lifecycle", "trust") })
			p.Must(drain...)
			p.equal(p.calls(), "[r1]")
		})
	}
}

func TestAnApprovalThatGitTracksDoesNotCount(t *testing.T) {
	p := open(t, story.Approved)
	story.SetEnv(p.Project, "XDG_CONFIG_HOME", p.Path(".config"))
	p.adapter(story.Succeed)
	p.commitAll()
	p.untrusted()
}

func TestARegistrationIsTakenNeitherFromTheSpecsFolderNorFromAboveTheProject(t *testing.T) {
	p := open(t, story.Approved)
	story.Register(p.In(spec), story.Succeed)
	p.Write("../"+story.Registration, p.Read(spec+"/"+story.Registration))
	for range 2 {
		p.refused("ADAPTER_NOT_REGISTERED", "lifecycle", "trust", spec)
		p.want(p.Must(drain...), "deliveries.0.error.code", "ADAPTER_NOT_REGISTERED")
		p.remove(".git")
	}
}

func TestAnotherUsersRegistrationDoesNotMoveTheRoot(t *testing.T) {
	p := open(t, story.Approved)
	p.moveInto("service")
	story.Register(p.In("service"), story.Succeed)
	result := p.Call(host.Request{Args: []string{"--json", "lifecycle", "trust", "service"}}, func(real world.Host, _ []string) world.Host {
		return func(call ...string) []string {
			reply := real(call...)
			if call[0] == "stat" && reply[0] == "" && strings.HasSuffix(call[1], story.Registration) {
				reply[5] = ""
			}
			return reply
		}
	})
	p.fails("ADAPTER_NOT_REGISTERED", result)
}

func TestAnAgentMustAskAndTheQuestionNamesTheProgram(t *testing.T) {
	p := open(t, story.Approved)
	story.Register(p.Project, story.Succeed)
	p.remove(".git")
	request := host.Request{Args: []string{"--json", "lifecycle", "trust"}, Agent: true}
	asked := p.In("docs").Call(request, nil)
	p.says(p.fails("DECISION_REQUIRED", asked), "adapter.sh")
	p.untrusted()
	request.Grants = []string{at(asked.Error, "details.grant")}
	p.fails("", p.In("docs").Call(request, nil))
	p.want(p.Must(drain...), "deliveries.0.status", "succeeded")
}

func TestAProgramThatCannotBeExaminedIsNotTrusted(t *testing.T) {
	p := open(t, story.Approved)
	story.Register(p.Project, story.Succeed)
	p.fails("ADAPTER_PROGRAM_MISSING", p.through(failing("stat", "/adapter.sh", "io"), "lifecycle", "trust"))
}
