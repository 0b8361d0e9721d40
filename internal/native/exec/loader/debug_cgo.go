//go:build linux && (amd64 || arm64)

package loader

// #include "mistakes.h"
import "C"

import "unsafe"

func setText(to []C.char, text string) {
	bytes := unsafe.Slice((*byte)(unsafe.Pointer(&to[0])), len(to))
	bytes[copy(bytes[:len(bytes)-1], text)] = 0
}

// ShowPlace tells a debugger where a core is. The MPE's rank is -1.
func ShowPlace(rank int, place string) {
	places := C.swrun_places[:]
	setText(places[rank+1][:], place)
}

// ShowFinding has a debugger stop with that text: on the stack of the context, if it is waiting.
func ShowFinding(text string, c *Context, self *Self) {
	pending := C.swrun_finding[:]
	setText(pending, text)
	if c != nil {
		c.Frames(self)
	}
	if pending[0] != 0 {
		C.swrun_stop_at_finding()
	}
}
