package diag

import "testing"

func TestNameKeepsOnlyTheText(t *testing.T) {
	for text, want := range map[string]string{
		"Add \x1b[1;31mred\x1b[0m text":                       "Add red text",
		"\x1b[2J\x1b[?25lClear":                               "Clear",
		"A\x1b]0;title\a B":                                   "A B",
		"\x1b]8;;https://example.com\x1b\\link\x1b]8;;\x1b\\": "link",
		"\u009b31mEight bits\x1b(B\x1bc":                      "Eight bits",
		"Bell\a and back\b\x7f\x1b":                           "Bell and back",
		"Flip \u202eit":                                       "Flip \ufffdit",
		"Café [0] 日本語\t👩‍💻":                                   "Café [0] 日本語\t👩‍💻",
	} {
		if got := Name(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}
