package brand

import (
	"math"

	"pocketto/core/base/diag"
)

// shades run from 100 to 900. Each has its lightness, and its share of the seed's chroma.
var shades = [9]struct{ lightness, share float64 }{
	{.97, .25}, {.92, .45}, {.84, .65}, {.74, .85}, {.64, 1}, {.55, .95}, {.46, .85}, {.37, .70}, {.28, .55},
}

// The hues of the colours that signal something.
const green, amber, red, blue = 145, 85, 25, 245

// Scale is nine shades of a colour's hue and chroma. They are rounded as they
// are printed, so that both notations give one colour.
func Scale(seed Color) (scale [9]Color) {
	hue := math.Round(seed.H*10) / 10
	for i, shade := range shades {
		chroma := math.Round(seed.C*shade.share*1000) / 1000
		scale[i] = Color{shade.lightness, chroma, hue}.InGamut()
	}
	return scale
}

// Palette is the result of `brand colors`.
type Palette struct {
	diag.Outcome
	Scales Scales `json:"scales"`
	asCSS  bool
}

// Scales is the shades of each role.
type Scales struct {
	Primary []Shade `json:"primary"`
	Neutral []Shade `json:"neutral"`
	Success []Shade `json:"success"`
	Warning []Shade `json:"warning"`
	Error   []Shade `json:"error"`
	Info    []Shade `json:"info"`
}

// Shade is one colour of a scale, and the text that is readable on it.
type Shade struct {
	Shade    int     `json:"shade"`
	OKLCH    string  `json:"oklch"`
	Hex      string  `json:"hex"`
	Text     string  `json:"text"`
	Contrast float64 `json:"contrast"`
}

// Colors answers `brand colors`.
func Colors(typed string, css bool) (*Palette, error) {
	seed, err := Parse(typed)
	if err != nil {
		return nil, err
	}
	// A grey brand still needs a red that looks red.
	signal := min(max(seed.C, 0.12), 0.2)
	return &Palette{asCSS: css, Scales: Scales{
		Primary: shadesOf(seed),
		Neutral: shadesOf(Color{C: min(seed.C, 0.015), H: seed.H}),
		Success: shadesOf(Color{C: signal, H: green}),
		Warning: shadesOf(Color{C: signal, H: amber}),
		Error:   shadesOf(Color{C: signal, H: red}),
		Info:    shadesOf(Color{C: signal, H: blue}),
	}}, nil
}

func shadesOf(seed Color) []Shade {
	var list []Shade
	for step, color := range Scale(seed) {
		rgb := color.RGB()
		text := TextOn(rgb)
		list = append(list, Shade{100 * (step + 1), color.String(), rgb.String(), text.String(), Contrast(text, rgb)})
	}
	return list
}

// Print gives a table, or custom properties.
func (p *Palette) Print(text *diag.Text) {
	if !p.asCSS {
		text.Line("| Token | OKLCH | Hex | Text on it | Contrast |\n|---|---|---|---|---|")
	}
	p.printScale(text, "primary", p.Scales.Primary)
	p.printScale(text, "neutral", p.Scales.Neutral)
	p.printScale(text, "success", p.Scales.Success)
	p.printScale(text, "warning", p.Scales.Warning)
	p.printScale(text, "error", p.Scales.Error)
	p.printScale(text, "info", p.Scales.Info)
}

func (p *Palette) printScale(text *diag.Text, role string, scale []Shade) {
	for _, s := range scale {
		if p.asCSS {
			text.Line("--color-%s-%d: %s;", role, s.Shade, s.OKLCH)
		} else {
			text.Line("| %s-%d | %s | %s | %s | %v |", role, s.Shade, s.OKLCH, s.Hex, s.Text, s.Contrast)
		}
	}
}
