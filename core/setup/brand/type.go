package brand

import (
	"math"
	"slices"

	"pocketto/core/base/diag"
)

const pixelsPerRem = 16

var sizeNames = []string{"xs", "sm", "base", "lg", "xl", "2xl", "3xl", "4xl"}

// TypeScale is the result of `brand type`.
type TypeScale struct {
	diag.Outcome
	Sizes []Size `json:"sizes"`
	asCSS bool
}

// Size is one size of type, so many steps from the base.
type Size struct {
	Name string  `json:"name"`
	Step int     `json:"step"`
	Px   float64 `json:"px"`
	Rem  float64 `json:"rem"`
}

// Type answers `brand type`. Base is in pixels.
func Type(ratio, base float64, css bool) (*TypeScale, error) {
	inRange := ratio > 1 && ratio <= 2 && within(base, 8, 64)
	if !inRange {
		return nil, diag.Fail("USAGE", "the ratio must be above 1 and at most 2, and the base from 8 to 64").
			Remedy("write them as in `brand type 1.25 --base 16`")
	}
	scale := &TypeScale{asCSS: css}
	for i, name := range sizeNames {
		step := i - slices.Index(sizeNames, "base")
		px := base * math.Pow(ratio, float64(step))
		scale.Sizes = append(scale.Sizes, Size{name, step, rounded(px, 2), rounded(px/pixelsPerRem, 3)})
	}
	return scale, nil
}

// Print gives a table, or custom properties.
func (s *TypeScale) Print(text *diag.Text) {
	if !s.asCSS {
		text.Line("| Token | px | rem |\n|---|---|---|")
	}
	for _, size := range s.Sizes {
		if s.asCSS {
			text.Line("--text-%s: %vrem;", size.Name, size.Rem)
		} else {
			text.Line("| text-%s | %v | %v |", size.Name, size.Px, size.Rem)
		}
	}
}
