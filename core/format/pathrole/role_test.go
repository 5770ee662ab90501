package pathrole

import (
	"strings"
	"testing"
)

func TestRoles(t *testing.T) {
	declared := []string{"checks/smoke.sh", "probes/*.lua"}
	for role, files := range map[Role]string{
		Test: `a_test.go pkg/testdata/go.mod src/a.test.tsx e2e/login.ts src/__snapshots__/a.snap tests/conftest.py
			test_a.py tests/cli.rs src/tests.rs src/test/java/A.java ParserTest.kt spec/a_spec.rb checks/smoke.sh
			probes/a.lua test/fixtures/app/package.json a.spec.ts-snapshots/home.png`,
		Runner:   `vitest.config.ts web/jest.config.cjs e2e/playwright.config.ts pytest.ini .mocharc.yml`,
		Manifest: `package.json e2e/package.json go.sum crates/a/Cargo.toml pyproject.toml requirements-dev.txt Makefile`,
		Code: `main.go src/latest.ts contest/a.py Contest.java src/lib.rs attest.go checks/other.sh README.md
			docs/test-plan.md src/testimonial.js`,
	} {
		for file := range strings.FieldsSeq(files) {
			if got := Of(file, declared); got != role {
				t.Errorf("%s is %s, want %s", file, got, role)
			}
		}
	}
}
