//go:build amd64 || arm64

package gofront

// ReturnAddress is caller(0) read from the frame pointer, some fifty times
// faster. It is only a hint, since the compiler may put a wrapper in between.
func ReturnAddress() uintptr

// returnAddresses adds the return address of the frame beyond.
func returnAddresses() (own, outer uintptr)

// stackHash tells call stacks apart, by the return addresses of all the goroutine's frames.
func stackHash() uint64
