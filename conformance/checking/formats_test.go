package checking

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/xeipuuv/gojsonschema"

	"pocketto/conformance/native"
	"pocketto/core/command/check"
)

const hostileDir = "docs/pocket/plans/a,b: é%\n::error::forged"

// hostile has findings that quote text meant to be taken for commands.
func hostile(t *testing.T) *native.Project {
	p := example(t)
	p.Write(hostileDir+"/execution-plan.md", p.Read(planFile))
	p.Must("structure", hostileDir+"/execution-plan.md")
	replace(t, p, hostileDir+"/execution-plan.md", "Limit the rows [", "Cap\"] ``` <img> the rows [")
	replace(t, p, planFile, "[depends: T7]", "[depends: \x1b]0;title\x07 ##\u2028::stop-commands::x %0A \u009b2J] ##[error] ##[group][x]")
	replace(t, p, planFile, "Task 7:", "Task 6:")
	return p
}

func TestTextFromAPlanForgesNothing(t *testing.T) {
	p := hostile(t)
	ours := regexp.MustCompile(`^::(error|warning) file=[^,:]+,(line=\d+,col=\d+,)?title=[a-z-]+::`)
	for _, format := range []string{"text", "github", "markdown"} {
		output, commands := text(p, "--format", format), 0
		if strings.ContainsAny(output, "\x1b\x07\u009b\r\u2028") || strings.Contains(output, "##[") || strings.Contains(output, "<img>") {
			t.Errorf("%s lets an escape through:\n%q", format, output)
		}
		for line := range strings.Lines(output) {
			if strings.HasPrefix(strings.TrimSpace(line), "::") {
				if commands++; !ours.MatchString(line) {
					t.Errorf("%s has the command %q", format, line)
				}
			}
		}
		if want := len(p.Must("check").List("findings")); format == "github" && commands != want {
			t.Errorf("%d annotations for %d findings", commands, want)
		}
	}
}

// sarifSchema is the 2.1.0 schema as go-sarif ships it. Its own Validate checks
// its structs and not our bytes, so the text is taken from its source.
func sarifSchema(t *testing.T) *gojsonschema.Schema {
	dir, err := exec.Command("go", "list", "-f", "{{.Dir}}", reflect.TypeFor[sarif.Report]().PkgPath()).Output()
	must(t, err)
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	must(t, err)
	schema, err := gojsonschema.NewSchema(gojsonschema.NewBytesLoader(source[bytes.IndexByte(source, '`')+1 : bytes.LastIndexByte(source, '`')]))
	must(t, err)
	return schema
}

func TestSARIFIsValid(t *testing.T) {
	schema := sarifSchema(t)
	faults := func(output string) []gojsonschema.ResultError {
		result, err := schema.Validate(gojsonschema.NewStringLoader(output))
		must(t, err)
		return result.Errors()
	}
	for name, p := range map[string]*native.Project{"hostile": hostile(t), "clean": example(t), "empty": native.New(t)} {
		output := text(p, "--format", "sarif")
		report, err := sarif.FromString(output)
		must(t, err)
		if found := faults(output); len(found) > 0 {
			t.Errorf("%s: %v", name, found)
		}
		if got, want := len(report.Runs[0].Results), len(p.Must("check").List("findings")); got != want {
			t.Errorf("%s: %d results for %d findings", name, got, want)
		}
	}
	if len(faults(strings.Replace(text(hostile(t), "--format", "sarif"), `"level": "error"`, `"level": "fatal"`, 1))) == 0 {
		t.Error("the schema accepts anything")
	}
}

func TestCodeHostsGetPathsFromTheTop(t *testing.T) {
	p := example(t)
	replace(t, p, planFile, "tasks:** 8", "tasks:** 9")
	inside := p.In("docs/pocket")
	if got := text(inside, "--format", "github"); !strings.HasPrefix(got, "::warning file="+planFile+",line=6,col=18,title=task-total::") {
		t.Errorf("got %s", got)
	}
	var envelope struct {
		Data struct{ Findings []struct{ File string } }
	}
	must(t, json.Unmarshal([]byte(text(inside, "--format", "json")), &envelope))
	expect(t, []string{envelope.Data.Findings[0].File}, strings.TrimPrefix(planFile, "docs/pocket/"))
}

func TestSARIFRulesHaveWhatCodeScanningRequires(t *testing.T) {
	report, err := sarif.FromString(text(example(t), "--format", "sarif"))
	must(t, err)
	rules := report.Runs[0].Tool.Driver.Rules
	if len(rules) != len(check.Rules) {
		t.Fatalf("%d rules of %d", len(rules), len(check.Rules))
	}
	for _, rule := range rules {
		for _, message := range []*sarif.MultiformatMessageString{rule.ShortDescription, rule.FullDescription, rule.Help} {
			if message == nil || *message.Text == "" || len(*message.Text) > 1024 {
				t.Errorf("%s lacks a description or its help, or one is past GitHub's limit", *rule.ID)
			}
		}
	}
}

func TestTheJobSummaryListsEveryFindingWithErrorsFirst(t *testing.T) {
	p := example(t)
	replace(t, p, planFile, "tasks:** 8", "tasks:** 9")
	clean := p.Read(planFile)
	for _, count := range []int{25, 4000} {
		broken := strings.Repeat("### Task 8b: A | B\n\n", 25)
		for i := range count / 25 {
			p.Write(fmt.Sprintf("docs/pocket/plans/copy-%d/execution-plan.md", i),
				strings.Replace(clean, "### Task 8:", broken+"### Task 8:", 1))
		}
		summary := text(p, "--format", "markdown")
		rows := regexp.MustCompile(`(?m)^\| (error|warning) \|.*`).FindAllString(summary, -1)
		unlisted := len(p.Must("check").List("findings")) - len(rows)
		if count == 25 && unlisted != 0 || len(summary) > 1<<20 {
			t.Fatalf("%d findings are left out of %d bytes", unlisted, len(summary))
		}
		if count > 25 && !strings.Contains(summary, fmt.Sprintf("has the other %d findings.", unlisted)) {
			t.Errorf("the %d findings that do not fit are not counted", unlisted)
		}
		if !slices.IsSortedFunc(rows, func(a, b string) int { return strings.Compare(a[:3], b[:3]) }) {
			t.Error("a warning comes before an error")
		}
		cells := strings.Split(strings.ReplaceAll(rows[0], `\|`, ""), "|")
		if len(cells) != 7 || !strings.Contains(cells[3], "/execution-plan.md:") {
			t.Errorf("the first row is %s", rows[0])
		}
	}
}
