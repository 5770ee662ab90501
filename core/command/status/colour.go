package status

import (
	"fmt"

	"pocketto/core/base/diag"
	"pocketto/core/base/world"
	"pocketto/core/format/execlog"
)

// colour is the parameter of a terminal's escape sequence.
type colour string

const (
	plain  colour = ""
	dim    colour = "2"
	red    colour = "31"
	green  colour = "32"
	yellow colour = "33"
	cyan   colour = "36"
)

var statusColours = map[string]colour{execlog.Done: green, execlog.Review: cyan, execlog.Blocked: red}

// palette paints words, where colour is wanted.
type palette struct{ enabled bool }

func paletteOf(w *world.World) palette {
	return palette{enabled: w.Terminal && w.Env("NO_COLOR") == "" && w.Env("TERM") != "dumb"}
}

// paint pads first, since an escape sequence takes no room.
func (p palette) paint(word string, c colour, width int) diag.Styled {
	padded := fmt.Sprintf("%-*s", width, diag.Printable(word))
	if p.enabled && c != plain {
		padded = "\x1b[" + string(c) + "m" + padded + "\x1b[0m"
	}
	return diag.Styled(padded)
}

func (p palette) status(status string, width int) diag.Styled {
	return p.paint(status, statusColours[status], width)
}
