package world

import "testing"

func TestVersionsCompareByNumber(t *testing.T) {
	for text, older := range map[string]bool{
		"git version 2.25.1": true, "git version 2.9.5": true, "git version 1.99.0": true,
		"git version 2.24.3 (Apple Git-128)": true, "git version 2.26.2.windows.1": true, "v2.26.0-rc1": true,
		"git version 2.27.0": false, "git version 2.100.1": false, "git version 3.0.0": false, "2.27": false,
		"git version unknown": false, "": false,
	} {
		if Older(text, "2.27.0") != older {
			t.Errorf("%q: older is not %v", text, older)
		}
	}
}
