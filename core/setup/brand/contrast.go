package brand

import (
	"math"

	"pocketto/core/base/diag"
)

// The ratios that WCAG 2 asks for at level AA.
const (
	BodyText  = 4.5
	LargeText = 3.0
)

var white, black = RGB{255, 255, 255}, RGB{}

func (rgb RGB) luminance() float64 {
	v := rgb.linear()
	return 0.2126*v[0] + 0.7152*v[1] + 0.0722*v[2]
}

// Contrast is WCAG's ratio, cut to two places: rounding up would pass a pair that fails.
func Contrast(a, b RGB) float64 {
	x, y := a.luminance()+0.05, b.luminance()+0.05
	return math.Floor(max(x, y)/min(x, y)*100+1e-9) / 100
}

// TextOn is white where that is readable, and otherwise black, which then is.
func TextOn(background RGB) RGB {
	if Contrast(white, background) >= BodyText {
		return white
	}
	return black
}

// Readable moves the text's lightness as little as it takes to reach the ratio.
func Readable(text Color, background RGB, ratio float64) RGB {
	for step := 0.0; step <= 1; step += 0.02 {
		for _, lightness := range []float64{text.L - step, text.L + step} {
			if moved := (Color{min(max(lightness, 0), 1), text.C, text.H}).RGB(); Contrast(moved, background) >= ratio {
				return moved
			}
		}
	}
	return TextOn(background)
}

// Legibility is the result of `brand contrast`.
type Legibility struct {
	diag.Outcome
	Ratio      float64       `json:"ratio"`
	Needed     float64       `json:"needed"`
	Passes     bool          `json:"passes"`
	Suggestion *ReadableText `json:"suggestion"`
}

// ReadableText is the nearest colour of text that passes.
type ReadableText struct {
	Hex   string  `json:"hex"`
	Ratio float64 `json:"ratio"`
}

// Pair answers `brand contrast`.
func Pair(typedText, typedBackground string, large bool) (*Legibility, error) {
	text, err := Parse(typedText)
	if err != nil {
		return nil, err
	}
	background, err := Parse(typedBackground)
	if err != nil {
		return nil, err
	}
	behind := background.RGB()
	result := &Legibility{Ratio: Contrast(text.RGB(), behind), Needed: BodyText}
	if large {
		result.Needed = LargeText
	}
	result.Passes = result.Ratio >= result.Needed
	if !result.Passes {
		better := Readable(text, behind, result.Needed)
		result.Suggestion = &ReadableText{better.String(), Contrast(better, behind)}
		result.Failed = true
	}
	return result, nil
}

// Print gives the verdict.
func (l *Legibility) Print(text *diag.Text) {
	if l.Passes {
		text.Line("%v:1 passes %v:1.", l.Ratio, l.Needed)
		return
	}
	text.Line("%v:1 fails %v:1. The text %s would give %v:1.", l.Ratio, l.Needed, l.Suggestion.Hex, l.Suggestion.Ratio)
}
