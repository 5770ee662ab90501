package main

import (
	"encoding/binary"
	"slices"

	"pocketto/wasm/format"
)

// What may follow OpPrefixed.
const (
	lastTruncation = 7
	memoryCopy     = 10
	memoryFill     = 11
)

var (
	withNoOperand = []byte{
		format.OpUnreachable, format.OpNop, format.OpElse, format.OpEnd, format.OpReturn, format.OpDrop, format.OpSelect,
	}
	withOneOperand = []byte{format.OpBlock, format.OpLoop, format.OpIf, format.OpBr, format.OpBrIf, format.OpCall}
)

type instruction struct {
	op       byte
	operands []uint64
	encoded  []byte
}

// readInstruction knows the instructions that Go emits, and fails on any other.
func readInstruction(r *format.Reader) instruction {
	start := r.Rest
	in := instruction{op: r.Take(1)[0]}
	var operands uint64
	switch op := in.op; {
	case slices.Contains(withNoOperand, op), format.OpFirstNumeric <= op && op <= format.OpLastNumeric:
	case slices.Contains(withOneOperand, op),
		format.OpLocalGet <= op && op <= format.OpGlobalSet,
		format.OpMemorySize <= op && op <= format.OpI32Const:
		operands = 1
	case op == format.OpCallIndirect, format.OpFirstLoad <= op && op <= format.OpLastStore:
		operands = 2
	case op == format.OpBrTable:
		operands = r.Number() + 1
	case op == format.OpI64Const:
		// A negative one can overflow an unsigned number.
		r.Take(uint64(slices.IndexFunc(r.Rest, func(b byte) bool { return b < 0x80 })) + 1)
	case op == format.OpF32Const:
		r.Take(4)
	case op == format.OpF64Const:
		r.Take(8)
	case op == format.OpPrefixed:
		switch kind := r.Number(); {
		case kind == memoryCopy:
			operands = 2
		case kind == memoryFill:
			operands = 1
		case kind > lastTruncation:
			r.Failed = true
		}
	default:
		r.Failed = true
	}
	for range operands {
		in.operands = append(in.operands, r.Number())
	}
	in.encoded = start[:len(start)-len(r.Rest)]
	return in
}

func branch(op byte, label uint64) instruction {
	return instruction{op: op, operands: []uint64{label}, encoded: binary.AppendUvarint([]byte{op}, label)}
}

func endsWith(code []instruction, ops ...byte) bool {
	is := func(in instruction, op byte) bool { return in.op == op }
	return len(code) >= len(ops) && slices.EqualFunc(code[len(code)-len(ops):], ops, is)
}
