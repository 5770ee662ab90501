package events

import (
	"os"
	"strconv"
	"strings"
	"sync"
	"testing"

	"pocketto/conformance/story"
)

const metaFile = spec + "/.pocket-meta.json"

func TestConcurrentMetaWritesAllSurvive(t *testing.T) {
	p := open(t, story.Written)
	var writers sync.WaitGroup
	codes := make([]string, 8)
	for i := range codes {
		writers.Go(func() { codes[i] = p.Run("meta", "set", spec, "phases.p"+strconv.Itoa(i), "true").Code })
	}
	writers.Wait()
	for i, code := range codes {
		p.equal(code, "")
		p.want(p.file(metaFile), "phases.p"+strconv.Itoa(i), "true")
	}
}

func TestMetaFollowsNoLinkOutOfItsFolder(t *testing.T) {
	p := open(t, story.Written)
	p.Write("private.json", `{"token":"secret"}`)
	p.check(os.Symlink(p.Path("private.json"), p.Path(metaFile)))
	p.refused("META_OUTSIDE_FOLDER", "meta", "get", spec, "token")
	p.refused("META_OUTSIDE_FOLDER", "meta", "set", spec, "a", "1")
	p.fails("IO_ERROR", p.through(failing("resolve", "", "io"), "meta", "get", spec, "token"))
}

func TestMetaKnowsOnlyItsOwnKeysAndKeepsValuesAsTyped(t *testing.T) {
	p := open(t, story.Written)
	for typed, stored := range map[string]string{
		"12345678901234567890123": "12345678901234567890123", "1.50": "1.50", "-5": "-5", "1234e56": `"1234e56"`,
		"0123456": `"0123456"`, "not json": `"not json"`, "": `""`, `{"z":1,"a":[2]}`: `{"z":1,"a":[2]}`,
	} {
		p.Must("meta", "set", spec, "__proto__.value", typed)
		p.equal(p.text("meta", "get", spec, "__proto__.value"), stored+"\n")
	}
	p.Must("meta", "set", spec, "list", "[1]")
	for _, field := range []string{"constructor", "list.length", "list.1", "slug.toString"} {
		p.want(p.Must("meta", "get", spec, field), "value", "null")
	}
}

func TestMetaRefusesJSONThatItCouldNotReadBack(t *testing.T) {
	p := open(t, story.Written)
	p.refused("META_BAD_VALUE", "meta", "set", spec, "a", `{"k":1,"k":2}`)
	p.refused("META_BAD_VALUE", "meta", "set", spec, "a", strings.Repeat("[", 70)+strings.Repeat("]", 70))
	p.refused("LIMIT_EXCEEDED", "meta", "set", spec, "a.b.c.d.e", strings.Repeat("[", 62)+strings.Repeat("]", 62))
}
