package main

import "pocketto/wasm/format"

// Go compiles a function to a dispatcher, so that a goroutine can resume anywhere in it:
//
//	loop  block … block  local.get 0  br_table …  end  part 0  end  part 1 …  end
//
// It also sends every ordinary jump through there, as "i32.const N, local.set 0,
// br loop". A part that lies ahead begins where an enclosing block ends, so a
// plain br reaches it. Local 0 is always set again before it is next read.

// shortenJumps rewrites a function's forward jumps.
func shortenJumps(body *format.Reader) []byte {
	var (
		out   []instruction
		depth uint64 // how many blocks are open
		d     dispatcher
	)
	for len(body.Rest) > 0 && !body.Failed {
		out = append(out, readInstruction(body))
		switch last := out[len(out)-1]; last.op {
		case format.OpBlock, format.OpLoop, format.OpIf:
			depth++
		case format.OpEnd:
			depth--
			d.open = min(d.open, depth)
			if endsWith(out, format.OpIf, format.OpBr, format.OpEnd) && out[len(out)-2].operands[0] > 0 {
				out = append(out[:len(out)-3], branch(format.OpBrIf, out[len(out)-2].operands[0]-1))
			}
		case format.OpBrTable:
			if d.targets == nil {
				d = dispatcherAt(out, depth)
			}
		case format.OpBr:
			if target, ahead := d.shortcut(out, depth); ahead {
				out = append(out[:len(out)-3], branch(format.OpBr, depth-target))
			}
		}
	}
	var function []byte
	for _, instruction := range out {
		function = append(function, instruction.encoded...)
	}
	return function
}

// dispatcher names each block by the depth inside it.
type dispatcher struct {
	loop    uint64
	targets []uint64 // by the value of local 0
	open    uint64   // the innermost of its blocks that has not ended
}

// dispatcherAt reads the br_table that ends code. Any other shape gives one with no targets.
func dispatcherAt(code []instruction, depth uint64) dispatcher {
	if !endsWith(code, format.OpLocalGet, format.OpBrTable) || code[len(code)-2].operands[0] != 0 {
		return dispatcher{}
	}
	d, head := dispatcher{loop: depth, open: depth}, code[:len(code)-2]
	for ; endsWith(head, format.OpBlock); head = head[:len(head)-1] {
		d.loop--
	}
	if !endsWith(head, format.OpLoop) {
		return dispatcher{}
	}
	for _, label := range code[len(code)-1].operands {
		d.targets = append(d.targets, depth-label)
	}
	return d
}

// shortcut returns the block whose end is the goal of the jump that ends code, if that lies ahead.
func (d dispatcher) shortcut(code []instruction, depth uint64) (target uint64, ahead bool) {
	if !endsWith(code, format.OpI32Const, format.OpLocalSet, format.OpBr) {
		return 0, false
	}
	jump := code[len(code)-3:]
	part, local, label := jump[0].operands[0], jump[1].operands[0], jump[2].operands[0]
	if local != 0 || depth-label != d.loop || part >= uint64(len(d.targets)) {
		return 0, false
	}
	return d.targets[part], d.loop < d.targets[part] && d.targets[part] <= d.open
}
