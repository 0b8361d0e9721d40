//go:build !(linux && (amd64 || arm64))

package private

import (
	"errors"
	"os"
	"syscall"
)

// Run needs Linux on x86-64 or arm64.
func (Command) Run() (status syscall.WaitStatus, err error) { return status, errors.ErrUnsupported }

// Confine needs Linux on x86-64 or arm64.
func Confine() error { return errors.ErrUnsupported }

// Denied is the answer everywhere but on Linux.
func Denied() error { return ErrNoPtrace }

// Reopen needs Linux on x86-64 or arm64.
func Reopen(int) *os.File { return nil }
