package tasking

import (
	"maps"
	"slices"

	"github.com/swrun/swrun/internal/model/race"
)

// keptAccesses is how many addresses a table remembers one by one after their
// tasks are complete. Beyond that, the race check takes a task with a new
// address to follow all that were forgotten, and may miss a race with them.
const keptAccesses = 4096

type dependence struct {
	address uint64
	writes  bool
}

// accesses is the dependences of one task's children.
type accesses struct {
	at        map[uint64]*access
	sweepAt   int
	forgotten past
	forgot    bool
}

// access is the tasks that a new one with the same address may have to follow.
type access struct {
	writer   *Task
	readers  []*Task      // since the writer
	finished past         // readers that have left the list
	gone     []*race.Task // the same, as the race check knows them
}

// depend makes a new task follow its earlier siblings, and returns what that costs.
func (task *Task) depend() (c cost) {
	if len(task.spec.dependences) == 0 {
		return c
	}
	if task.parent.accesses == nil {
		task.parent.accesses = &accesses{at: map[uint64]*access{}, sweepAt: keptAccesses}
	}
	table, blockers := task.parent.accesses, task.blockers
	for _, d := range task.spec.dependences {
		table.find(d.address, task).add(task, d.writes)
		c = c.plus(lookingUp)
	}
	for range task.blockers - blockers {
		c = c.plus(linking)
	}
	if task.node == nil { // a graph needs every edge
		table.sweep()
	}
	return c
}

func (table *accesses) find(address uint64, task *Task) *access {
	a := table.at[address]
	if a == nil {
		a = &access{}
		table.at[address] = a
	}
	if a.writer == nil && table.forgot {
		task.order.Synced()
		task.before.stamps.Add(table.forgotten.stamps.Stamp())
	}
	return a
}

func (a *access) add(task *Task, writes bool) {
	if len(a.readers) == 0 || !writes { // otherwise the readers stand for it
		task.after(a.writer)
	}
	if !writes {
		if len(a.readers) == cap(a.readers) && task.node == nil {
			a.dropFinishedReaders()
		}
		a.readers = append(a.readers, task)
		return
	}
	for _, reader := range a.readers {
		task.after(reader)
	}
	task.before.add(a.finished.moment())
	for _, reader := range a.gone {
		task.order.After(reader)
	}
	*a = access{writer: task}
}

func (a *access) dropFinishedReaders() {
	a.readers = slices.DeleteFunc(a.readers, func(reader *Task) bool {
		if reader.complete {
			a.finished.add(reader.end)
			a.gone = append(a.gone, reader.order)
		}
		return reader.complete
	})
	a.readers = slices.Grow(a.readers, len(a.readers))
}

func (task *Task) after(earlier *Task) {
	if earlier == nil || earlier == task {
		return
	}
	task.order.After(earlier.order)
	if task.node != nil && task.parent.recording != nil {
		earlier.node.leadTo(task.node)
	}
	switch n := len(earlier.successors); {
	case earlier.complete:
		task.before.add(earlier.end)
	case n == 0 || earlier.successors[n-1] != task:
		earlier.successors = append(earlier.successors, task)
		task.blockers++
	}
}

// sweep forgets the addresses whose tasks are all complete, once there are many.
func (table *accesses) sweep() {
	if len(table.at) < table.sweepAt {
		return
	}
	maps.DeleteFunc(table.at, func(_ uint64, a *access) bool {
		a.dropFinishedReaders()
		if len(a.readers) > 0 || a.writer != nil && !a.writer.complete {
			return false
		}
		table.forgot = true
		table.forgotten.stamps.Add(a.finished.stamps.Stamp())
		if a.writer != nil {
			table.forgotten.stamps.Add(a.writer.end.stamp)
		}
		return true
	})
	table.sweepAt = 2*len(table.at) + keptAccesses
}
