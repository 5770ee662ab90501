package pathrole

// The patterns are path.Match's, for one name in lower case.

// Whatever is below one of these is a fixture, even a package.json.
var fixtureFolders = []string{
	"testdata", "test_data", "test-data", "fixtures", "__fixtures__", "test-fixtures", "testfixtures",
	"__snapshots__", "*-snapshots", "__mocks__",
}

var testFolders = []string{
	"test", "tests", "__tests__", "spec", "e2e", "cypress", "androidtest", "integration_test", "*.tests",
	"testutil", "testutils", "test-utils", "test_utils", "testhelpers", "test-helpers", "test_helpers", "test-support",
}

var testNames = []string{
	"*_test.*", "*-test.*", "*.test.*", "*.test-d.*", "*.spec.*", "*-spec.*s", "*_spec.rb", "*.cy.*", "*.e2e.*",
	"test_*", "test-*", "test.*", "tests.py", "tests.rs", "*_tests.*", "conftest.py", "testutil.*", "testutils.*",
	"*.snap", "*.snapshot", "*.golden", "*.feature", "*.bats", "*.tftest.hcl",
}

// Some languages name a file for its class. The capital keeps Contest.java out.
var (
	classExtensions = []string{".java", ".kt", ".scala", ".groovy", ".cs", ".php", ".swift"}
	classSuffixes   = []string{"Test", "Tests"}
)

var runnerNames = []string{
	"vitest.config.*", "vitest.*.config.*", "vitest.workspace.*", "vitest.setup.*", "vite.config.*",
	"jest.config.*", "jest.*.config.*", "jest.setup.*", "jest-e2e.json", "setuptests.*", "babel.config.*", ".babelrc",
	"playwright.config.*", "playwright-ct.config.*", "cypress.config.*", "karma.conf.*", "ava.config.*", ".mocharc*",
	".nycrc*", ".c8rc*", "tsconfig.test.json", "tsconfig.spec.json",
	"pytest.ini", ".pytest.ini", "pytest.toml", "tox.ini", "noxfile.py", ".coveragerc",
	"nextest.toml", ".rspec", "phpunit.xml*",
}

var manifestNames = []string{
	"package.json", "package-lock.json", "npm-shrinkwrap.json", "yarn.lock", "pnpm-lock.yaml", "pnpm-workspace.yaml",
	"bun.lock", "bun.lockb", "deno.json", "deno.jsonc", "deno.lock", "tsconfig.json",
	"go.mod", "go.sum", "go.work", "go.work.sum", "cargo.toml", "cargo.lock",
	"pyproject.toml", "setup.py", "setup.cfg", "requirements*.txt", "pipfile", "pipfile.lock", "poetry.lock", "uv.lock",
	"gemfile", "gemfile.lock", "composer.json", "composer.lock", "mix.exs", "mix.lock", "pubspec.yaml", "pubspec.lock",
	"pom.xml", "build.gradle*", "settings.gradle*", "*.csproj", "package.swift",
	"makefile", "gnumakefile", "justfile", "taskfile.y*ml", "rakefile", "cmakelists.txt",
}
