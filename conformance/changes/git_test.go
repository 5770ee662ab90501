package changes

import (
	"slices"
	"strings"
	"testing"
)

// unusual is configuration that changes what git's porcelain prints.
var unusual = []string{
	"diff.noprefix=true", "diff.mnemonicPrefix=true", "diff.orderFile=.git/order", "diff.renames=copies", "diff.context=9", "diff.interHunkContext=9",
	"diff.external=false", "diff.relative=true", "diff.algorithm=patience", "diff.suppressBlankEmpty=true", "log.showRoot=false", "log.showSignature=true",
	"log.diffMerges=first-parent", "log.decorate=full", "format.pretty=oneline", "color.ui=always", "core.abbrev=5", "core.quotePath=false",
}

var oddNames = []string{":colon", "abcd", "back\\slash", "line\nbreak", `quo"te`, "tab\there", "two words", "é.txt"}

func underEachConfiguration(t *testing.T, test func(s *story, configure func())) {
	for name, settings := range map[string][]string{"plain": nil, "unusual": unusual} {
		t.Run(name, func(t *testing.T) {
			s := draft(t)
			test(s, func() {
				s.Write(".git/order", "two*\n*.txt\n")
				for _, setting := range settings {
					key, value, _ := strings.Cut(setting, "=")
					s.Git("config", key, value)
				}
			})
		})
	}
}

func (s *story) writeOdd(content string) {
	for _, name := range oddNames {
		s.Write(name, content)
	}
	s.Git("add", "--", ".", ":!docs")
}

func TestFilesOfRootAndEmptyCommits(t *testing.T) {
	underEachConfiguration(t, func(s *story, configure func()) {
		s.Git("switch", "-q", "--orphan", "notes")
		s.Git("branch", "-qD", "main")
		s.Write(specFile, "# Notes\n")
		s.begin(chain(1))
		s.writeOdd("abcd\n")
		s.Git("commit", "-qm", "commit abcd")
		s.Git("commit", "-q", "--allow-empty", "--allow-empty-message", "-m", "")
		s.Commit("zzz", "last\n")
		configure()
		s.equal("files", s.audited(1), slices.Sorted(slices.Values(append(oddNames, "zzz"))))
	})
}

func TestOnlyWhatAMergeAddsIsItsOwn(t *testing.T) {
	underEachConfiguration(t, func(s *story, configure func()) {
		s.writeOdd(shared)
		s.Write("moved.txt", strings.ToUpper(shared))
		s.Git("add", "moved.txt")
		s.Git("commit", "-qm", "Odd names")
		s.Git("switch", "-qc", "notes")
		s.begin(chain(2))
		s.writeOdd("mine\n" + shared)
		s.Write("moved.txt", "mine\n"+strings.ToUpper(shared))
		s.Git("commit", "-qam", "Mine")
		s.accept(1)
		s.Git("switch", "-q", "main")
		s.writeOdd(shared + "theirs\n")
		s.Git("mv", "moved.txt", "elsewhere.txt")
		s.Git("commit", "-qm", "Theirs")
		s.Git("switch", "-q", "notes")
		s.work(2)
		s.Git("merge", "-q", "--no-edit", "main")
		configure()
		s.equal("with a clean merge", s.audited(2), []string{file(2)})

		s.writeOdd("mine\n" + strings.Replace(shared, "four", "neither's", 1) + "theirs\n")
		s.Write("added.bin", "\x00new")
		s.Git("add", "added.bin")
		s.Git("rm", "-q", "shared.txt")
		s.Git("commit", "-q", "--amend", "--no-edit")
		s.equal("with an edited merge", s.audited(2), slices.Sorted(slices.Values(append(oddNames, "added.bin", "shared.txt", file(2)))))
	})
}

func TestPatchesOfOddNames(t *testing.T) {
	underEachConfiguration(t, func(s *story, configure func()) {
		s.begin(chain(1))
		s.writeOdd("abcd\n")
		s.Git("commit", "-qm", "Odd names")
		s.accept(1)
		configure()
		// The plan's own records are not the task's content.
		s.Write(planDir+`/é "notes".md`, "notes\n")
		s.Git("add", planDir+`/é "notes".md`)
		s.Git("commit", "-q", "--amend", "--no-edit")
		s.equal("links", values(s.follow(), "to"), []string{s.head()})
		s.Write("line\nbreak", "abce\n")
		s.Git("commit", "-qa", "--amend", "--no-edit")
		s.refused("RELINK_NEEDS_DECISION", "T1", relink...)
	})
}
