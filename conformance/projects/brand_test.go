package projects

import (
	"testing"

	"pgregory.net/rapid"

	"pocketto/core/setup/brand"
)

func rgb(t *rapid.T, label string) brand.RGB {
	n := rapid.Uint32Range(0, 1<<24-1).Draw(t, label)
	return brand.RGB{uint8(n >> 16), uint8(n >> 8), uint8(n)}
}

func parse(t *testing.T, text string) brand.Color {
	t.Helper()
	color, err := brand.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return color
}

func TestColorsMatchTheirWellKnownValues(t *testing.T) {
	for hex, oklch := range map[string]string{
		"#f00": "oklch(0.628 0.258 29.2)", "00FF00": "oklch(0.866 0.295 142.5)", "#0000ff": "oklch(0.452 0.313 264.1)",
		"white": "oklch(1 0 0)", " oklch(50% 0.1 20deg) ": "oklch(0.5 0.1 20)",
	} {
		equal(t, parse(t, hex).String(), oklch)
	}
	// The last two lie on either side of 4.5, and 4.478 must not be rounded up.
	for hex, ratio := range map[string]float64{"black": 21, "white": 1, "00f": 8.59, "767676": 4.54, "777": 4.47} {
		equal(t, brand.Contrast(parse(t, hex).RGB(), brand.RGB{255, 255, 255}), ratio)
	}
}

func TestWhatIsNoOpaqueColorIsRefused(t *testing.T) {
	for _, text := range []string{"", "#12345", "#11223344", "blu", "+12345", "oklch(64 0.1 20)", "oklch(nan 0.1 20)", "oklch(0.5 0.1 20 / 50%)", "oklch(0,5 0,1 20)"} {
		if color, err := brand.Parse(text); err == nil {
			t.Errorf("%q was read as %s", text, color)
		}
	}
}

func TestEveryScreenColorSurvivesOKLCH(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		color := rgb(t, "colour")
		equal(t, color.Color().RGB(), color)
	})
}

func TestAScaleDarkensAndEachShadeHasReadableText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lighter := 21.0
		for i, shade := range brand.Scale(rgb(t, "seed").Color()) {
			printed, _ := brand.Parse(shade.String())
			equal(t, printed.RGB(), shade.RGB())
			brightness := brand.Contrast(shade.RGB(), brand.RGB{})
			if brightness >= lighter || brand.Contrast(brand.TextOn(shade.RGB()), shade.RGB()) < brand.BodyText {
				t.Fatalf("shade %d is %s", 100*i+100, shade)
			}
			lighter = brightness
		}
	})
}

func TestTheSuggestedTextAlwaysPasses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, background := rgb(t, "text"), rgb(t, "background")
		better := brand.Readable(text.Color(), background, brand.BodyText)
		equal(t, brand.Contrast(better, background) >= brand.BodyText, true)
		equal(t, better == text, brand.Contrast(text, background) >= brand.BodyText)
	})
}
