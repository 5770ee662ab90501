//go:build unix

package conformance

import (
	"slices"
	"testing"
)

func TestOnlyTheGoCommandLineEntersTheSandbox(t *testing.T) {
	onBothHosts(t, "", func(p *probe) {
		if request := p.expect(unchecked("request", "--", "--sandbox"))[0]; slices.Contains(request, "sandbox") {
			p.Errorf("an operand entered the sandbox: %q", request)
		}
		replies := p.expect(unchecked("request", "--sandbox"), unchecked("env", "SHAPE"))
		request, want := replies[0], p.host == "go"
		flagged, confined := slices.Equal(request[len(request)-2:], []string{"sandbox", "1"}), replies[1][0] == "denied"
		if flagged != want || confined != want || !slices.Contains(request, "--sandbox") {
			p.Errorf("got %q", replies)
		}
	})
}
