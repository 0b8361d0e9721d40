//go:build !(linux && amd64)

package private

import (
	"errors"
	"os"
	"syscall"
)

// Run needs x86-64 Linux.
func (Command) Run() (status syscall.WaitStatus, err error) { return status, errors.ErrUnsupported }

// Confine needs x86-64 Linux.
func Confine() error { return errors.ErrUnsupported }

// Reopen needs x86-64 Linux.
func Reopen(int) *os.File { return nil }
