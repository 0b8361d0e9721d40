//go:build linux && (amd64 || arm64)

package private

import (
	"maps"

	"golang.org/x/sys/unix"
)

// use is what a system call does with the file that it names.
type use int

const (
	looks use = iota
	opens
	changes // its contents or attributes
	makes
	removes
	renames
	links
	tellsFolder // getcwd
	reads       // from a descriptor, which may be standard input
	reaches     // something other than a file
	unavailable // it would get round the tree, and every caller has a fallback
)

// operand says which arguments hold a path and the folder that it starts from.
type operand struct{ folder, path int }

const none = -1

// rule describes a system call.
type rule struct {
	use      use
	operands []operand
	// noFollow says that the call is about a symbolic link itself. The flag flips that.
	noFollow bool
	flags    int // which argument holds them, if any
	flip     uint64
	implied  uint64 // flags that go without saying
	// contain keeps a call that reaches from getting outside.
	contain func(*call) error
}

// rules lists the calls that name a file, or reach another process.
func rules() map[uint64]rule {
	first, at, twoAt := []operand{{none, 0}}, []operand{{0, 1}}, []operand{{0, 1}, {2, 3}}
	descriptor := []operand{{0, none}}
	all := map[uint64]rule{
		unix.SYS_OPENAT:     {use: opens, operands: at, flags: 2, flip: unix.O_NOFOLLOW},
		unix.SYS_NEWFSTATAT: {use: looks, operands: at, flags: 3, flip: unix.AT_SYMLINK_NOFOLLOW},
		unix.SYS_STATX:      {use: looks, operands: at, flags: 2, flip: unix.AT_SYMLINK_NOFOLLOW},
		unix.SYS_FACCESSAT:  {use: looks, operands: at},
		unix.SYS_FACCESSAT2: {use: looks, operands: at, flags: 3, flip: unix.AT_SYMLINK_NOFOLLOW},
		unix.SYS_EXECVEAT:   {use: looks, operands: at, flags: 4, flip: unix.AT_SYMLINK_NOFOLLOW},
		unix.SYS_READLINKAT: {use: looks, operands: at, noFollow: true},
		unix.SYS_FCHMODAT:   {use: changes, operands: at},
		unix.SYS_FCHMODAT2:  {use: changes, operands: at, flags: 3, flip: unix.AT_SYMLINK_NOFOLLOW},
		unix.SYS_FCHOWNAT:   {use: changes, operands: at, flags: 4, flip: unix.AT_SYMLINK_NOFOLLOW},
		unix.SYS_UTIMENSAT:  {use: changes, operands: at, flags: 3, flip: unix.AT_SYMLINK_NOFOLLOW},
		unix.SYS_SYMLINKAT:  {use: makes, operands: []operand{{1, 2}}, noFollow: true},
		unix.SYS_UNLINKAT:   {use: removes, operands: at, noFollow: true, flags: 2},
		unix.SYS_RENAMEAT:   {use: renames, operands: twoAt, noFollow: true},
		unix.SYS_RENAMEAT2:  {use: renames, operands: twoAt, noFollow: true, flags: 4},
		unix.SYS_LINKAT:     {use: links, operands: twoAt, noFollow: true, flags: 4, flip: unix.AT_SYMLINK_FOLLOW},
		unix.SYS_GETCWD:     {use: tellsFolder},
	}
	maps.Copy(all, olderRules())
	add(all, rule{use: looks, operands: first}, unix.SYS_CHDIR, unix.SYS_EXECVE, unix.SYS_STATFS, unix.SYS_GETXATTR,
		unix.SYS_LISTXATTR)
	add(all, rule{use: looks, operands: first, noFollow: true}, unix.SYS_LGETXATTR, unix.SYS_LLISTXATTR)
	add(all, rule{use: changes, operands: first}, unix.SYS_TRUNCATE, unix.SYS_SETXATTR, unix.SYS_REMOVEXATTR)
	add(all, rule{use: changes, operands: first, noFollow: true}, unix.SYS_LSETXATTR, unix.SYS_LREMOVEXATTR)
	add(all, rule{use: changes, operands: descriptor}, unix.SYS_FCHMOD, unix.SYS_FCHOWN, unix.SYS_FSETXATTR,
		unix.SYS_FREMOVEXATTR)
	add(all, rule{use: makes, operands: at, noFollow: true}, unix.SYS_MKDIRAT, unix.SYS_MKNODAT)
	add(all, rule{use: reads}, unix.SYS_READ, unix.SYS_READV, unix.SYS_SPLICE, unix.SYS_DUP, unix.SYS_DUP3)
	add(all, rule{use: unavailable}, unix.SYS_OPENAT2, unix.SYS_IO_URING_SETUP, unix.SYS_SETXATTRAT,
		unix.SYS_REMOVEXATTRAT, unix.SYS_SENDMMSG, unix.SYS_PIDFD_SEND_SIGNAL, unix.SYS_MQ_OPEN, unix.SYS_MQ_UNLINK)
	for _, table := range []map[uint64]func(*call) error{socketCalls(), signalCalls(), systemVCalls()} {
		for number, contain := range table {
			all[number] = rule{use: reaches, contain: contain}
		}
	}
	return all
}

func add(all map[uint64]rule, r rule, calls ...uint64) {
	for _, call := range calls {
		all[call] = r
	}
}
