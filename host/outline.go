package host

import (
	"crypto/sha256"

	"pocketto/wasm/format"
)

// outline is a module without its code and data. wazero decodes, validates and
// hashes all that it is given before it looks in its cache, which would be most
// of a command's time. So the machine code of the whole module, validated when it
// was compiled, is cached under the name of its outline.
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
