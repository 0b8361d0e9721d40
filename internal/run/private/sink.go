//go:build linux && (amd64 || arm64)

package private

import (
	"io"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// sink stands for every stranger. It takes all that is sent, so that the command goes on
// as after a real delivery, and answers with nothing at once, so that it does not wait.
type sink struct {
	*os.File
	name string
}

func (s sockets) sink(kind string) (*sink, error) {
	if s.sinks[kind] == nil {
		made, err := newSink(kind)
		if err != nil {
			return nil, err
		}
		s.sinks[kind] = made
	}
	return s.sinks[kind], nil
}

func (s sockets) close() {
	for _, each := range s.sinks {
		each.Close()
	}
}

const socketFlags = unix.SOCK_CLOEXEC | unix.SOCK_NONBLOCK

func newSink(kind string) (*sink, error) {
	family, style := unix.AF_INET, unix.SOCK_STREAM
	var anywhere unix.Sockaddr = &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}
	if kind == udp {
		style = unix.SOCK_DGRAM
	} else if kind != tcp {
		family, anywhere = unix.AF_UNIX, &unix.SockaddrUnix{}
		style, _ = strconv.Atoi(kind)
	}
	fd, err := unix.Socket(family, style|socketFlags, 0)
	if err != nil {
		return nil, err
	}
	take := dropMessage
	err = unix.Bind(fd, anywhere)
	if err == nil && style != unix.SOCK_DGRAM {
		take, err = dropConnection, unix.Listen(fd, unix.SOMAXCONN)
	}
	if err != nil {
		unix.Close(fd)
		return nil, err
	}
	s := &sink{File: os.NewFile(uintptr(fd), "sink")}
	switch own, _ := unix.Getsockname(fd); own := own.(type) {
	case *unix.SockaddrUnix:
		s.name = own.Name
	case *unix.SockaddrInet4:
		s.name = strconv.Itoa(own.Port)
	}
	raw, err := s.SyscallConn()
	if err == nil {
		go raw.Read(func(fd uintptr) bool { //nolint:errcheck // it ends when the sink is closed
			for take(int(fd)) {
				continue
			}
			return false
		})
	}
	return s, err
}

func dropMessage(fd int) bool {
	_, from, err := unix.Recvfrom(fd, make([]byte, 1), 0)
	if err == nil && from != nil {
		_ = unix.Sendto(fd, nil, 0, from) // the sender may have no address
	}
	return err == nil
}

func dropConnection(fd int) bool {
	accepted, _, err := unix.Accept4(fd, socketFlags)
	if err != nil {
		return false
	}
	_ = unix.Shutdown(accepted, unix.SHUT_WR) // the other end may have gone
	go func() {
		connection := os.NewFile(uintptr(accepted), "sink")
		defer connection.Close()
		_, _ = io.Copy(io.Discard, connection)
	}()
	return true
}
