package world

import (
	"path"
	"strings"
)

// Inside the core every path uses "/", and absolute ones are clean.

// Slashed turns a Windows user's backslashes into slashes.
func (w *World) Slashed(typed string) string {
	if w.Windows {
		return strings.ReplaceAll(typed, `\`, "/")
	}
	return typed
}

// Abs makes a path as typed absolute and clean.
func (w *World) Abs(typed string) string {
	typed = w.Slashed(typed)
	if w.Windows {
		if drive, rest := splitVolume(typed); drive != "" {
			return drive + path.Join("/", rest)
		}
	}
	if strings.HasPrefix(typed, "/") {
		drive, _ := splitVolume(w.Dir)
		return drive + path.Clean(typed)
	}
	return Join(w.Dir, typed)
}

// Below appends to a path as typed, which stays relative if it was.
func (w *World) Below(typed, rel string) string {
	typed = w.Slashed(typed)
	if w.Windows && IsAbs(typed) {
		return Join(typed, rel)
	}
	return path.Join(typed, rel)
}

// Show is a path as the user would type it in the working directory.
func (w *World) Show(abs string) string { return ShowFrom(w.Dir, abs) }

// ShowFrom is a path as one would type it in dir: relative when it lies below.
func ShowFrom(dir, abs string) string {
	if rel, ok := Rel(dir, abs); ok {
		if strings.HasPrefix(rel, "-") {
			return "./" + rel
		}
		return rel
	}
	return abs
}

// splitVolume separates "C:" or "//server/share" from the rest.
func splitVolume(p string) (volume, rest string) {
	if len(p) >= 2 && p[1] == ':' && p[0]|0x20 >= 'a' && p[0]|0x20 <= 'z' {
		return strings.ToUpper(p[:2]), p[2:]
	}
	if parts := strings.SplitN(p, "/", 5); len(parts) >= 4 && parts[0]+parts[1] == "" && parts[2] != "" {
		volume = strings.Join(parts[:4], "/")
		return volume, p[len(volume):]
	}
	return "", p
}

// IsAbs reports whether a slashed path is absolute on any system.
func IsAbs(p string) bool {
	_, rest := splitVolume(p)
	return strings.HasPrefix(rest, "/")
}

// Join appends relative parts to an absolute path.
func Join(dir string, parts ...string) string {
	volume, rest := splitVolume(dir)
	return volume + path.Join("/", rest, path.Join(parts...))
}

// Parent is the directory above; that of a root is the root.
func Parent(abs string) string { return Join(abs, "..") }

// Rel is abs seen from dir, if it is dir (".") or lies below it.
func Rel(dir, abs string) (string, bool) {
	dir = strings.TrimSuffix(dir, "/")
	if len(abs) < len(dir) {
		return "", false
	}
	head, rest := abs[:len(dir)], abs[len(dir):]
	// A volume means Windows, where names ignore case.
	if volume, _ := splitVolume(dir); head != dir && (volume == "" || !strings.EqualFold(head, dir)) {
		return "", false
	}
	if rest == "" || rest == "/" {
		return ".", true
	}
	return strings.CutPrefix(rest, "/")
}

// Within reports whether abs is dir or lies below it.
func Within(dir, abs string) bool {
	_, ok := Rel(dir, abs)
	return ok
}
