package tasking

import (
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/cg"
)

// Thread is the task runtime's state for one thread of a team.
type Thread struct {
	*mem.Core
	// Locks counts those that the thread holds. With any, it is not made to run tasks when it has created many.
	Locks int

	owner Owner
	team  *Team
	id    int
	onCPE bool

	task     *Task     // nil in its implicit task
	worker   *worker   // nil until its team has tasks
	toWake   []*worker // sleepers whose wake-up words it has yet to write
	ticket   ticket
	found    *queue  // what its latest look for work lined it up for
	look     cg.Step // lookForWork, bound once
	finished bool
}

// Thread returns the state of the team's thread of that number, which has yet to start.
func (tm *Team) Thread(owner Owner, core *mem.Core, id int, onCPE bool) Thread {
	return Thread{Core: core, owner: owner, team: tm, id: id, onCPE: onCPE}
}

// Start is the beginning of the thread's implicit task.
func (t *Thread) Start() {
	if t.team.pool != nil {
		t.joinPool(t.sync())
	}
}

// Finish is the end of a region, or of the program: it runs the team's tasks until none is left.
func (t *Thread) Finish() {
	p := t.team.pool
	if p == nil || t.finished {
		return
	}
	t.finished = true
	t.drain(true)
	t.leaveRuntime()
	if log := t.team.Options.Log; log != nil && t.id == 0 && p.logged {
		log(p.result(t.sync()))
	}
}

// Barrier finishes the team's tasks, if it has any, and then calls the team's own barrier.
func (t *Thread) Barrier(meet func()) {
	if t.task != nil {
		t.misuse("reaches a barrier inside a task, which the rest of the team is not in",
			"wait with TaskWait or TaskGroup, and share a loop with TaskLoop")
	}
	if t.team.pool != nil {
		t.drain(false)
		defer t.leaveRuntime()
	}
	meet()
}

// Running is the task that the thread runs, or nil in its implicit task.
func (t *Thread) Running() *Task { return t.task }

// UsesCPEs reports whether the thread hands its tasks to CPEs.
func (t *Thread) UsesCPEs() bool { return t.worker != nil && !t.worker.pool.onMPE }

// BusyShare is the share of the team's threads that are not idle.
func (t *Thread) BusyShare() float64 {
	if t.worker == nil {
		return 1
	}
	q := Queues{pool: t.worker.pool}
	return 1 - float64(q.Idle())/float64(q.Threads())
}
