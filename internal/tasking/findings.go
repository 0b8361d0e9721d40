package tasking

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/sim/finding"
)

// longestCycleShown bounds the tasks that a finding lists.
const longestCycleShown = 8

// String is what a sleeping worker waits for.
func (w *worker) String() string {
	switch {
	case w.awaits != nil:
		return fmt.Sprintf("waits for the event %q", w.awaits.name)
	case w.scope == nil:
		return "waits at a barrier"
	}
	return "waits for tasks"
}

// Diagnose blames a deadlock on a cycle or an event, if the whole team is waiting for tasks.
func (w *worker) Diagnose() (check.Problem, bool) {
	p := w.pool
	held := slices.SortedFunc(maps.Keys(p.held), func(a, b *Task) int { return a.serial - b.serial })
	if !p.stalled() || len(held) == 0 {
		return check.Problem{}, false
	}
	s := search{finished: map[*Task]bool{}, promised: map[*Event]bool{}}
	for _, task := range held {
		if cycle := s.cycleFrom(task); cycle != nil {
			return p.cycleProblem(cycle), true
		}
	}
	for _, task := range held {
		for _, e := range task.spec.Attach {
			if slices.Contains(e.attached, task) && !s.promised[e] {
				return p.eventProblem(task, "start", e), true
			}
		}
		if e := task.spec.Detach; e != nil && slices.Contains(e.detached, task) && !s.promised[e] {
			return p.eventProblem(task, "complete", e), true
		}
	}
	return check.Problem{}, false
}

// search walks from stuck tasks to those that wait for them.
type search struct {
	path     []*Task
	finished map[*Task]bool  // false while it is on the path
	promised map[*Event]bool // by a stuck task
}

func (s *search) cycleFrom(task *Task) []*Task {
	if finished, seen := s.finished[task]; finished {
		return nil
	} else if seen {
		return s.path[slices.Index(s.path, task):]
	}
	s.finished[task], s.path = false, append(s.path, task)
	waiting := slices.Clone(task.successors)
	for _, e := range task.spec.Fulfils {
		if task.blockers > 0 {
			s.promised[e], waiting = true, slices.Concat(waiting, e.attached, e.detached)
		}
	}
	for _, next := range waiting {
		if cycle := s.cycleFrom(next); cycle != nil {
			return cycle
		}
	}
	s.finished[task], s.path = true, s.path[:len(s.path)-1]
	return nil
}

func (p *pool) describe(task *Task) string {
	return fmt.Sprintf("%q", task.spec.label(p.team.Runtime.machine.Config.Source))
}

func (p *pool) cycleProblem(cycle []*Task) check.Problem {
	problem := check.Problem{
		Kind: finding.Deadlock, Site: cycle[0].spec.Site,
		Fix: "drop one of these dependences or events, or fulfil an event from outside the cycle",
	}
	var names []string
	for i, task := range cycle[:min(len(cycle), longestCycleShown)] {
		next, how := cycle[(i+1)%len(cycle)], "waits for an event of"
		if slices.Contains(task.successors, next) {
			how = "depends on"
		}
		names = append(names, p.describe(task))
		problem.Notes = append(problem.Notes, check.Note{
			Site:    next.spec.Site,
			Message: fmt.Sprintf("task %s %s task %s", p.describe(next), how, p.describe(task)),
		})
	}
	if more := len(cycle) - len(names); more > 0 {
		names = append(names, fmt.Sprintf("%d more", more))
	}
	problem.Message = fmt.Sprintf("the task graph has a cycle: %s -> %s", strings.Join(names, " -> "), names[0])
	return problem
}

func (p *pool) eventProblem(task *Task, verb string, e *Event) check.Problem {
	return check.Problem{
		Kind: finding.Deadlock, Site: task.spec.Site,
		Message: fmt.Sprintf("task %s cannot %s: the event %q is never fulfilled (tasks left: %d)",
			p.describe(task), verb, e.name, p.alive),
		Fix: "fulfil the event before waiting for the task, from code that does not itself wait for it",
	}
}

func (t *Thread) misuse(what, fix string) {
	t.Sim().Fail(check.Problem{Kind: finding.Crash, Message: t.Sim().String() + " " + what, Fix: fix})
}
