//go:build wasip1

// Package guest is a module's half of the host interface.
package guest

import (
	"unsafe"

	"pocketto/wasm/wire"
)

//go:wasmimport pocketto send
func send(message unsafe.Pointer, size uint32) uint32

//go:wasmimport pocketto take
func take(buffer unsafe.Pointer)

// Call performs one primitive and returns the host's reply.
func Call(fields ...string) []string {
	message := wire.Encode(fields...)
	return Receive(send(unsafe.Pointer(unsafe.SliceData(message)), uint32(len(message))))
}

// Receive takes the message of size bytes that the host holds ready.
func Receive(size uint32) []string {
	buffer := unsafe.SliceData(make([]byte, size))
	take(unsafe.Pointer(buffer))
	fields, err := wire.Decode(unsafe.String(buffer, size))
	if err != nil {
		panic(err)
	}
	return fields
}
