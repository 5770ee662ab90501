package pipeline

import (
	"fmt"
	"testing"
)

func TestACorrectionOfManyFilesIsRecordedBrieflyAndFollowedThroughARebase(t *testing.T) {
	files := map[string]string{}
	for i := range 600 {
		files[fmt.Sprint("old/", i)] = "text\n"
	}
	f := startIn(t, ".", files, Task{})
	f.Commit("theirs", "text\n")
	f.Git("switch", "--quiet", "-c", "work", "HEAD~1")
	f.driver().Take(f.until("done T1"))
	f.Git("mv", "old", "new")
	f.Git("commit", "--quiet", "-m", "Move the folder")
	recorded := f.Must("log", "update", PlanDir, onlyPhase, "--correction", "HEAD", "--for-task", "T1")
	f.is(len(recorded.Child("correction").List("files")), "1000")
	f.has(f.Read(PlanDir+"/log.json"), `"file_count": 1200`)

	f.Git("rebase", "--quiet", "--autostash", "main")
	f.Must("log", "relink", PlanDir)
	f.has(f.Read(PlanDir+"/log.json"), f.Git("rev-parse", "HEAD"))
	f.finish()
	f.has(f.Read(PlanDir+"/closeout.md"), "(1200 files)")
}
