package brand

import (
	"math"

	"pocketto/core/base/diag"
	"pocketto/core/base/jsondoc"
)

// The shades from 100 to 900: their lightness, and their share of the chroma.
var shades = [9][2]float64{{.97, .25}, {.92, .45}, {.84, .65}, {.74, .85}, {.64, 1}, {.55, .95}, {.46, .85}, {.37, .70}, {.28, .55}}

// Scale is nine shades of a colour's hue and chroma. They are rounded as they
// are printed, so that both notations give one colour.
func Scale(seed Color) (scale [9]Color) {
	for i, shade := range shades {
		scale[i] = Color{shade[0], math.Round(seed.C*shade[1]*1000) / 1000, math.Round(seed.H*10) / 10}.InGamut()
	}
	return scale
}

func number(n float64, places int) jsondoc.Number { return jsondoc.Number(Decimal(n, places)) }

// Colors answers `brand colors`.
func Colors(typed string, css bool) (*diag.Report, error) {
	seed, err := Parse(typed)
	if err != nil {
		return nil, err
	}
	// A grey brand still needs a red that looks red.
	signal := min(max(seed.C, 0.12), 0.2)
	seeds := []Color{seed, {0, min(seed.C, 0.015), seed.H}, {0, signal, 145}, {0, signal, 85}, {0, signal, 25}, {0, signal, 245}}
	scales := jsondoc.New()
	report := &diag.Report{Data: jsondoc.New("scales", scales)}
	if !css {
		report.Text.Line("| Token | OKLCH | Hex | Text on it | Contrast |\n|---|---|---|---|---|")
	}
	for i, name := range []string{"primary", "neutral", "success", "warning", "error", "info"} {
		for step, color := range Scale(seeds[i]) {
			rgb, shade := color.RGB(), 100*(step+1)
			text := TextOn(rgb)
			ratio := number(Contrast(text, rgb), 2)
			scales.Append(name, jsondoc.New("shade", shade, "oklch", color.String(), "hex", rgb.String(), "text", text.String(), "contrast", ratio))
			if css {
				report.Text.Line("--color-%s-%d: %s;", name, shade, color)
			} else {
				report.Text.Line("| %s-%d | %s | %s | %s | %s |", name, shade, color, rgb, text, ratio)
			}
		}
	}
	return report, nil
}

// Pair answers `brand contrast`.
func Pair(typedText, typedBackground string, large bool) (*diag.Report, error) {
	text, err := Parse(typedText)
	if err != nil {
		return nil, err
	}
	background, err := Parse(typedBackground)
	if err != nil {
		return nil, err
	}
	needed, behind := BodyText, background.RGB()
	if large {
		needed = LargeText
	}
	ratio := Contrast(text.RGB(), behind)
	report := &diag.Report{Failed: ratio < needed}
	report.Data = jsondoc.New("ratio", number(ratio, 2), "needed", number(needed, 1), "passes", !report.Failed, "suggestion", nil)
	if !report.Failed {
		report.Text.Line("%v:1 passes %v:1.", ratio, needed)
		return report, nil
	}
	better := Readable(text, behind, needed)
	report.Data.Set("suggestion", jsondoc.New("hex", better.String(), "ratio", number(Contrast(better, behind), 2)))
	report.Text.Line("%v:1 fails %v:1. The text %s would give %v:1.", ratio, needed, better, Contrast(better, behind))
	return report, nil
}

// Type answers `brand type`. Base is in pixels, of which a rem has 16.
func Type(ratio, base float64, css bool) (*diag.Report, error) {
	if inRange := ratio > 1 && ratio <= 2 && base >= 8 && base <= 64; !inRange {
		return nil, diag.Fail("USAGE", "the ratio must be above 1 and at most 2, and the base from 8 to 64").Remedy("write them as in `brand type 1.25 --base 16`")
	}
	report := &diag.Report{Data: jsondoc.New()}
	if !css {
		report.Text.Line("| Token | px | rem |\n|---|---|---|")
	}
	for i, name := range []string{"xs", "sm", "base", "lg", "xl", "2xl", "3xl", "4xl"} {
		size := base * math.Pow(ratio, float64(i-2))
		px, rem := number(size, 2), number(size/16, 3)
		if report.Data.Append("sizes", jsondoc.New("name", name, "step", i-2, "px", px, "rem", rem)); css {
			report.Text.Line("--text-%s: %srem;", name, rem)
		} else {
			report.Text.Line("| text-%s | %s | %s |", name, px, rem)
		}
	}
	return report, nil
}
