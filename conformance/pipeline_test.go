package conformance

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"pocketto/conformance/native"
	"pocketto/conformance/pipeline"
	"pocketto/conformance/testbed"
)

// hostRunner starts a real host for each command.
type hostRunner struct {
	host    string
	project *native.Project
}

func (r hostRunner) Run(args []string, input string) string {
	command := exec.Command(hostProgram(r.host), args...)
	command.Dir, command.Env = r.project.Dir, append([]string{testbed.CacheSetting()}, r.project.Env...)
	command.Stdin, command.Stderr = strings.NewReader(input), os.Stderr
	output, _ := command.Output() // a failing test exits 1, and the driver reads the envelope
	return string(output)
}

func TestADriverTakesTwelveTasksToTheCloseoutInBothHosts(t *testing.T) {
	t.Parallel()
	buildGoHost(t)
	outcomes := map[string]string{}
	for _, host := range []string{"go", "node"} {
		t.Run(host, func(t *testing.T) {
			project := native.New(t)
			pipeline.TellStory(pipeline.Driver{T: t, Runner: hostRunner{host, project}, Team: pipeline.Story(project)})
			outcomes[host] = project.Git("log", "--format=%H %s")
		})
	}
	if len(outcomes) == 2 && outcomes["go"] != outcomes["node"] {
		t.Errorf("the hosts made different histories:\n%s", difference("go", outcomes["go"], "node", outcomes["node"]))
	}
}
