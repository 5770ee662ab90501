// Package wire encodes the messages that cross the module's boundary: lists of
// byte strings, each after its length. See docs/host-interface.md.
package wire

import "errors"

const lengthSize = 4

// ErrTruncated reports a message that ends inside a field.
var ErrTruncated = errors.New("truncated message")

// Encode joins fields into one message.
func Encode(fields ...string) []byte {
	size := 0
	for _, field := range fields {
		size += lengthSize + len(field)
	}
	message := make([]byte, 0, size)
	for _, field := range fields {
		n := len(field)
		message = append(message, byte(n), byte(n>>8), byte(n>>16), byte(n>>24))
		message = append(message, field...)
	}
	return message
}

// Decode splits a message into fields, which share its memory.
func Decode(message string) ([]string, error) {
	var fields []string
	for message != "" {
		if len(message) < lengthSize {
			return nil, ErrTruncated
		}
		n := uint64(message[0]) | uint64(message[1])<<8 | uint64(message[2])<<16 | uint64(message[3])<<24
		message = message[lengthSize:]
		if n > uint64(len(message)) {
			return nil, ErrTruncated
		}
		fields = append(fields, message[:n])
		message = message[n:]
	}
	return fields, nil
}
