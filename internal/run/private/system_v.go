//go:build linux && (amd64 || arm64)

package private

import (
	"math/rand/v2"

	"golang.org/x/sys/unix"
)

// family is the calls for one kind of System V object.
type family struct {
	get, control uintptr
	flags        int // the argument of get that holds them
}

type object struct {
	family
	id int
}

// systemV gives the command shared memory, semaphores and queues of its own, under other keys.
type systemV struct {
	keys map[int]int
	own  map[object]bool
}

func newSystemV() systemV { return systemV{map[int]int{}, map[object]bool{}} }

func systemVCalls() map[uint64]func(*call) error {
	memory := family{unix.SYS_SHMGET, unix.SYS_SHMCTL, 2}
	semaphores := family{unix.SYS_SEMGET, unix.SYS_SEMCTL, 2}
	queues := family{unix.SYS_MSGGET, unix.SYS_MSGCTL, 1}
	return map[uint64]func(*call) error{
		unix.SYS_SHMGET: memory.open, unix.SYS_SHMAT: memory.refuseOthers, unix.SYS_SHMCTL: memory.skipOthers,
		unix.SYS_SEMGET: semaphores.open, unix.SYS_SEMCTL: semaphores.skipOthers,
		unix.SYS_SEMOP: semaphores.skipOthers, unix.SYS_SEMTIMEDOP: semaphores.skipOthers,
		unix.SYS_MSGGET: queues.open, unix.SYS_MSGCTL: queues.skipOthers,
		unix.SYS_MSGSND: queues.skipOthers, unix.SYS_MSGRCV: queues.refuseOthers,
	}
}

// open makes an empty object in place of one that exists outside.
func (f family) open(c *call) error {
	if key := c.integer(0); key != unix.IPC_PRIVATE {
		if c.systemV.keys[key] == 0 {
			c.systemV.keys[key] = 1 + rand.N(1<<31-1)
		}
		c.regs.args[0] = uint64(c.systemV.keys[key])
		if id, _, errno := unix.Syscall(f.get, uintptr(key), 0, 0); errno == 0 {
			c.regs.args[f.flags] |= unix.IPC_CREAT | 0o600
			f.matchSize(c, id)
		}
	}
	c.succeeded = func() { c.systemV.own[object{f, int(c.regs.result)}] = true }
	return nil
}

// matchSize gives the stand-in the size of the real object, which a call that only opens it need not state.
func (f family) matchSize(c *call, id uintptr) {
	size := &c.regs.args[1]
	switch f.get {
	case unix.SYS_SHMGET:
		var about unix.SysvShmDesc
		_, _ = unix.SysvShmCtl(int(id), unix.IPC_STAT, &about) // or the size stays as asked
		*size = max(*size, about.Segsz)
	case unix.SYS_SEMGET:
		*size = uint64(max(c.integer(1), 1))
	}
}

func (f family) skipOthers(c *call) error {
	if c.systemV.own[object{f, c.integer(0)}] {
		return nil
	}
	return c.finish(nil)
}

func (f family) refuseOthers(c *call) error {
	if c.systemV.own[object{f, c.integer(0)}] {
		return nil
	}
	return unix.EACCES
}

func (s systemV) removeAll() {
	for o := range s.own {
		// IPC_RMID is 0, in whichever argument the call expects it. The command may have removed the object.
		_, _, _ = unix.Syscall(o.control, uintptr(o.id), unix.IPC_RMID, unix.IPC_RMID)
	}
}
