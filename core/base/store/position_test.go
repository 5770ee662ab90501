package store

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestPlacesAreRightInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	for range 40 {
		text.WriteString(strings.Repeat("é日a", random.IntN(400)) + "\n")
	}
	source := &Source{Text: text.String()}
	for range 2000 {
		offset := random.IntN(len(source.Text))
		if !utf8.RuneStart(source.Text[offset]) {
			continue
		}
		lines := strings.Split(source.Text[:offset], "\n")
		before := lines[len(lines)-1]
		place := source.At(offset)
		if place.Line != len(lines) || place.Column != utf8.RuneCountInString(before)+1 || place.Source != "" && !strings.HasPrefix(place.Source, before) {
			t.Fatalf("offset %d is at %d:%d", offset, place.Line, place.Column)
		}
	}
}
