package brand

import "math"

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
