package system

import (
	"os"
	"os/exec"
	"sync"
)

// output collects a program's stdout and stderr within a limit. It owns the
// pipes, because exec.Cmd cannot tell a program's exit from its output's end.
type output struct {
	limit    int64
	tail     bool
	overflow chan struct{} // closed when the limit is passed, without tail
	ended    chan struct{} // closed when both streams have ended
	pipes    []*os.File

	mutex   sync.Mutex
	streams [2][]byte
}

func newOutput(limit int64, tail bool) *output {
	return &output{limit: limit, tail: tail, overflow: make(chan struct{}), ended: make(chan struct{})}
}

// attach starts collecting. Call closeWriters once cmd has started or failed to.
func (o *output) attach(cmd *exec.Cmd) (closeWriters func(), err error) {
	var writers []*os.File
	for range o.streams {
		reader, writer, err := os.Pipe()
		if err != nil {
			closeAll(o.pipes)
			closeAll(writers)
			return nil, err
		}
		o.pipes, writers = append(o.pipes, reader), append(writers, writer)
	}
	cmd.Stdout, cmd.Stderr = writers[0], writers[1]
	go func() {
		var collectors sync.WaitGroup
		for stream := range o.pipes {
			collectors.Go(func() { o.collect(stream) })
		}
		collectors.Wait()
		close(o.ended)
	}()
	return func() { closeAll(writers) }, nil
}

func (o *output) collect(stream int) {
	chunk := make([]byte, 32<<10)
	for {
		size, err := o.pipes[stream].Read(chunk)
		o.add(stream, chunk[:size])
		if err != nil {
			return
		}
	}
}

func (o *output) add(stream int, chunk []byte) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.overflowed() {
		return
	}
	kept := append(o.streams[stream], chunk...)
	// Trimming only at twice the limit keeps the copying linear.
	if o.tail && int64(len(kept)) > 2*o.limit {
		kept = append(kept[:0], o.last(kept)...)
	}
	o.streams[stream] = kept
	if !o.tail && int64(len(o.streams[0])+len(o.streams[1])) > o.limit {
		o.streams = [2][]byte{}
		close(o.overflow)
	}
}

func (o *output) last(stream []byte) []byte {
	return stream[max(0, int64(len(stream))-o.limit):]
}

func (o *output) overflowed() bool {
	select {
	case <-o.overflow:
		return true
	default:
		return false
	}
}

func (o *output) text() (stdout, stderr string) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	return string(o.last(o.streams[0])), string(o.last(o.streams[1]))
}

func (o *output) close() { closeAll(o.pipes) }

func closeAll(files []*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}
