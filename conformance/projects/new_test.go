package projects

import (
	"strings"
	"testing"
	"time"

	"pocketto/conformance/native"
)

func TestANewDocumentGoesInTheRightFolder(t *testing.T) {
	const old = "spec/2026-03-02-dark-mode/"
	for name, c := range map[string]struct{ existing, kind, name, file string }{
		"a spec joins its pitch":             {old + "pitch-exploration.md", "spec", "Dark Mode!", old + "dark-mode.md"},
		"a spec from the pitch's path":       {old + "pitch-exploration.md", "spec", "docs/pocket/" + old + "pitch-exploration.md", old + "dark-mode.md"},
		"an approved spec is not reused":     {old + "lifecycle.json", "spec", "dark-mode", "spec/TODAY-dark-mode/dark-mode.md"},
		"another name that ends alike":       {old + "dark-mode.md", "pitch", "mode", "spec/TODAY-mode/pitch-exploration.md"},
		"a plan takes its spec's date":       {old + "theme.md", "plan", "dark mode", "plans/2026-03-02-dark-mode/execution-plan.md"},
		"a plan from the folder's name":      {old + "theme.md", "plan", "2026-03-02-dark-mode", "plans/2026-03-02-dark-mode/execution-plan.md"},
		"a name cannot lead out":             {old + "theme.md", "research", "../../a/b", "research/TODAY-a-b/research-report.md"},
		"typographic marks separate words":   {old + "theme.md", "research", "Cache — is it “safe”", "research/TODAY-cache-is-it-safe/research-report.md"},
		"a journal entry is never rewritten": {"learning/TODAY-loops.md", "learning", "loops", "learning/TODAY-loops-2.md"},
	} {
		t.Run(name, func(t *testing.T) {
			dated := strings.NewReplacer("TODAY", time.Now().Format(time.DateOnly))
			p := native.New(t)
			p.Write("docs/pocket/"+dated.Replace(c.existing), "mine")
			equal(t, p.Must("new", c.kind, c.name).Text("file"), "docs/pocket/"+dated.Replace(c.file))
			equal(t, strings.Contains(p.Read("docs/pocket/"+dated.Replace(c.file)), "{"), false)
			equal(t, p.Read("docs/pocket/"+dated.Replace(c.existing)), "mine")
		})
	}
}

func TestATitleStaysText(t *testing.T) {
	p := native.New(t)
	text := p.Read(p.Must("new", "spec", "A <b> {date}\n## c").Text("file"))
	equal(t, text[:strings.IndexByte(text, '\n')], `# A &lt;b\> {date} \#\# c`)
}
