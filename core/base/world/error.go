package world

import "errors"

// Kind says why a primitive failed, in the same words on every host.
type Kind string

// The kinds that the core tells apart.
const (
	NotFound     Kind = "not-found"
	Exists       Kind = "exists"
	Denied       Kind = "denied"
	ReadOnly     Kind = "read-only"
	NoSpace      Kind = "no-space"
	IsDirectory  Kind = "is-directory"
	NotDirectory Kind = "not-directory"
	NotEmpty     Kind = "not-empty"
	NotRegular   Kind = "not-regular"
	TooLarge     Kind = "too-large"
	NameTooLong  Kind = "name-too-long"
	Aborted      Kind = "aborted"
)

// Error is a failed primitive.
type Error struct {
	Kind   Kind
	Action string // the primitive's name
	Path   string
	Detail string // the system's own message
}

// Error words the cause itself, because systems word it differently.
func (e *Error) Error() string {
	switch e.Kind {
	case NotFound:
		return "it does not exist"
	case Exists:
		return "it already exists"
	case Denied:
		return "permission denied"
	case ReadOnly:
		return "the file system is read-only"
	case NoSpace:
		return "the disk is full"
	case IsDirectory:
		return "it is a directory"
	case NotDirectory:
		return "part of the path is not a directory"
	case NotEmpty:
		return "the directory is not empty"
	case NotRegular:
		return "it is not a regular file"
	case TooLarge:
		return "it is too large"
	case NameTooLong:
		return "the name is too long"
	case Aborted:
		return "the command was interrupted"
	}
	return e.Detail
}

// Is reports whether err is a failed primitive of this kind.
func Is(err error, kind Kind) bool {
	var failure *Error
	return errors.As(err, &failure) && failure.Kind == kind
}

// Absent reports whether err says that nothing is at the path.
func Absent(err error) bool {
	return Is(err, NotFound) || Is(err, NotDirectory)
}
