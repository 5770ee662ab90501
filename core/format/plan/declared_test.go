package plan

import (
	"path"
	"testing"

	"pgregory.net/rapid"
)

func TestWhatADeclaredPathCovers(t *testing.T) {
	for _, c := range []struct {
		declared, file string
		want           bool
	}{
		{"*.md", "README.md", true},
		{"*.md", "main.go", false},
		{"*.md", "docs/guide.md", false},
		{"**/*.md", "docs/guide.md", true},
		{"src/**/*.{ts,tsx}", "src/a/b/page.tsx", true},
		{"src/**/*.{ts,tsx}", "src/a/b/page.css", false},
		{"src/*", "src/a/b.ts", true},
		{"src", "src/a/b.ts", true},
		{"src", "src-old/b.ts", false},
		{".", "anything", true},
		{"app/[id]/page.tsx", "app/[id]/page.tsx", true},
		{"app/[id]/*.tsx", "app/[id]/page.tsx", true},
		{"app/*/[id].tsx", "app/shop/i.tsx", false},
		{"src/{a,b", "src/c", true},
		{"src/*a*a*a*a*a*a*a*a*b", "src/c", true},
	} {
		if got := Covers(c.declared, c.file); got != c.want {
			t.Errorf("%s covers %s: %v", c.declared, c.file, got)
		}
	}
}

func TestWhichDeclaredPathsOverlap(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"*.md", "src/main.go", false},
		{"*.md", "src", false},
		{"*.md", "src/*.go", false},
		{"*.md", "Readme.MD", true},
		{"**/*.md", "src", true},
		{"**/*.md", "src/main.go", false},
		{"src/a*", "src/*b", true},
		{"src/*.go", "docs/*.go", false},
		{"src/a.go", "src/b.go", false},
		{"src", "src/*.go", true},
	} {
		if got := Overlap(c.a, c.b); got != c.want || Overlap(c.b, c.a) != got {
			t.Errorf("%s overlaps %s: %v", c.a, c.b, got)
		}
	}
}

func TestPathsThatCoverOneFileOverlap(t *testing.T) {
	declared := rapid.StringMatching(`(([ab*]|\*\*|\{a,b\})/){0,2}([ab*]|\*\.x|a\.x)`)
	rapid.Check(t, func(t *rapid.T) {
		a, b := declared.Draw(t, "a"), declared.Draw(t, "b")
		for _, dir := range []string{"", "a", "b", "a/a", "a/b", "b/a", "a/b/a"} {
			if file := path.Join(dir, "a.x"); Covers(a, file) && Covers(b, file) && !Overlap(a, b) {
				t.Fatalf("both cover %s", file)
			}
		}
	})
}
