package format

// Opcodes. See https://webassembly.github.io/spec/core/binary/instructions.html.
const (
	OpUnreachable  = 0x00
	OpNop          = 0x01
	OpBlock        = 0x02
	OpLoop         = 0x03
	OpIf           = 0x04
	OpElse         = 0x05
	OpEnd          = 0x0b
	OpBr           = 0x0c
	OpBrIf         = 0x0d
	OpBrTable      = 0x0e
	OpReturn       = 0x0f
	OpCall         = 0x10
	OpCallIndirect = 0x11
	OpDrop         = 0x1a
	OpSelect       = 0x1b
	OpLocalGet     = 0x20
	OpLocalSet     = 0x21
	OpGlobalGet    = 0x23
	OpGlobalSet    = 0x24
	OpFirstLoad    = 0x28
	OpLastStore    = 0x3e
	OpMemorySize   = 0x3f
	OpI32Const     = 0x41
	OpI64Const     = 0x42
	OpF32Const     = 0x43
	OpF64Const     = 0x44
	OpFirstNumeric = 0x45
	OpLastNumeric  = 0xc4
	OpPrefixed     = 0xfc

	NoResult = 0x40 // the type of a block
)
