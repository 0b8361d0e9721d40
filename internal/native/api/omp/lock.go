package omp

import (
	"fmt"

	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/internal/offload/openmp"
)

func lockRoutines() map[string]handler {
	does := func(do func(*openmp.Thread, *openmp.Lock)) handler {
		return func(t *task, a *process.Args) uint64 {
			do(t.thread, t.lock(a[0]))
			return 0
		}
	}
	return map[string]handler{
		"reset_lock": resetLock,
		"set_lock":   does((*openmp.Thread).Lock),
		"unset_lock": does((*openmp.Thread).Unlock),
		"test_lock": func(t *task, a *process.Args) uint64 {
			return truth(t.thread.TryLock(gofront.Caller(t.thread), t.lock(a[0])))
		},
		"set_nest_lock":   does((*openmp.Thread).LockNested),
		"unset_nest_lock": does((*openmp.Thread).UnlockNested),
		"test_nest_lock": func(t *task, a *process.Args) uint64 {
			return uint64(t.thread.TryLockNested(t.lock(a[0])))
		},
	}
}

// lock returns the lock of a lock variable. It is made at its first use.
func (t *task) lock(address uint64) *openmp.Lock {
	t.thread.Sim().SyncMachine()
	if t.locks[address] == nil {
		name := "omp_lock_t"
		if v, ok := t.process.Image.Variable(address); ok {
			name = v.Name
		}
		t.locks[address] = t.thread.NewLock(name)
	}
	return t.locks[address]
}

// resetLock serves both the routines that initialise a lock and those that destroy one.
func resetLock(t *task, a *process.Args) uint64 {
	t.thread.Sim().SyncMachine()
	delete(t.locks, a[0])
	return 0
}

func enterCritical(t *task, a *process.Args) uint64 {
	t.thread.EnterCritical(t.criticalName(a[0]))
	return 0
}

func leaveCritical(t *task, a *process.Args) uint64 {
	t.thread.LeaveCritical(t.criticalName(a[0]))
	return 0
}

// criticalName names a critical section after the variable that GCC gives it.
func (rt *runtime) criticalName(address uint64) string {
	name, known := rt.criticals[address]
	if !known && address != 0 {
		name = fmt.Sprintf("%#x", address)
		if v, ok := rt.process.Image.Variable(address); ok {
			name = v.Name
		}
		rt.criticals[address] = name
	}
	return name
}
