//go:build linux && (amd64 || arm64)

package private

import (
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// sockets keeps the command's traffic among its own processes. What it binds by name gets an
// address that the kernel picks, and what it sends to a stranger goes to a sink.
type sockets struct {
	bound map[endpoint]string // the socket that the command has bound there, as /proc names it
	sinks map[string]*sink    // by kind of socket
}

// endpoint is a kind of socket, and a port, a path or an abstract name.
type endpoint struct{ kind, name string }

func newSockets() sockets { return sockets{map[endpoint]string{}, map[string]*sink{}} }

func socketCalls() map[uint64]func(*call) error {
	return map[uint64]func(*call) error{
		unix.SYS_BIND:    (*call).bind,
		unix.SYS_CONNECT: func(c *call) error { return c.steer(1) },
		unix.SYS_SENDTO:  func(c *call) error { return c.steer(4) },
		unix.SYS_SENDMSG: (*call).steerMessage,
	}
}

// address reads a sockaddr. It returns nil for none, and for one that leads to no other process.
func (c *call) address(at, size uint64) address {
	if at == 0 || uint32(size) <= familyBytes || uint32(size) > unix.SizeofSockaddrAny*2 {
		return nil
	}
	a := make(address, uint32(size))
	if _, err := c.peek(at, a); err != nil || !a.leadsToProcess() {
		return nil
	}
	return a
}

func (c *call) passAddress(argument int, a address) error {
	c.regs.args[argument+1] = uint64(len(a))
	return c.pass(argument, a)
}

// socket returns the call's socket as /proc names it, and its kind.
func (c *call) socket(a address) (name, kind string) {
	path := fmt.Sprintf("/proc/%d/fd/%d", c.thread, c.integer(0))
	name, _ = os.Readlink(path)
	if a.family() == unix.AF_UNIX {
		for s := range unixSockets() {
			if s.socket == name {
				return name, s.kind
			}
		}
		return name, unixStream
	}
	protocol := make([]byte, 32)
	_, _ = unix.Getxattr(path, "system.sockprotoname", protocol) // or it counts as TCP
	if strings.HasPrefix(string(protocol), "UDP") {
		return name, udp
	}
	return name, tcp
}

// placeOf finds the file that a Unix address names.
func (c *call) placeOf(a address, follow bool) (place, error) {
	path := a.name()
	if path[0] != '/' {
		folder, err := c.opened(operand{none, none})
		if err != nil {
			return nil, err
		}
		path = c.tree.seenAs(folder) + "/" + path
	}
	return c.tree.find(path, follow, c.thread)
}

func (c *call) bind() error {
	a := c.address(c.original.args[1], c.original.args[2])
	if a == nil || a.family() != unix.AF_UNIX && a.name() == "0" {
		return nil
	}
	socket, kind := c.socket(a)
	name, made := a.name(), func() {}
	if a.isPath() {
		p, err := c.placeOf(a, false)
		switch {
		case err != nil || strings.HasPrefix(p.String(), c.Shared+"/"):
			return err
		case p.node() != nil:
			return unix.EADDRINUSE
		}
		name, made, err = c.tree.create(p)
		if err == nil {
			err = unix.Mknod(name, unix.S_IFSOCK|0o700, 0)
		}
		if err != nil {
			return err
		}
	}
	c.succeeded = func() {
		c.sockets.bound[endpoint{kind, name}] = socket
		made()
	}
	if a.family() == unix.AF_UNIX {
		return c.passAddress(1, a[:familyBytes])
	}
	return c.passAddress(1, a.onLoopback(0))
}

// steer handles a call whose destination is in that argument and the next.
func (c *call) steer(argument int) error {
	to, err := c.destination(c.address(c.original.args[argument], c.original.args[argument+1]))
	if to == nil {
		return err
	}
	return c.passAddress(argument, to)
}

func (c *call) steerMessage() error {
	const nameAt, sizeAt = 0, 8 // in a msghdr
	header, order := make([]byte, unix.SizeofMsghdr), binary.NativeEndian
	if _, err := c.peek(c.original.args[1], header); err != nil {
		return unix.EFAULT
	}
	to, err := c.destination(c.address(order.Uint64(header[nameAt:]), order.Uint64(header[sizeAt:])))
	if to == nil {
		return err
	}
	if err := c.pass(1, to); err != nil {
		return err
	}
	order.PutUint64(header[nameAt:], c.regs.scratch)
	order.PutUint32(header[sizeAt:], uint32(len(to)))
	return c.pass(1, header)
}

// destination returns where traffic for an address goes instead, or nil if it may go there.
func (c *call) destination(a address) (address, error) {
	if a == nil {
		return nil, nil
	}
	name := a.name()
	if a.isPath() {
		p, err := c.placeOf(a, true)
		switch {
		case err != nil || strings.HasPrefix(p.String(), c.Shared+"/"):
			return nil, err
		case p.node() == nil:
			return nil, unix.ENOENT
		}
		name = p.node().backing
	}
	_, kind := c.socket(a)
	if a.isLocal() {
		renamed := c.sockets.bound[endpoint{kind, name}]
		var owners []string
		for s := range boundSockets(kind) {
			if s.socket == renamed {
				return a.to(s.name), nil
			}
			if s.name == name || s.name == a.name() {
				owners = append(owners, s.socket)
			}
		}
		if owners != nil && c.holdsAny(owners) {
			return nil, nil
		}
		if owners == nil && (kind == tcp || renamed != "") {
			return nil, unix.ECONNREFUSED
		}
	}
	s, err := c.sockets.sink(kind)
	if err != nil {
		return nil, err
	}
	return a.to(s.name), nil
}

// holdsAny reports whether one of the command's processes has one of those sockets.
func (t *tracer) holdsAny(sockets []string) bool {
	for thread := range t.threads {
		if statusOf(thread, "Tgid") != thread {
			continue
		}
		folder := fmt.Sprintf("/proc/%d/fd/", thread)
		open, _ := os.ReadDir(folder)
		for _, entry := range open {
			if name, _ := os.Readlink(folder + entry.Name()); slices.Contains(sockets, name) {
				return true
			}
		}
	}
	return false
}
