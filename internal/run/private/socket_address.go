//go:build linux && (amd64 || arm64)

package private

import (
	"encoding/binary"
	"iter"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// The kinds of socket. Those of Unix are their types as /proc/net/unix writes them.
const (
	tcp        = "tcp"
	udp        = "udp"
	unixStream = "0001"
)

// address is a sockaddr.
type address []byte

const familyBytes = 2

func (a address) family() int { return int(binary.NativeEndian.Uint16(a)) }

func (a address) leadsToProcess() bool {
	return a.family() == unix.AF_UNIX || a.family() == unix.AF_INET && len(a) >= unix.SizeofSockaddrInet4 ||
		a.family() == unix.AF_INET6 && len(a) >= 24
}

func (a address) isPath() bool { return a.family() == unix.AF_UNIX && a[familyBytes] != 0 }

// name is the port, the path, or the abstract name with @ for each zero, as /proc has it.
func (a address) name() string {
	switch {
	case a.isPath():
		return unix.ByteSliceToString(a[familyBytes:])
	case a.family() == unix.AF_UNIX:
		return strings.ReplaceAll(string(a[familyBytes:]), "\x00", "@")
	}
	return strconv.Itoa(int(binary.BigEndian.Uint16(a[familyBytes:])))
}

// host is the bytes of an Internet address.
func (a address) host() []byte {
	if a.family() == unix.AF_INET {
		return a[4:8]
	}
	return a[8:24]
}

// isLocal reports whether the address is on this machine, which can then bind it.
func (a address) isLocal() bool {
	if a.family() == unix.AF_UNIX {
		return true
	}
	host, _ := netip.AddrFromSlice(a.host())
	host = host.Unmap()
	if host.IsLoopback() || host.IsUnspecified() || host.IsMulticast() {
		return !host.IsMulticast()
	}
	family, own := unix.AF_INET6, unix.Sockaddr(&unix.SockaddrInet6{Addr: host.As16()})
	if host.Is4() {
		family, own = unix.AF_INET, &unix.SockaddrInet4{Addr: host.As4()}
	}
	probe, err := unix.Socket(family, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer unix.Close(probe)
	return unix.Bind(probe, own) == nil
}

// onLoopback is a port of IPv4's loopback, in the address's own family.
func (a address) onLoopback(port int) address {
	b := slices.Clone(a)
	loopback := netip.AddrFrom4([4]byte{127, 0, 0, 1}).As16()
	binary.BigEndian.PutUint16(b[familyBytes:], uint16(port))
	copy(b.host(), loopback[len(loopback)-len(b.host()):])
	return b
}

// to is the address, in the same family, of a port or an abstract name that the kernel has picked.
func (a address) to(name string) address {
	if a.family() == unix.AF_UNIX {
		return slices.Concat(a[:familyBytes], address{0}, address(name[1:]))
	}
	port, _ := strconv.Atoi(name)
	return a.onLoopback(port)
}

// listedSocket is a line of /proc/net.
type listedSocket struct {
	endpoint
	socket string
}

func table(name string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		text, _ := os.ReadFile("/proc/net/" + name)
		_, rows, _ := strings.Cut(string(text), "\n")
		for row := range strings.Lines(rows) {
			if !yield(strings.Fields(row)) {
				return
			}
		}
	}
}

func unixSockets() iter.Seq[listedSocket] {
	const kind, inode, name = 4, 6, 7
	return func(yield func(listedSocket) bool) {
		for row := range table("unix") {
			if !yield(listedSocket{endpoint{row[kind], strings.Join(row[name:], " ")}, "socket:[" + row[inode] + "]"}) {
				return
			}
		}
	}
}

// boundSockets lists the machine's sockets of a kind that can be reached.
func boundSockets(kind string) iter.Seq[listedSocket] {
	const local, state, inode, listening = 1, 3, 9, "0A"
	if kind != tcp && kind != udp {
		return unixSockets()
	}
	return func(yield func(listedSocket) bool) {
		for _, name := range []string{kind, kind + "6"} {
			for row := range table(name) {
				_, digits, _ := strings.Cut(row[local], ":")
				port, _ := strconv.ParseUint(digits, 16, 16)
				s := listedSocket{endpoint{kind, strconv.Itoa(int(port))}, "socket:[" + row[inode] + "]"}
				if (kind == udp || row[state] == listening) && !yield(s) {
					return
				}
			}
		}
	}
}
