package system_test

import (
	"testing"

	"pocketto/host/system"
)

func TestMalformedPrimitivesAreErrors(t *testing.T) {
	call := system.NewCall(t.Context(), system.Options{})
	defer call.Close()
	for _, fields := range [][]string{
		nil,
		{"read", "/file"},
		{"read", "/file", "-1"},
		{"sleep", "soon"},
		{"run", "/", "", "0", "9", "", "1", "A=b"},
	} {
		if reply := call.Serve(fields...); reply[0] != "io" {
			t.Errorf("%q gave %q", fields, reply)
		}
	}
}
