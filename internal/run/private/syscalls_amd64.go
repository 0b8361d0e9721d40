//go:build linux

package private

import "golang.org/x/sys/unix"

// olderRules lists the calls that x86-64 has kept from before those that start from a folder.
func olderRules() map[uint64]rule {
	first, two := []operand{{none, 0}}, []operand{{none, 0}, {none, 1}}
	all := map[uint64]rule{
		unix.SYS_OPEN:      {use: opens, operands: first, flags: 1, flip: unix.O_NOFOLLOW},
		unix.SYS_CREAT:     {use: opens, operands: first, implied: unix.O_CREAT | unix.O_WRONLY | unix.O_TRUNC},
		unix.SYS_FUTIMESAT: {use: changes, operands: []operand{{0, 1}}},
		unix.SYS_LCHOWN:    {use: changes, operands: first, noFollow: true},
		unix.SYS_SYMLINK:   {use: makes, operands: two[1:], noFollow: true},
		unix.SYS_UNLINK:    {use: removes, operands: first, noFollow: true},
		unix.SYS_RMDIR:     {use: removes, operands: first, noFollow: true, implied: unix.AT_REMOVEDIR},
		unix.SYS_RENAME:    {use: renames, operands: two, noFollow: true},
		unix.SYS_LINK:      {use: links, operands: two, noFollow: true},
		unix.SYS_DUP2:      {use: reads},
	}
	add(all, rule{use: looks, operands: first}, unix.SYS_STAT, unix.SYS_ACCESS)
	add(all, rule{use: looks, operands: first, noFollow: true}, unix.SYS_LSTAT, unix.SYS_READLINK)
	add(all, rule{use: changes, operands: first}, unix.SYS_CHMOD, unix.SYS_CHOWN, unix.SYS_UTIME, unix.SYS_UTIMES)
	add(all, rule{use: makes, operands: first, noFollow: true}, unix.SYS_MKDIR, unix.SYS_MKNOD)
	return all
}

func arguments(r *unix.PtraceRegs) [6]*uint64 {
	return [...]*uint64{&r.Rdi, &r.Rsi, &r.Rdx, &r.R10, &r.R8, &r.R9}
}

func number(r *unix.PtraceRegs) uint64 { return r.Orig_rax }

func result(r *unix.PtraceRegs) *uint64 { return &r.Rax }

// scratch lies below the stack's red zone.
func scratch(r *unix.PtraceRegs) uint64 { return r.Rsp - 128 }

func skipCall(_ int, r *unix.PtraceRegs) error {
	r.Orig_rax = ^uint64(0)
	return nil
}
