package api

import (
	"cmp"

	"pocketto/core/setup/brand"
)

var cssFlag = Flag{name: "--css", about: "print custom properties, for `:root` or Tailwind's `@theme`"}

var brandCommands = []*Command{
	{
		name: "brand colors", args: "<color>", summary: "Work out scales of colour from a brand's colour",
		about: "Gives nine shades of primary, neutral, success, warning, error and info, each inside sRGB and " +
			"with the text colour that is readable on it. A colour is hex, with or without `#`, or `oklch(L " +
			"C H)`.",
		flags:    []Flag{cssFlag},
		examples: []string{"brand colors 2563eb", `brand colors "oklch(0.64 0.14 40)" --css`},
		does: returns(func(c *call) (*brand.Palette, error) {
			return brand.Colors(c.arg(0), c.has("--css"))
		}),
	},
	{
		name: "brand contrast", args: "<text> <background>", summary: "Check two colours against WCAG 2 AA",
		about:    "Below 4.5:1 it exits 1, and gives the nearest lightness of the text that passes.",
		flags:    []Flag{{name: "--large", about: "3:1 is enough, as for large text, borders and icons"}},
		examples: []string{"brand contrast 777777 white"},
		does: returns(func(c *call) (*brand.Legibility, error) {
			return brand.Pair(c.arg(0), c.arg(1), c.has("--large"))
		}),
	},
	{
		name: "brand type", args: "<ratio>", summary: "Work out a modular scale of type",
		about:    "Gives eight sizes, from two steps below the base to five above.",
		flags:    []Flag{{name: "--base", value: "<px>", about: "the size of body text; the default is 16"}, cssFlag},
		examples: []string{"brand type 1.25"},
		does: returns(func(c *call) (*brand.TypeScale, error) {
			return brand.Type(brand.Number(c.arg(0)), brand.Number(cmp.Or(c.value("--base"), "16")), c.has("--css"))
		}),
	},
}
