package host

// wazero decodes, validates and hashes all that it is given before it looks in its
// cache, which would be most of a command's time. So the machine code of the whole
// module, validated when it was compiled, is cached under the name of its outline.
//
// That rests on three things which wazero does but does not promise:
//
//   - A cancelled context stops a compilation, but not a cache hit.
//   - It saves one entry for a module, in a file whose name has no extension.
//   - It does not check cached code against the module's bodies or data.
//
// So outlines are used with one release of wazero only. With any other there is no
// cache, and each start compiles the module. outline_test.go tries each of the three.

import (
	"crypto/sha256"
	"runtime/debug"
	"slices"

	"pocketto/wasm/format"
)

const (
	wazeroPath = "github.com/tetratelabs/wazero"
	// checkedWazero is the release in whose source the assumptions were read:
	// CompileModule in runtime.go, cache.go, and engine.go and engine_cache.go in internal/engine/wazevo.
	checkedWazero = "v1.12.0"
)

// readBuildInfo is a variable so that a test can stand in another release.
var readBuildInfo = debug.ReadBuildInfo

// hasCheckedWazero asks the program itself, since one that embeds this package may choose its own release.
func hasCheckedWazero() bool {
	info, known := readBuildInfo()
	if !known {
		return false
	}
	// A test's program lists no dependencies. Ours have those of go.mod, which a test holds to checkedWazero.
	isOurTest := info.Main.Path == "pocketto" && len(info.Deps) == 0
	return isOurTest || slices.ContainsFunc(info.Deps, func(dep *debug.Module) bool {
		return dep.Path == wazeroPath && dep.Version == checkedWazero && dep.Replace == nil
	})
}

// outline is a module without its code and data.
type outline struct {
	module []byte
	data   segment
}

// segment is what a module's memory holds at the start.
type segment struct {
	address uint32
	content []byte
}

func outlineOf(module []byte) (o outline, err error) {
	var digest [sha256.Size]byte
	needsDataEarly := func(section *format.Reader) []byte {
		section.Failed = true
		return nil
	}
	o.module, err = format.Edits{
		format.CodeSection: func(section *format.Reader) []byte {
			digest = sha256.Sum256(section.Rest)
			empty := []byte{format.OpUnreachable, format.OpEnd}
			return format.EditFunctions(section, func(*format.Reader) []byte { return empty })
		},
		format.DataSection: func(section *format.Reader) []byte {
			section.Expect(1) // as wasm/build leaves it
			address, content := section.Segment()
			o.data = segment{uint32(address), content}
			return nil
		},
		format.StartSection:     needsDataEarly,
		format.DataCountSection: needsDataEarly,
	}.Apply(module)
	// Other code must give another outline, and so another name in the cache.
	o.module = format.AppendSized(append(o.module, format.CustomSection), []byte("\x04code"), digest[:])
	return o, err
}
