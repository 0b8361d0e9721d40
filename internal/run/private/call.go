//go:build linux && (amd64 || arm64)

package private

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

var errNamedPipe = errors.New("it reads a named pipe, which can feed only one run: copy that into a file, " +
	"or give it as standard input")

// call is a system call that a thread is stopped in.
type call struct {
	*tracer
	rule
	memory
	thread   int
	regs     registers
	original registers
	unaided  map[operand]string // the path that the kernel would follow if we did nothing
	// One of these follows a call that has succeeded, or that has lost a race to create its file.
	succeeded, existed func()
}

// ended acts on the kernel's result.
func (c *call) ended(result uint64) {
	c.regs.result = result
	switch {
	case int64(result) >= 0 && c.succeeded != nil:
		c.succeeded()
	case int64(result) == -int64(unix.EEXIST) && c.existed != nil:
		c.existed()
	}
}

// registers are those of a thread that is in a system call.
type registers struct {
	number, result uint64
	args           [6]uint64
	scratch        uint64 // the top of memory that the thread does not use
	answered       bool   // the call is not to be made
}

// memory is what a call's arguments point to.
type memory interface {
	peek(at uint64, data []byte) (int, error)
	poke(at uint64, data []byte) (int, error)
}

// redirected returns a call as it is to be made or answered. An error ends the run.
func (t *tracer) redirected(thread int, m memory, regs registers) (*call, error) {
	c := &call{
		tracer: t, rule: t.rules[regs.number], memory: m, thread: thread, regs: regs, original: regs,
		unaided: map[operand]string{},
	}
	err := c.redirect()
	if errno, failed := errors.AsType[unix.Errno](err); failed {
		c.answer(-int(errno))
		return c, nil
	}
	return c, err
}

// redirect points the call at private files, or does its work. An Errno that it
// returns is the call's own failure.
func (c *call) redirect() error {
	switch c.use {
	case unavailable:
		return unix.ENOSYS
	case reads:
		c.WantsInput()
		return nil
	case reaches:
		return c.contain(c)
	case tellsFolder:
		return c.tellFolder()
	}
	places := make([]place, len(c.operands))
	for i, o := range c.operands {
		path, err := c.path(o)
		if err != nil {
			return err
		}
		if path == "" {
			return c.onDescriptor(o)
		}
		places[i], err = c.tree.find(path, i == 0 && c.follows(), c.thread)
		if err != nil {
			return err
		}
	}
	if strings.HasPrefix(places[0].String(), c.Shared+"/") {
		return nil
	}
	return c.onPlaces(places[0], places[len(places)-1])
}

func (c *call) onPlaces(p, second place) error {
	switch c.use {
	case opens:
		return c.open(p)
	case makes:
		return c.makeEntry(p, c.operands[0])
	case removes:
		return c.finish(c.tree.remove(p, c.flagBits()&unix.AT_REMOVEDIR != 0))
	case renames:
		return c.finish(c.tree.rename(p, second, c.flagBits()))
	}
	if p.node() == nil {
		return unix.ENOENT
	}
	path := p.node().backing
	if c.use != looks {
		var err error
		path, err = c.tree.own(p, true)
		if err != nil {
			return err
		}
	}
	if c.use == links {
		if err := c.makeEntry(second, c.operands[1]); err != nil {
			return err
		}
	}
	return c.point(c.operands[0], path)
}

func (c *call) open(p place) error {
	if n := p.node(); n != nil && strings.HasPrefix(n.backing, "/proc/") && strings.HasSuffix(n.backing, "/fd/0") {
		c.WantsInput()
	}
	if n := p.node(); n != nil && strings.HasPrefix(n.backing, "/proc/") {
		path, err := inheritedInput(n.backing)
		if err != nil {
			return err
		}
		if path != "" {
			return c.point(c.operands[0], path)
		}
	}
	path, opened, err := c.tree.open(p, c.flagBits())
	if err != nil {
		return err
	}
	c.succeeded, c.existed = opened, opened
	return c.point(c.operands[0], path)
}

