//go:build linux && (amd64 || arm64)

package private

import (
	"io/fs"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// remove does the work of unlink and rmdir.
func (t *tree) remove(p place, folder bool) error {
	if err := p.removable(folder); err != nil {
		return err
	}
	p.set(nil)
	return p.node().discard()
}

func (p place) removable(folder bool) error {
	n := p.node()
	switch {
	case n == nil:
		return unix.ENOENT
	case folder && !n.mode().IsDir():
		return unix.ENOTDIR
	case !folder && n.mode().IsDir():
		return unix.EISDIR
	case folder && len(n.entries()) > 0:
		return unix.ENOTEMPTY
	}
	return p.mayChangeEntry()
}

func (n *node) discard() error {
	if n == nil || !n.owned {
		return nil
	}
	return os.Remove(n.backing)
}

// rename does the work of renameat2.
func (t *tree) rename(from, to place, flags uint64) error {
	moving, replaced := from.node(), to.node()
	switch {
	case flags&^unix.RENAME_NOREPLACE != 0:
		return unix.EINVAL
	case moving == nil:
		return unix.ENOENT
	case replaced != nil && flags != 0:
		return unix.EEXIST
	case from.String() == to.String():
		return nil
	case len(to) > len(from) && to[:len(from)].String() == from.String():
		return unix.EINVAL
	}
	folder := moving.mode().IsDir()
	mayArrive := to.mayChangeEntry()
	if replaced != nil {
		mayArrive = to.removable(folder)
	}
	for _, err := range []error{from.mayChangeEntry(), mayArrive} {
		if err != nil {
			return err
		}
	}
	from.set(nil)
	to.set(moving)
	clear(t.seen)
	t.moved = t.moved || folder && !moving.owned
	return replaced.discard()
}

// open returns the real path to open for p, and what to do if that succeeds.
func (t *tree) open(p place, flags uint64) (path string, opened func(), err error) {
	n := p.node()
	switch {
	case flags&unix.O_TMPFILE == unix.O_TMPFILE:
		return t.store, nil, nil
	case n == nil && flags&unix.O_CREAT != 0:
		return t.create(p)
	case n == nil:
		return "", nil, unix.ENOENT
	case flags&unix.O_CREAT != 0 && flags&unix.O_EXCL != 0:
		return "", nil, unix.EEXIST
	case n.mode().IsDir() && len(n.children) > 0:
		path, err = t.standIn(p)
		return path, nil, err
	case n.owned:
		return n.backing, nil, nil
	}
	writes := flags&unix.O_ACCMODE != unix.O_RDONLY || flags&unix.O_TRUNC != 0
	switch mode := n.mode(); {
	case mode&fs.ModeNamedPipe != 0 && !writes:
		return "", nil, errNamedPipe
	case mode&fs.ModeNamedPipe != 0 || isTerminal(n.backing) && writes:
		return os.DevNull, nil, nil
	case !mode.IsRegular() || !writes:
		return n.backing, nil, nil
	}
	if err := unix.Access(n.backing, unix.W_OK); err != nil {
		return "", nil, err
	}
	path, err = t.own(p, flags&unix.O_TRUNC == 0)
	return path, nil, err
}

func isTerminal(path string) bool {
	return strings.HasPrefix(path, "/dev/tty") || strings.HasPrefix(path, "/dev/pts/") || path == "/dev/console"
}
