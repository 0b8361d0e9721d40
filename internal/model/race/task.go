package race

import (
	"math"

	"github.com/swrun/swrun/internal/model/memory"
)

const (
	never = math.MaxUint32
	// longestSearch bounds the tasks that one question follows through dependences. Past it, they count as ordered.
	longestSearch = 1 << 12
)

// Task is a task's place in the order that the program asks for. A clock also
// orders two tasks that merely ran on the same core, which this does not.
//
// A task counts its steps: each child that it creates is one, and so is each wait.
type Task struct {
	parent *Task
	depth  int
	round  any // of a root: roots with the same one have no barrier between them

	step, born uint32 // born is a step of the parent's
	// waited is the step at which the parent had waited for this one in particular.
	waited uint32
	// siblings ends when the parent waits for its children, and children when this one does.
	siblings, children *Wait
	group              *Wait
	after              []*Task // the siblings that it depends on
	visitor            *Task   // whose search came by last

	// frames is the stack beneath its start, which other tasks use before and after it.
	frames span
	// synced says that it may follow others by means that only the clocks know, such as a lock.
	synced bool
	// share says that it is no task, but a thread's part of a loop that is shared among teams.
	share bool
}

// Wait is a point at which a task waits for others.
type Wait struct {
	owner *Task
	step  uint32
}

// NewRoot returns a thread's implicit task, up to the next barrier.
func NewRoot(round any) *Task { return &Task{round: round} }

// NewShare returns a thread's part of a loop that is shared among teams, in one region of a launch.
func NewShare(region int) *Task { return &Task{share: true, round: region} }

// Child returns a new task. Group is its innermost task group, or nil.
func (t *Task) Child(group *Wait) *Task {
	if t.children == nil {
		t.children = t.OpenGroup()
	}
	t.step++
	return &Task{
		parent: t, depth: t.depth + 1, born: t.step, waited: never, siblings: t.children, group: group,
		synced: t.synced,
	}
}

// After makes the task depend on a sibling.
func (t *Task) After(earlier *Task) { t.after = append(t.after, earlier) }

// Synced leaves it to the clocks what the task follows.
func (t *Task) Synced() { t.synced = true }

// Start is for when all that the task depends on is complete.
func (t *Task) Start() {
	for _, earlier := range t.after {
		t.synced = t.synced || earlier.synced
	}
}

// End is for when the task is complete.
func (t *Task) End() {
	for ; t.synced && t.parent != nil && !t.parent.synced; t = t.parent {
		t.parent.synced = true
	}
}

// OpenGroup returns a wait that has yet to come.
func (t *Task) OpenGroup() *Wait { return &Wait{t, never} }

// Done says that the wait is over.
func (w *Wait) Done() {
	w.owner.step++
	w.step = w.owner.step
}

// WaitedForChildren says that the task has waited for all its children so far.
func (t *Task) WaitedForChildren() {
	if t.children != nil {
		t.children.Done()
		t.children = nil
	}
}

// WaitedFor says that the task has waited for one child, and so for all that this depends on.
func (t *Task) WaitedFor(child *Task) {
	t.step++
	for pending := []*Task{child}; len(pending) > 0; {
		last := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if last.waited == never {
			last.waited, pending = t.step, append(pending, last.after...)
		}
	}
}

// taskStep is a point in a task.
type taskStep struct {
	task *Task
	step uint32
}

func (s span) holds(addr memory.Addr) bool { return s.from <= addr && addr < s.to }

// concurrent reports whether the program lets an access to addr, which has been made, come after a later one.
func concurrent(earlier, later taskStep, addr memory.Addr) bool {
	x, y := earlier, later
	// The children of the common ancestor that lead to the two. The first is nil if its end does not cover the access.
	var fromX, fromY *Task
	for x.task != y.task {
		switch {
		case x.task.depth < y.task.depth:
			if y.task.frames.holds(addr) {
				return false
			}
			fromY, y = y.task, taskStep{y.task.parent, y.task.born - 1}
		case x.task.parent == nil:
			return x.task.round == y.task.round
		case x.task.frames.holds(addr):
			return false
		default:
			fromX = x.task
			if x.step == never {
				fromX = nil
			}
			x = x.inParent()
		}
	}
	return x.step > y.step && (fromX == nil || fromY == nil || !fromY.dependsOn(fromX))
}

// inParent is the step from which the task's parent comes after s.
func (s taskStep) inParent() taskStep {
	t, step := s.task, uint32(never)
	if s.step != never {
		step = min(t.waited, t.siblings.step)
	}
	if t.group != nil && t.group.owner == t.parent {
		step = min(step, t.group.step)
	}
	return taskStep{t.parent, step}
}

func (t *Task) dependsOn(earlier *Task) bool {
	found := []*Task{t}
	defer func() {
		for _, seen := range found {
			seen.visitor = nil
		}
	}()
	for i := 0; i < len(found); i++ {
		for _, next := range found[i].after {
			if next == earlier || len(found) == longestSearch {
				return true
			}
			if next.born > earlier.born && next.visitor != t {
				next.visitor, found = t, append(found, next)
			}
		}
	}
	return false
}

// Task is what the core runs, or nil.
func (c *Clock) Task() *Task { return c.at.task }

// Runs says that the core goes on in a task, or in none.
func (c *Clock) Runs(t *Task) {
	at := taskStep{task: t}
	if t != nil {
		at.step = t.step
	}
	if at != c.at {
		c.at = at
		c.epoch++
	}
}

// Frames gives the running task the stack that it has to itself.
func (c *Clock) Frames(from, to memory.Addr) {
	if t := c.at.task; t != nil && t.parent != nil && t.frames == (span{}) {
		t.frames = span{from, to}
	}
}

func (c *Clock) noteSync() {
	if c.at.task != nil {
		c.at.task.synced = true
	}
}

// byChance judges an access that the clocks put after an earlier one.
func (s *Shadow) byChance(c, owner *Clock, r *record, addr memory.Addr) (problem Problem, bad bool) {
	earlier, later := r.at.task, c.at.task
	if earlier == nil || later == nil || earlier == later || later.synced || c.Personal || owner.Personal ||
		earlier.share != later.share || s.private(addr, later.share) {
		return 0, false
	}
	if later.share {
		return OneTeam, c != owner && earlier.round == later.round
	}
	return Concurrent, concurrent(r.at, c.at, addr)
}
