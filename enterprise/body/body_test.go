package body

import (
	"flag"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	renderer "github.com/yuin/goldmark/v2/renderer/html"
	"pgregory.net/rapid"

	"pocketto/core/format/execlog"
)

// The command line can still choose others.
func init() { _, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "500") }

// hostile is text made of the pieces that GitHub or Markdown act on.
var hostile = rapid.Custom(func(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{
		"@", "user", "#", "7", "fixes ", "GH", "-", "https://github.com/a/b/issues", "/", `\`, "&", "&#64;", "&commat;", "&num;", "amp;", "|", "<", "!", "[a](b)",
		TasklistMarker, stackStart, stackEnd, "<!--", "</details>", "<script>", "`", "```", "~~~~", "\n", "\r", "\n\n", "  ", "- ", "> ", "1. ", "*", "_", "\x00", "\x1b", "\xff", "語",
		"`@user`", "`<script>`", "    ", "[", "]", "](", "][", "]: ", ")", `"`, "[^1]: ", "www.a.b/", "\n-|-\n",
	}), 0, 14).Draw(t, "pieces"), "")
})

func render(t *rapid.T, body string) string {
	var out strings.Builder
	document := parser.New(parser.WithExtensions(extension.NewTableParser(), extension.NewLinkifyParser(), extension.NewFootnoteParser())).Parse([]byte(body))
	if err := renderer.New(renderer.WithUnsafe(), renderer.WithExtensions(extension.NewTableHTMLRenderer())).Render(&out, []byte(body), document); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

var (
	effect = regexp.MustCompile(`(?i)@\w|(#|GH-|/issues/)7|<img|<script|</details`)
	inCode = regexp.MustCompile(`(?s)<code[^>]*>.*?</code>`)
	// A squash merge makes a commit message of the body's bytes.
	closing = regexp.MustCompile(`fixes\s+(#|GH-|\S+/issues/)7`)
)

func TestNoTextNotifiesLinksOrBreaksOutOfItsPlace(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := hostile.Draw(t, "text")
		log := execlog.New("plan", "2026-03-02", "")
		log.Arrange([]execlog.Outline{{File: text, Tasks: []execlog.Entry{{ID: "T1", Name: text}}}}, false)
		for _, c := range []struct {
			body, end      string
			markers, cells int
		}{
			{Pull{What: text, Why: text, HowToTest: text, Issue: 1}.String(), "<p>refs #1</p>", 0, 0},
			{Stack{Base: text, Phase: 1, Phases: 1}.Opening(text, text, 1), "<p>closes #1</p>", 2, 0},
			{Thread(Finding{Description: text}, Mark{Fingerprint: "0123456789abcdef"}), "<!-- pocket-fp:0123456789abcdef -->", 2, 0},
			{Summary{Verdicts: []Verdict{{text, text, text, text}}, Findings: []Finding{{text, text, text, text, true}, {Description: "end"}}}.String(), "end</li>\n</ul>", 1, 2},
			{Tasklist(log, text), "</table>", 1, 4},
			{Issue{Title: text, Context: text, Approach: text, Criteria: Bullets([]string{text}), OutOfScope: "- end"}.String(), "<li>end</li>\n</ul>", 0, 0},
		} {
			page := render(t, c.body)
			shown := html.UnescapeString(strings.ReplaceAll(inCode.ReplaceAllString(page, " "), "&lt;", " "))
			if found := effect.FindString(shown) + closing.FindString(c.body); found != "" || strings.Count(c.body, "<!-- pocket-") != c.markers || strings.Count(page, "<!--") != c.markers ||
				c.cells > 0 && strings.Count(page, "<td>") != c.cells || !strings.HasSuffix(strings.TrimSpace(page), c.end) {
				t.Fatalf("the text took effect (%q):\n%s\n%s", found, c.body, page)
			}
		}
	})
}

