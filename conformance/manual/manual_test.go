// Package manual holds the README and docs/ to the product.
package manual

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"pocketto/conformance/story"
	"pocketto/conformance/testbed"
)

const root = "../.."

func read(t *testing.T, parts ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(parts...))
	story.Check(t, err)
	return string(content)
}

func TestTheReadmesCommandPrintsWhatItShows(t *testing.T) {
	testbed.Long(t)
	shown := regexp.MustCompile("(?s)```console\n\\$ (.*?)\n(.*?)```").FindStringSubmatch(read(t, root, "README.md"))
	here := strings.NewReplacer("/tmp/tally", filepath.Join(t.TempDir(), "tally"))
	command := exec.Command("sh", "-c", here.Replace(shown[1]))
	command.Dir, command.Env = root, append(os.Environ(), "GIT_CEILING_DIRECTORIES="+os.TempDir())
	if output, err := command.CombinedOutput(); err != nil || string(output) != here.Replace(shown[2]) {
		t.Errorf("it ended with %v and printed:\n%s", err, output)
	}
}

func TestEveryLinkResolvesAndEveryPageIsListed(t *testing.T) {
	pages, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	story.Check(t, err)
	link, notInAnchor := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), regexp.MustCompile(`[^\w -]`)
	for _, page := range append(pages, filepath.Join(root, "README.md"), filepath.Join(root, "CHANGELOG.md"), filepath.Join(root, "CONTRIBUTING.md")) {
		if filepath.Base(filepath.Dir(page)) == "docs" && !strings.Contains(read(t, root, "README.md"), "(docs/"+filepath.Base(page)+")") {
			t.Errorf("the README does not list %s", page)
		}
		for _, match := range link.FindAllStringSubmatch(read(t, page), -1) {
			target := page
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(page), match[1])
			}
			_, err := os.Stat(target)
			if err != nil || match[2] != "" && !strings.Contains(strings.ReplaceAll(notInAnchor.ReplaceAllString(
				strings.NewReplacer("\n#", "__", "\n", "__").Replace(strings.ToLower(read(t, target))), ""), " ", "-"), "__-"+match[2]+"__") {
				t.Errorf("%s links to %s", page, match[0])
			}
		}
	}
}

func TestEveryErrorCodeIsInTheManual(t *testing.T) {
	literal := regexp.MustCompile(`"([A-Z][A-Z0-9]+(?:_[A-Z0-9]+)+)"`)
	// Environment variables, names of git's and GitHub's, states and results.
	noCode := regexp.MustCompile(`^(POCKETTO_.*|.*_(HEAD|IDENT|PATHSPECS|CONFIG_HOME)|GIT_(DIR|COMMON_DIR|WORK_TREE|INDEX_FILE|PREFIX)|(CLAUDE_CONFIG|PI_CODING_AGENT)_DIR|` +
		`CLAUDE_CODE_GIT_BASH_PATH|GIT_CEILING_DIRECTORIES|BISECT_LOG|` +
		`NO_COLOR|CLICOLOR_FORCE|GH_DEBUG|GH_FORCE_TTY|RATE_LIMIT(ED)?|INSUFFICIENT_SCOPES|IN_PROGRESS|REVIEW_(PASS|FAIL|BLOCKED)|PHASE_PASS_(CLEAN|RESOLVED|FINDINGS)|` +
		`PHASE_(BLOCKED|ADVANCED)|ALREADY_CLOSED|NEXT_PHASE_READY|NO_FILE_CHANGES|DONE_WITH_CONCERNS|NEEDS_CONTEXT)$`)
	manual, rules := read(t, root, "docs/errors.md")+read(t, root, "docs/enterprise.md"), read(t, root, "docs/check.md")
	codes := map[string]bool{}
	for _, dir := range []string{"core", "enterprise"} {
		story.Check(t, filepath.WalkDir(filepath.Join(root, dir), func(file string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(file, ".go") && !strings.HasSuffix(file, "_test.go") {
				for _, match := range literal.FindAllStringSubmatch(read(t, file), -1) {
					codes[match[1]] = !noCode.MatchString(match[1])
				}
			}
			return err
		}))
	}
	for code, isCode := range codes {
		if isCode && !strings.Contains(manual, "`"+code+"`") && !strings.Contains(rules, "`"+strings.ReplaceAll(strings.ToLower(code), "_", "-")+"`") {
			t.Errorf("the manual lacks %s", code)
		}
	}
	for _, match := range regexp.MustCompile("`([A-Z0-9]+(?:_[A-Z0-9]+)+)`").FindAllStringSubmatch(read(t, root, "docs/errors.md"), -1) {
		if _, used := codes[match[1]]; !used {
			t.Errorf("no command gives %s", match[1])
		}
	}
}
