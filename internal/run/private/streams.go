package private

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
)

// RunWith is Run with the command's streams connected and its Store made. It returns once all output is delivered.
func (c Command) RunWith(input *Input, out, errs io.Writer) (status syscall.WaitStatus, err error) {
	var pipes Pipes
	defer pipes.Close()
	c.Files[0], c.WantsInput = input.lend(&pipes)
	c.source = input.source
	c.Files[1] = pipes.to(out)
	c.Files[2] = c.Files[1]
	if errs != out {
		c.Files[2] = pipes.to(errs)
	}
	if err := errors.Join(pipes.err, os.Mkdir(c.Store, 0o700)); err != nil {
		return status, err
	}
	status, err = c.Run()
	return status, cmp.Or(checkRoom(c.Shared), err)
}

// ErrFull follows the name of the folder for temporary files.
var ErrFull = errors.New("is full, and a run that keeps private copies of its files there could not write them; " +
	"set TMPDIR to a folder with more room")

// checkRoom refuses a private run that has filled the disk of its copies, since its writes will have failed.
func checkRoom(folder string) error {
	const spareBytes = 64 << 10
	probe := filepath.Join(folder, "room")
	defer os.Remove(probe)
	err := os.WriteFile(probe, make([]byte, spareBytes), 0o600)
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return fmt.Errorf("%s %w", os.TempDir(), ErrFull)
	}
	return nil
}
