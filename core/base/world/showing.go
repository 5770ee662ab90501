package world

// Showing is this world, but that reading one of the given paths yields the given content.
func (w *World) Showing(contents map[string]string) *World {
	shown := *w
	shown.host = func(fields ...string) []string {
		if fields[0] == "read" {
			if content, given := contents[fields[1]]; given {
				return []string{"", content}
			}
		}
		return w.host(fields...)
	}
	return &shown
}
