//go:build unix

package conformance

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const (
	everyKind = `printf 'a\000\377\r\n' > file; : > empty; mkdir dir; echo x > dir/é
		ln -s file link; ln -s nowhere dangling; ln -s loop loop; mkfifo pipe`
	fileBytes = "a\x00\xff\r\n"

	// Modes are decimal on the wire.
	mode600, mode666, mode700, mode777 = "384", "438", "448", "511"
)

func TestRead(t *testing.T) {
	onBothHosts(t, everyKind, func(p *probe) {
		p.expect(
			do("read", "./file", "5").gives(fileBytes),
			do("read", "./link", "5").gives(fileBytes),
			do("read", "./empty", "0").gives(""),
			do("read", "./dir/é", "9").gives("x\n"),
			do("read", "./file", "4").fails("too-large"),
			do("read", "./missing", "9").fails("not-found"),
			do("read", "./dangling", "9").fails("not-found"),
			do("read", "./dir", "9").fails("is-directory"),
			do("read", "./file/below", "9").fails("not-directory"),
			do("read", "./pipe", "9").fails("not-regular"),
			do("read", "/dev/zero", "9").fails("not-regular"),
			do("read", "./"+strings.Repeat("n", 300), "9").fails("name-too-long"),
			do("read", "./loop", "9").fails("io"),
		)
		if runtime.GOOS == "linux" { // this file reports a size of 0
			p.expect(do("read", "/proc/sys/kernel/ostype", "9").gives("Linux\n"))
		}
	})
}

func TestList(t *testing.T) {
	onBothHosts(t, everyKind+"; mkdir dir/bare", func(p *probe) {
		replies := p.expect(
			unchecked("list", "./"),
			do("list", "./dir/bare"),
			do("list", "./missing").fails("not-found"),
			do("list", "./file").fails("not-directory"),
			do("list", "./pipe").fails("not-directory"),
		)
		kinds := map[string]string{}
		for entry := range slices.Chunk(replies[0][1:], 2) {
			kinds[entry[0]] = entry[1]
		}
		want := map[string]string{"file": "file", "empty": "file", "dir": "dir",
			"link": "link", "dangling": "link", "loop": "link", "pipe": "other"}
		if !maps.Equal(kinds, want) {
			p.Errorf("listed %v, want %v", kinds, want)
		}
	})
}

func TestStatAndResolve(t *testing.T) {
	onBothHosts(t, everyKind+"; ln -s dir shortcut; touch -d 2001-09-09T01:46:40.1239Z file", func(p *probe) {
		inode := strings.Fields(p.shell("ls -i file"))[0]
		p.expect(
			do("stat", "./link").gives("file", "5", "1000000000123", inode, "1", ""),
			do("stat", "./dir").gives("dir", anything, anything, anything, "1", ""),
			do("stat", "./pipe").gives("other", "0", anything, anything, "1", ""),
			do("stat", "./dangling").fails("not-found"),
			do("stat", "./file/below").fails("not-directory"),
			do("resolve", "./link").gives("./file"),
			do("resolve", "./shortcut/é").gives("./dir/é"),
			do("resolve", "./dangling").fails("not-found"),
			do("resolve", "./file/below").fails("not-directory"),
			do("resolve", "./loop").fails("io"),
		)
		foreign := "/"
		if os.Geteuid() == 0 {
			foreign = filepath.Join(p.dir, "empty")
			check(p.T, os.Chown(foreign, 1, 1))
		}
		p.expect(do("stat", foreign).gives(anything, anything, anything, anything, "", anything))
	})
}

func TestMkdirRenameRemove(t *testing.T) {
	onBothHosts(t, everyKind, func(p *probe) {
		p.expect(
			do("mkdir", "./new/deep", mode700),
			do("mkdir", "./new/deep", mode777),
			do("mkdir", "./open", mode777),
			do("mkdir", "./file", mode777).fails("exists"),
			do("mkdir", "./file/below", mode777).fails("not-directory"),
			do("remove", "./link"),
			do("remove", "./pipe"),
			do("remove", "./dir").fails("not-empty"),
			do("remove", "./missing").fails("not-found"),
			do("mkdir", "./brief", mode777),
			do("remove", "./brief"),
		)
		p.requireOutput("echo *", "dangling dir empty file loop new open")
		p.requireMode("new/deep", os.ModeDir|0o700)
		p.requireMode("open", os.ModeDir|0o755)
	})
}

func TestReplace(t *testing.T) {
	setup := `echo old > shared; chmod 666 shared; echo kept > target; chmod 600 target
		ln -s target link; echo theirs > taken; mkdir dir`
	onBothHosts(t, setup, func(p *probe) {
		p.expect(
			do("replace", "./new", "./tmp", "né", mode666, "1"),
			do("replace", "./private", "./tmp", "", mode600, ""),
			do("replace", "./shared", "./tmp", "fresh", mode600, "1"),
			do("replace", "./link", "./tmp", "plain", mode666, ""),
			do("replace", "./shared", "./taken", "lost", mode666, "").fails("exists"),
			do("replace", "./dir", "./tmp", "lost", mode666, "").fails("is-directory"),
			do("replace", "./missing/file", "./tmp", "lost", mode666, "").fails("not-found"),
		)
		p.requireOutput("echo *", "dir link new private shared taken target")
		p.requireOutput("cat new private shared link target taken", "néfreshplainkept\ntheirs")
		p.requireMode("new", 0o644)
		p.requireMode("private", 0o600)
		p.requireMode("shared", 0o666)
		p.requireMode("link", 0o644)
	})
}

func TestFailedWriteLeavesTheOldFile(t *testing.T) {
	onBothHosts(t, "echo old > file", func(p *probe) {
		p.limits = "trap '' XFSZ; ulimit -f 1"
		large := strings.Repeat("x", 4096)
		p.expect(
			do("replace", "./file", "./tmp", large, mode666, "1").fails("io"),
			do("claim", "./lock", "./tmp", large).fails("io"),
		)
		p.requireOutput("echo *; cat file", "file\nold")
	})
}

func TestClaims(t *testing.T) {
	onBothHosts(t, "echo theirs > taken", func(p *probe) {
		p.expect(
			do("claim", "./lock", "./tmp", "mine"),
			do("read", "./lock", "9").gives("mine"),
			shellStep("ls -l lock | cut -c1-10").gives("exited", "0", "-rw-------\n", ""),
			do("claim", "./lock", "./tmp", "again").fails("exists"),
			do("release", "./lock"),
			do("stat", "./lock").fails("not-found"),
			do("release", "./lock"),

			do("claim", "./taken", "./tmp", "mine").fails("exists"),
			do("claim", "./other", "./taken", "mine").fails("exists"),
			do("release", "./taken"),

			do("claim", "./stolen", "./tmp", "mine"),
			do("replace", "./stolen", "./tmp", "your", mode666, ""),
			do("claim", "./buried", "./tmp", "mine"),
			shellStep("rm buried; mkdir buried").gives("exited", "0", "", ""),
			do("release", "./buried"),
			do("claim", "./forgotten", "./tmp", "mine"),
		)
		p.requireOutput("echo *; cat taken stolen", "buried stolen taken\ntheirs\nyour")
	})
}

func TestLargeMessages(t *testing.T) {
	const size = 3 << 20
	onBothHosts(t, "head -c "+strconv.Itoa(size)+" /dev/zero | tr '\\0' x > big", func(p *probe) {
		p.expect(do("read", "./big", strconv.Itoa(size)).gives(strings.Repeat("x", size)))
	})
}
