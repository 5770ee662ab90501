package secret

import (
	"strings"
	"testing"
)

func TestAValueIsRedactedByItsName(t *testing.T) {
	for text, want := range map[string]string{
		"has DB_PASSWORD=hunter2hunter2.":                                      "has DB_PASSWORD=[redacted].",
		"`export API_KEY=swordfish`":                                           "`export API_KEY=[redacted]`",
		`password = "correcthorse";`:                                           `password = "[redacted]";`,
		`{"clientSecret": "s3cr3t-value"}`:                                     `{"clientSecret": "[redacted]"}`,
		`os.environ["API_TOKEN"] = "Zq9x81723abc"`:                             `os.environ["API_TOKEN"] = "[redacted]"`,
		`password: str = "Zq9xhunter2"`:                                        `password: str = "[redacted]"`,
		"run --password Zq9xpass1 now":                                         "run --password [redacted] now",
		"curl -s -u admin:Zq9xpass1 x":                                         "curl -s -u admin:[redacted] x",
		"AccountKey=Zq9x/ab+cdEF==;a=b":                                        "AccountKey=[redacted];a=b",
		"hf_" + strings.Repeat("aB", 17):                                       "[redacted]",
		"https://hooks.slack.com/services/T01/B01/" + strings.Repeat("aB", 12): "https://[redacted]",
		"password: hunter2hunter2":                                             "password: [redacted]",
		"/a?access_token=a1b2c3d4e5f6g7&b=1":                                   "/a?access_token=[redacted]&b=1",
		"Authorization: Bearer abcdef0123456789abcdef0123456789":               "Authorization: Bearer [redacted]",
		"-H 'authorization: Basic bWU6aHVudGVyMg=='":                           "-H 'authorization: Basic [redacted]'",
	} {
		if got := Redact(text); got != want || Redact(got) != got {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestCodeThatHandlesASecretIsKept(t *testing.T) {
	for _, text := range []string{
		"password = req.body.password", "DB_PASSWORD=$DB_PASSWORD", "TOKEN=${{ secrets.TOKEN }}", "password: string",
		"API_KEY=process.env.API_KEY", "token = sha256sum(x)", "password === password2", "password = password2",
		"Authorization: Bearer ${token}", "Bearer authentication", `{password: "Password"}`, "secret = base64Secret",
		"the token: 3f2a9c1d0b", "at 0123456789abcdef0123456789abcdef01234567", "max_tokens=1000000", "token.go:120",
		"Authorization: Bearer YOUR_API_TOKEN", "password=hashedPassword", "the --password option",
		"password: str = read_password()", `env["TOKEN"] = token`, "curl -u me:$PASS x", "docker run -u 1000:1000",
		"--token 3f2a9c1d0b", "hf_hub_download",
	} {
		if got := Redact(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}