func (c *call) makeEntry(p place, o operand) error {
	if p.node() != nil {
		return unix.EEXIST
	}
	path, made, err := c.tree.create(p)
	if err != nil {
		return err
	}
	c.succeeded, c.existed = made, made
	return c.point(o, path)
}

// onDescriptor handles a call about an open file. One of the user's can only be
// open for reading, but that is enough to change its mode or times.
func (c *call) onDescriptor(o operand) error {
	path, err := c.opened(o)
	if c.use == changes && err == nil && !c.tree.stores(path) {
		return c.finish(nil)
	}
	if c.use == links {
		return unix.ENOENT
	}
	return nil
}

func (c *call) flagBits() uint64 {
	if c.flags == 0 {
		return c.implied
	}
	return uint64(uint32(c.original.args[c.flags]))
}

func (c *call) follows() bool { return c.noFollow == (c.flagBits()&c.flip != 0) }

// opened returns the real path of the operand's descriptor, or of the working folder.
func (c *call) opened(o operand) (string, error) {
	link := fmt.Sprintf("/proc/%d/cwd", c.thread)
	if o.folder != none && int32(c.original.args[o.folder]) != unix.AT_FDCWD {
		link = fmt.Sprintf("/proc/%d/fd/%d", c.thread, int32(c.original.args[o.folder]))
	}
	path, err := os.Readlink(link)
	if err != nil {
		return "", unix.EBADF
	}
	return path, nil
}

// path returns the operand as an absolute path, or "" if it names just a descriptor.
func (c *call) path(o operand) (string, error) {
	if o.path == none || c.original.args[o.path] == 0 {
		return "", nil
	}
	text := make([]byte, unix.PathMax)
	n, _ := c.peek(c.original.args[o.path], text[:256])
	if bytes.IndexByte(text[:n], 0) < 0 {
		n, _ = c.peek(c.original.args[o.path], text)
	}
	path, _, ended := bytes.Cut(text[:n], []byte{0})
	switch {
	case !ended:
		return "", unix.ENAMETOOLONG
	case len(path) == 0:
		return "", nil
	case c.tree.stores(string(path)):
		return c.tree.seenAs(string(path)), nil
	case path[0] == '/':
		c.unaided[o] = string(path)
		return string(path), nil
	}
	folder, err := c.opened(o)
	if err == nil && !filepath.IsAbs(folder) {
		err = unix.ENOTDIR
	}
	c.unaided[o] = folder + "/" + string(path)
	return c.tree.seenAs(folder) + "/" + string(path), err
}

// point makes the operand name the real path, unless it does so as it stands.
func (c *call) point(o operand, path string) error {
	stat := os.Lstat
	if c.follows() {
		stat = os.Stat
	}
	wanted, _ := stat(path)
	if found, err := stat(c.unaided[o]); err == nil && os.SameFile(found, wanted) && !isAboutProcess(c.unaided[o]) {
		return nil
	}
	return c.pass(o.path, append([]byte(path), 0))
}

// pass makes an argument point to a copy of data, which is then at c.regs.scratch.
func (c *call) pass(argument int, data []byte) error {
	c.regs.scratch -= uint64(len(data))
	c.regs.args[argument] = c.regs.scratch
	_, err := c.poke(c.regs.scratch, data)
	return err
}

// isAboutProcess reports whether a path may mean something else to the command than to us.
func isAboutProcess(path string) bool {
	return strings.HasPrefix(path, "/proc/") || strings.HasPrefix(path, "/dev/")
}

// finish skips the call, whose work has been done for it.
func (c *call) finish(err error) error {
	if err == nil {
		c.answer(0)
	}
	return err
}

func (c *call) answer(result int) {
	c.regs.answered, c.regs.result = true, uint64(result)
}

func (c *call) tellFolder() error {
	folder, err := c.opened(operand{none, none})
	if err != nil {
		return err
	}
	text := append([]byte(c.tree.seenAs(folder)), 0)
	if uint64(len(text)) > c.original.args[1] {
		return unix.ERANGE
	}
	if _, err := c.poke(c.original.args[0], text); err != nil {
		return unix.EFAULT
	}
	c.answer(len(text))
	return nil
}
