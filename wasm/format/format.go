// Package format takes a module's binary format apart and puts it together again.
// See https://webassembly.github.io/spec/core/binary/modules.html.
package format

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// Preamble starts every module.
const Preamble = "\x00asm\x01\x00\x00\x00"

// Section ids.
const (
	CustomSection    = 0
	MemorySection    = 5
	StartSection     = 8
	CodeSection      = 10
	DataSection      = 11
	DataCountSection = 12
)

// ErrLayout reports a module that is malformed, or that an edit did not expect.
var ErrLayout = errors.New("the module has an unexpected layout")

// Edits give the new content of sections, by id. Nil content removes the section.
type Edits map[uint64]func(section *Reader) []byte

// Apply returns a copy of the module with the edits made.
func (e Edits) Apply(module []byte) ([]byte, error) {
	edited := []byte(Preamble)
	sections := Reader{Rest: module}
	sections.Expect(edited...)
	for len(sections.Rest) > 0 && !sections.Failed {
		id := sections.Number()
		content := sections.Sized()
		if edit := e[id]; edit != nil {
			section := &Reader{Rest: content}
			content = edit(section)
			sections.Failed = sections.Failed || section.Failed
		}
		if content != nil {
			edited = AppendSized(binary.AppendUvarint(edited, id), content)
		}
	}
	if sections.Failed {
		return nil, ErrLayout
	}
	return edited, nil
}

// EditFunctions returns a code section with each function's instructions replaced.
func EditFunctions(section *Reader, edit func(instructions *Reader) []byte) []byte {
	count := section.Number()
	code := binary.AppendUvarint(nil, count)
	for ; count > 0 && !section.Failed; count-- {
		function := section.Sized()
		body := &Reader{Rest: function}
		for kinds := body.Number(); kinds > 0 && !body.Failed; kinds-- {
			body.Number() // how many locals
			body.Take(1)  // their type
		}
		locals := function[:len(function)-len(body.Rest)]
		code = AppendSized(code, locals, edit(body))
		section.Failed = section.Failed || body.Failed
	}
	return code
}

// AppendSized appends the parts after their total size.
func AppendSized(to []byte, parts ...[]byte) []byte {
	size := 0
	for _, part := range parts {
		size += len(part)
	}
	to = binary.AppendUvarint(to, uint64(size))
	for _, part := range parts {
		to = append(to, part...)
	}
	return to
}

// Reader consumes bytes and remembers whether any were missing or unexpected.
type Reader struct {
	Rest   []byte
	Failed bool
}

// Take consumes size bytes.
func (r *Reader) Take(size uint64) []byte {
	if size > uint64(len(r.Rest)) {
		r.Failed = true
		return nil
	}
	taken := r.Rest[:size]
	r.Rest = r.Rest[size:]
	return taken
}

// Sized consumes a size and that many bytes.
func (r *Reader) Sized() []byte { return r.Take(r.Number()) }

// Number consumes an unsigned LEB128 number.
func (r *Reader) Number() uint64 {
	n, size := binary.Uvarint(r.Rest)
	if size <= 0 {
		r.Failed = true
		return 0
	}
	r.Rest = r.Rest[size:]
	return n
}

// Expect consumes exactly these bytes.
func (r *Reader) Expect(want ...byte) {
	if !bytes.Equal(r.Take(uint64(len(want))), want) {
		r.Failed = true
	}
}

// Segment consumes a data segment that has a constant address.
func (r *Reader) Segment() (address uint64, content []byte) {
	r.Expect(0, OpI32Const)
	address = r.Number() // signed, but never negative
	r.Expect(OpEnd)
	return address, r.Sized()
}
