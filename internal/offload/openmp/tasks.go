package openmp

import (
	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/tasking"
)

// This file is all that joins threads and teams to package tasking.

// Body is the code of a task.
type Body func(*Thread)

// Run implements [tasking.Body].
func (b Body) Run(owner tasking.Owner) { b(owner.(*Thread)) }

// Tasks is the thread's part in the task runtime.
func (t *Thread) Tasks() *tasking.Thread {
	t.Sim() // nothing that has to do with tasks is reused
	return &t.tasks
}

func (tm *team) initTasks() {
	tm.tasks = tasking.Team{
		Runtime: tm.runtime.tasks, Options: &tm.Tasks, Owner: tm,
		First: tm.first, Size: tm.size, Word: tm.counter(),
	}
}

// perform runs the thread's implicit task, and then the team's remaining tasks.
func (t *Thread) perform(body func(*Thread)) {
	var outer check.Thread
	personal := *t.personal
	t.meter().Do(0, func() {
		outer = t.Sim().Check.BeginThread(t.team.size)
		t.tasks.Start()
	})
	body(t)
	t.meter().Do(0, func() {
		t.tasks.Finish()
		t.Sim().Check.EndThread(outer)
	})
	*t.personal = personal // as that request does, unless it is put off
}

// RunTask implements [tasking.Owner].
func (t *Thread) RunTask(body tasking.Body, grouped bool) {
	t.Scope(func() {
		if grouped {
			t.tasks.EnterGroup()
		}
		body.Run(t)
		if grouped {
			t.tasks.LeaveGroup()
		}
	})
}

// RunAlone implements [tasking.Owner].
func (t *Thread) RunAlone(body tasking.Body) {
	t.Scope(func() { t.newTeam(1).runAlone(t, func(inner *Thread) { body.Run(inner) }) })
}

// SyncTeam implements [tasking.Owner].
func (t *Thread) SyncTeam() { t.cpe.SyncRanks(t.team.first, t.team.size) }

// NewTarget implements [tasking.TeamOwner]. The region gets a team of the same threads.
func (tm *team) NewTarget(body tasking.Body) func(tasking.Owner) {
	inner := *tm
	inner.shares, inner.singles = nil, 0
	inner.initTasks()
	return func(owner tasking.Owner) {
		outer := owner.(*Thread)
		outer.Scope(func() { inner.run(outer.cpe, func(t *Thread) { body.Run(t) }) })
	}
}

// addGuest lets the MPE act beside a team that has yet to start, if its region has a Meanwhile.
func (tm *team) addGuest() (run func()) {
	if tm.meanwhile == nil {
		return nil
	}
	guest := tm.initialTeam(0, 0, 1).newThread(tm.runtime.mpe.Core, nil, 0, 0)
	tm.tasks.AddGuest(&guest.tasks)
	return func() { guest.tasks.RunAsGuest(tm.meanwhile) }
}

// beside is addGuest for a region that starts with no team, so the MPE keeps its tasks to itself.
func (r *region) beside() (run func()) {
	if r.meanwhile == nil {
		return nil
	}
	return func() { r.runtime.Initial().perform(r.meanwhile) }
}
