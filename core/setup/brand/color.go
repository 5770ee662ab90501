// Package brand is the arithmetic of a design system: scales of colour in
// OKLCH, WCAG 2 contrast, and a modular scale of type.
package brand

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"pocketto/core/base/diag"
)

// Color is lightness from 0 to 1, chroma, and hue in degrees.
type Color struct{ L, C, H float64 }

// RGB is an sRGB colour as a screen shows it.
type RGB [3]uint8

type matrix [3][3]float64

// The matrices that define Oklab, from and to linear sRGB.
var (
	rgbToCones = matrix{
		{0.4122214708, 0.5363325363, 0.0514459929},
		{0.2119034982, 0.6806995451, 0.1073969566},
		{0.0883024619, 0.2817188376, 0.6299787005},
	}
	conesToLab = matrix{
		{0.2104542553, 0.7936177850, -0.0040720468},
		{1.9779984951, -2.4285922050, 0.4505937099},
		{0.0259040371, 0.7827717662, -0.8086757660},
	}
	labToCones = matrix{
		{1, 0.3963377774, 0.2158037573},
		{1, -0.1055613458, -0.0638541728},
		{1, -0.0894841775, -1.2914855480},
	}
	conesToRGB = matrix{
		{4.0767416621, -3.3077115913, 0.2309699292},
		{-1.2684380046, 2.6097574011, -0.3413193965},
		{-0.0041960863, -0.7034186147, 1.7076147010},
	}
)

func (m *matrix) times(v [3]float64) (product [3]float64) {
	for i, row := range m {
		product[i] = row[0]*v[0] + row[1]*v[1] + row[2]*v[2]
	}
	return product
}

// Parse reads #rgb, #rrggbb, white, black or oklch(L C H). The # is optional,
// since a shell takes it for a comment.
func Parse(text string) (Color, error) {
	value := strings.TrimPrefix(strings.ToLower(strings.TrimSpace(text)), "#")
	switch {
	case value == "white":
		value = "ffffff"
	case value == "black":
		value = "000000"
	case len(value) == 3:
		value = string([]byte{value[0], value[0], value[1], value[1], value[2], value[2]})
	}
	if n, err := strconv.ParseUint(value, 16, 24); len(value) == 6 && err == nil {
		return RGB{uint8(n >> 16), uint8(n >> 8), uint8(n)}.Color(), nil
	}
	inside, named := strings.CutPrefix(value, "oklch(")
	inside, closed := strings.CutSuffix(inside, ")")
	if parts := strings.Fields(inside); named && closed && len(parts) == 3 {
		c := Color{Number(strings.TrimSuffix(parts[0], "%")), Number(parts[1]), Number(strings.TrimSuffix(parts[2], "deg"))}
		if strings.HasSuffix(parts[0], "%") {
			c.L /= 100
		}
		if within(c.L, 0, 1) && within(c.C, 0, 0.5) && within(c.H, 0, 360) {
			return c, nil
		}
	}
	return Color{}, diag.Fail("BAD_COLOR", "%s is not an opaque colour", diag.Quoted(text)).
		Remedy(`write 2563eb, or "oklch(0.55 0.2 260)" with lightness to 1, chroma to 0.5 and hue to 360`)
}

func within(n, least, most float64) bool { return n >= least && n <= most }

// Number reads a decimal. Anything else is NaN, which lies in no range.
func Number(text string) float64 {
	n, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return math.NaN()
	}
	return n
}

func (c Color) linear() [3]float64 {
	sin, cos := math.Sincos(c.H * math.Pi / 180)
	cones := labToCones.times([3]float64{c.L, c.C * cos, c.C * sin})
	for i, cone := range cones {
		cones[i] = cone * cone * cone
	}
	return conesToRGB.times(cones)
}

// InGamut lowers the chroma until sRGB can show the colour.
func (c Color) InGamut() Color {
	const slack = 1e-4 // for the matrices' own rounding
	for ; c.C > 0; c.C = max(c.C-0.01, 0) {
		if v := c.linear(); min(v[0], v[1], v[2]) >= -slack && max(v[0], v[1], v[2]) <= 1+slack {
			break
		}
	}
	return c
}

// RGB is the colour on a screen.
func (c Color) RGB() (rgb RGB) {
	for i, v := range c.InGamut().linear() {
		v = min(max(v, 0), 1)
		if v <= 0.0031308 {
			v *= 12.92
		} else {
			v = 1.055*math.Pow(v, 1/2.4) - 0.055
		}
		rgb[i] = uint8(math.Round(v * 255))
	}
	return rgb
}

func (c Color) String() string {
	return "oklch(" + decimal(c.L, 3) + " " + decimal(c.C, 3) + " " + decimal(c.H, 1) + ")"
}

// decimal writes a number with at most so many places.
func decimal(n float64, places int) string {
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(n, 'f', places, 64), "0"), ".")
}

func (rgb RGB) linear() (channels [3]float64) {
	for i, channel := range rgb {
		if v := float64(channel) / 255; v <= 0.04045 {
			channels[i] = v / 12.92
		} else {
			channels[i] = math.Pow((v+0.055)/1.055, 2.4)
		}
	}
	return channels
}

// Color is the same colour in OKLCH.
func (rgb RGB) Color() Color {
	cones := rgbToCones.times(rgb.linear())
	for i, cone := range cones {
		cones[i] = math.Cbrt(cone)
	}
	lab := conesToLab.times(cones)
	if rgb[0] == rgb[1] && rgb[1] == rgb[2] {
		return Color{L: lab[0]}
	}
	chroma := math.Sqrt(lab[1]*lab[1] + lab[2]*lab[2])
	hue := math.Mod(math.Atan2(lab[2], lab[1])*180/math.Pi+360, 360)
	return Color{lab[0], chroma, hue}
}

func (rgb RGB) String() string { return fmt.Sprintf("#%02x%02x%02x", rgb[0], rgb[1], rgb[2]) }

// rounded is the number that decimal writes.
func rounded(n float64, places int) float64 { return Number(decimal(n, places)) }
