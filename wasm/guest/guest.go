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

// pending is what send answers when the host will call resume with the reply.
const pending = 1<<32 - 1

var (
	paused  = make(chan struct{})
	resumed = make(chan uint32)
)

// Serve handles the request of size bytes, as a guest's run function must. The
// handler gets a goroutine of its own, which can wait for a reply while the host has control.
func Serve(size uint32, handle func(request []string)) {
	go func() {
		handle(receive(size))
		paused <- struct{}{}
	}()
	<-paused
}

//go:wasmexport resume
func resume(size uint32) {
	resumed <- size
	<-paused
}

// Call performs one primitive and returns the host's reply.
func Call(fields ...string) []string {
	message := wire.Encode(fields...)
	size := send(unsafe.Pointer(unsafe.SliceData(message)), uint32(len(message)))
	if size == pending {
		paused <- struct{}{}
		size = <-resumed
	}
	return receive(size)
}

// receive takes the message of size bytes that the host holds ready.
func receive(size uint32) []string {
	buffer := unsafe.SliceData(make([]byte, size))
	take(unsafe.Pointer(buffer))
	fields, err := wire.Decode(unsafe.String(buffer, size))
	if err != nil {
		panic(err)
	}
	return fields
}
