//go:build !amd64 && !arm64

package mem

// returnAddress has no quick way here, so every marker unwinds the stack.
func returnAddress() uintptr { return 0 }

func returnAddresses() (own, outer uintptr) { return 0, 0 }
