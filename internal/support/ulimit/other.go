//go:build !linux

package ulimit

func addresses() uint64 { return None }
