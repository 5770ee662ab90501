package events

import (
	"os"
	"strings"
	"testing"

	"pocketto/conformance/story"
)

// moveInto makes the project one of a repository's folders.
func (p project) moveInto(dir string) {
	p.check(os.Mkdir(p.Path(dir), 0o777))
	p.check(os.Rename(p.Path("docs"), p.Path(dir+"/docs")))
}

func (p project) copyOf(from, to string) { p.check(os.CopyFS(p.Path(to), os.DirFS(p.Path(from)))) }

func TestACopyWithAbsolutePathsChangesOnlyItself(t *testing.T) {
	p := open(t, story.Worked)
	p.loseLogWrite(review...)
	for _, name := range []string{story.Log, story.Journal, plan + "/execution-plan/index.md"} {
		p.says(p.Read(name), "docs/pocket/")
		p.Write(name, strings.ReplaceAll(p.Read(name), "docs/pocket/", p.Dir+"/docs/pocket/"))
	}
	p.copyOf(".", "../copy")
	twin := project{p.In("../copy"), t}
	p.unchangedBy(func() {
		twin.want(twin.Must(repair...), "plan_dir", twin.Path(plan), "changes.#", "1")
		twin.Must("close", plan)
		twin.journal("events.2.type", "phase-closed")
	})
}

func TestAProjectCopiedWithinItsRepositoryChangesOnlyItself(t *testing.T) {
	p := open(t, story.PlainWorked)
	p.moveInto("one")
	p.replace("one/"+plan+"/execution-plan/index.md", story.SpecFile, "one/"+story.SpecFile)
	one, two := project{p.In("one"), t}, project{p.In("two"), t}
	one.loseLogWrite(review...)
	one.journal("plan.plan_dir", "one/"+plan)
	p.copyOf("one", "two")
	one.unchangedBy(func() {
		two.want(two.Must(repair...), "plan_dir", two.Path(plan))
		two.Must(block...)
		two.Write(plan+"/execution-plan/phase-1.md", two.Read(plan+"/execution-plan/phase-1.md")+"A note.\n")
		two.Must(review...)
		two.journal("events.#", "3")
	})
}

func TestAPathThatLeavesTheProjectIsNotFollowed(t *testing.T) {
	p := open(t, story.PlainWorked)
	p.copyOf(spec, "../elsewhere/"+story.ID)
	elsewhere, index := project{p.In("../elsewhere"), t}, p.Read(plan+"/execution-plan/index.md")
	for _, dir := range []string{elsewhere.Dir, "../elsewhere"} {
		p.Write(plan+"/execution-plan/index.md", strings.Replace(index, spec, dir+"/"+story.ID, 1))
		p.unbind()
		elsewhere.unchangedBy(func() { p.says(p.Must(review...).Get("warnings"), "is not in this project") })
		p.Must(block...)
	}
}

func TestAJournalCopiedUnderAnotherNameIsNeitherDeliveredNorApplied(t *testing.T) {
	p := open(t, story.Worked)
	p.loseLogWrite(review...)
	p.adapter(story.Succeed)
	const copied = "docs/pocket/spec/next-idea"
	p.copyOf(spec, copied)
	p.copyOf(plan, "docs/pocket/plans/next-idea")
	for _, args := range [][]string{{"lifecycle", "drain", copied}, {"lifecycle", "repair", copied}, {"approve", copied + "/word-tally.md"}} {
		p.refused("LIFECYCLE_PLAN_MISMATCH", args...)
	}
}

func TestAFullOrReadOnlyDiskIsNamedAndLosesNothing(t *testing.T) {
	p := open(t, story.Worked)
	p.Write(story.SpecFile, "# Edited\n")
	for kind, cause := range map[string]string{"no-space": "the disk is full", "read-only": "read-only", "denied": "permission denied"} {
		for _, c := range []struct {
			primitive, code string
			args            []string
		}{
			{"claim", "LOG_PROJECTION_LOCK_FAILED", review},
			{"claim", "LIFECYCLE_MUTATION_LOCK_FAILED", approve},
			{"replace", "LIFECYCLE_PERSISTENCE", approve},
			{"replace", "WRITE_FAILED", block},
		} {
			p.unchangedBy(func() {
				p.says(p.fails(c.code, p.through(failing(c.primitive, "", kind), c.args...)), cause, "repeat the command")
			})
		}
	}
}