func TestCodeIsCopiedByteForByte(t *testing.T) {
	const command = "npm i @scope/pkg && sh test/split.sh < in.txt | grep '#123 &copy; ![ [^a] <!-- x'"
	for _, text := range []string{
		"```sh\n" + command + "\n\tmake\n```", "~~~\n" + command, "Run:\n\n    " + command, "1. Run\n   ```\n   " + command + "\n   ```",
		"> ```\n> " + command + "\n> ```", "Ask @user, see [this](https://example.com), `a` and `" + command + "`.",
	} {
		if body := (Pull{HowToTest: text}).String(); !strings.Contains(body, command) || strings.Contains(body, "@user") {
			t.Errorf("%q became %q", text, body)
		}
	}
	if got := inline("Run `"+command+"` as *@user*", 200); got != "Run `"+command+"` as \\*@"+gap+"user\\*" {
		t.Errorf("the line became %q", got)
	}
}

func TestCodeHoldsNoMarkerAndClosesNoIssue(t *testing.T) {
	for _, text := range []string{stackEnd, "<!--pocket-fp:0123456789abcdef -->", "Fixes: #7", "closes acme/demo#7"} {
		for _, quoted := range []string{"```\n" + text + "\n```", "`" + text + "`"} {
			if body := (Pull{What: quoted}).String() + inline(quoted, 200) + code(text); strings.Contains(body, text) {
				t.Errorf("%q is in %q", text, body)
			}
		}
	}
}

func TestASpecStaysInsideItsFence(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		body := PlanIssue("plan", "spec.md", "Spec "+hostile.Draw(t, "spec"))
		_, rest, _ := strings.Cut(render(t, body), "</code></pre>\n")
		if rest != "</details>\n" || strings.Count(body, "<!-- pocket-") != 1 {
			t.Fatalf("the spec got out:\n%s", body)
		}
	})
}

func TestAnIssueShowsTheSectionsThatItsSpecHas(t *testing.T) {
	for spec, want := range map[string]string{
		"## Scope\n### In-Scope\n- a\n### Out-of-Scope\n\n- b\n<!-- private -->\n## Dependencies\nc": "## Out of Scope\n- b\n\n",
		"## Scope\n**Out of scope:**\n- b\n\n**In scope:**\n- a":                                     "## Out of Scope\n- b\n\n",
		"```\n## Summary\nx\n```\n## 3. Acceptance criteria\n### Rule\nb\n## Notes\nc":               "## Acceptance Criteria\n### Rule\nb\n\n",
		"No headings.": "",
	} {
		_, rest, _ := strings.Cut(PlanIssue("plan", "spec.md", spec), "`spec.md`.\n\n")
		if got, _, _ := strings.Cut(rest, "<details>"); got != want {
			t.Errorf("%q gave %q", spec, got)
		}
	}
}

func TestEveryBodyFitsGitHubsLimit(t *testing.T) {
	for _, unit := range []string{"@|", "`", "- 語\n"} {
		text := strings.Repeat(unit, 70_000)
		short := text[:600]
		log := execlog.New("plan", "2026-03-02", "")
		tasks := make([]execlog.Entry, 400)
		for i := range tasks {
			tasks[i] = execlog.Entry{ID: "T" + strconv.Itoa(i), Name: short}
		}
		log.Arrange([]execlog.Outline{{File: "phase-1.md", Tasks: tasks}}, false)
		list := slices.Repeat([]string{short}, 100)
		for name, body := range map[string]string{
			"issue":    Issue{Title: text, Context: text, Approach: text, Criteria: Bullets(list), OutOfScope: Bullets(list), Spec: text}.String(),
			"pull":     Pull{What: text, Why: text, HowToTest: text, Issue: 1, Files: 21}.String(),
			"stack":    Stack{}.Opening(text, "a.md", 1),
			"thread":   Thread(Finding{Description: text}, Mark{}),
			"summary":  Summary{Verdicts: slices.Repeat([]Verdict{{Task: "T1", Word: "FAIL"}}, 5000), Findings: slices.Repeat([]Finding{{"T1", "Minor", short, short, false}}, 100)}.String(),
			"tasklist": Tasklist(log, "plan"),
		} {
			if length(body) > Limit || length(body) < Limit/4 || !strings.Contains(body, "The rest is in") {
				t.Errorf("the %s of %q has %d characters, or no pointer", name, unit, length(body))
			}
		}
	}
}
