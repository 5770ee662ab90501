package main

import (
	"bytes"
	"encoding/binary"

	"pocketto/wasm/format"
)

const (
	hasMaximum = 1
	maxMemory  = 512 << 20
	pageSize   = 64 << 10
)

// rewrite makes the changes for which Go has no flag.
func rewrite(linked []byte) ([]byte, error) {
	return format.Edits{
		format.MemorySection: capMemory,
		format.CodeSection:   func(section *format.Reader) []byte { return format.EditFunctions(section, shortenJumps) },
		format.DataSection:   mergeSegments,
	}.Apply(linked)
}

// capMemory declares the maximum in the module, the only place Node reads one.
func capMemory(section *format.Reader) []byte {
	section.Expect(1, 0) // one memory, with no maximum
	limits := binary.AppendUvarint([]byte{1, hasMaximum}, section.Number())
	return binary.AppendUvarint(limits, maxMemory/pageSize)
}

// mergeSegments joins the linker's tens of thousands of data segments, which a
// host would decode one by one at every start.
func mergeSegments(section *format.Reader) []byte {
	var memory []byte
	for range section.Number() {
		address, content := section.Segment()
		if section.Failed || address > maxMemory {
			section.Failed = true
			return nil
		}
		// The segments are not in the order of their addresses.
		missing := max(0, int(address)+len(content)-len(memory))
		memory = append(memory, make([]byte, missing)...)
		copy(memory[address:], content)
	}
	image := bytes.TrimLeft(memory, "\x00")
	header := appendSigned([]byte{1, 0, format.OpI32Const}, uint64(len(memory)-len(image)))
	return format.AppendSized(append(header, format.OpEnd), image)
}

// appendSigned writes signed LEB128, where bit 6 of the last byte is the sign.
func appendSigned(to []byte, n uint64) []byte {
	for ; n >= 0x40; n >>= 7 {
		to = append(to, byte(n)|0x80)
	}
	return append(to, byte(n))
}
