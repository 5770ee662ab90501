package main

import (
	"bytes"
	"encoding/binary"
	"errors"
)

// See https://webassembly.github.io/spec/core/binary/modules.html.
const (
	preamble      = "\x00asm\x01\x00\x00\x00"
	memorySection = 5
	dataSection   = 11
	opI32Const    = 0x41
	opEnd         = 0x0b
	hasMaximum    = 1

	maxMemory = 512 << 20
	pageSize  = 64 << 10
)

var errLayout = errors.New("not a module as the Go linker writes them")

// rewrite makes the two changes for which the Go linker has no flag.
func rewrite(linked []byte) ([]byte, error) {
	module := []byte(preamble)
	sections := reader{rest: linked}
	sections.expect(module...)
	for len(sections.rest) > 0 && !sections.failed {
		id := sections.number()
		body := &reader{rest: sections.take(sections.number())}
		content := body.rest
		switch id {
		case memorySection:
			content = capMemory(body)
		case dataSection:
			content = mergeSegments(body)
		}
		if body.failed {
			return nil, errLayout
		}
		module = appendSized(binary.AppendUvarint(module, id), content)
	}
	if sections.failed {
		return nil, errLayout
	}
	return module, nil
}

// capMemory declares the maximum in the module, the only place Node reads one.
func capMemory(section *reader) []byte {
	section.expect(1, 0) // one memory, with no maximum
	limits := binary.AppendUvarint([]byte{1, hasMaximum}, section.number())
	return binary.AppendUvarint(limits, maxMemory/pageSize)
}

// mergeSegments joins the linker's tens of thousands of data segments, which a
// host would decode one by one at every start.
func mergeSegments(section *reader) []byte {
	var memory []byte
	for range section.number() {
		section.expect(0, opI32Const)
		address := section.number() // signed, but never negative
		section.expect(opEnd)
		content := section.take(section.number())
		if section.failed || address > maxMemory {
			section.failed = true
			return nil
		}
		// The segments are not in the order of their addresses.
		missing := max(0, int(address)+len(content)-len(memory))
		memory = append(memory, make([]byte, missing)...)
		copy(memory[address:], content)
	}
	image := bytes.TrimLeft(memory, "\x00")
	header := appendSigned([]byte{1, 0, opI32Const}, uint64(len(memory)-len(image)))
	return appendSized(append(header, opEnd), image)
}

func appendSized(to, content []byte) []byte {
	return append(binary.AppendUvarint(to, uint64(len(content))), content...)
}

// appendSigned writes signed LEB128, where bit 6 of the last byte is the sign.
func appendSigned(to []byte, n uint64) []byte {
	for ; n >= 0x40; n >>= 7 {
		to = append(to, byte(n)|0x80)
	}
	return append(to, byte(n))
}

// reader consumes bytes and remembers whether any were missing or unexpected.
type reader struct {
	rest   []byte
	failed bool
}

func (r *reader) take(size uint64) []byte {
	if size > uint64(len(r.rest)) {
		r.failed = true
		return nil
	}
	taken := r.rest[:size]
	r.rest = r.rest[size:]
	return taken
}

func (r *reader) number() uint64 {
	n, size := binary.Uvarint(r.rest)
	if size <= 0 {
		r.failed = true
		return 0
	}
	r.rest = r.rest[size:]
	return n
}

func (r *reader) expect(want ...byte) {
	if !bytes.Equal(r.take(uint64(len(want))), want) {
		r.failed = true
	}
}
