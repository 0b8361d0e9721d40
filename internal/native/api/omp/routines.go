package omp

import (
	"slices"

	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/internal/offload/openmp"
)

// queries is the routines that return an integer. Some take one too.
func queries() map[string]handler {
	table := map[string]handler{}
	for name, query := range map[string]func(t *task, argument int) int{
		"get_thread_num":  threadNumber,
		"get_num_threads": threadCount,
		"get_max_threads": func(t *task, _ int) int { return min(t.threads, t.threadLimit, t.processors) },
		"get_thread_limit": func(t *task, _ int) int {
			return min(t.threadLimit, max(t.allCPEs(), t.processors))
		},
		"get_num_procs":           (*task).processorsOfDevice,
		"get_team_num":            teamNumber,
		"get_num_teams":           teamCount,
		"get_max_teams":           func(t *task, _ int) int { return t.teams },
		"get_teams_thread_limit":  func(t *task, _ int) int { return t.teamsThreadLimit },
		"get_level":               func(t *task, _ int) int { return len(t.ancestors()) - 1 },
		"get_active_level":        (*task).activeLevel,
		"in_parallel":             (*task).activeLevel,
		"get_ancestor_thread_num": ofAncestor((*openmp.Thread).ID),
		"get_team_size":           ofAncestor((*openmp.Thread).Threads),
		"get_max_active_levels":   func(t *task, _ int) int { return t.maxActiveLevels },
		"get_dynamic":             func(t *task, _ int) int { return int(truth(t.dynamic)) },
		"get_schedule_kind":       func(t *task, _ int) int { return int(t.schedule.kind) },
		"get_schedule_chunk":      func(t *task, _ int) int { return t.schedule.chunk },
		"in_final":                func(t *task, _ int) int { return int(truth(t.final)) },
		"in_explicit_task":        func(t *task, _ int) int { return int(truth(t.explicit)) },
		"get_max_task_priority":   func(t *task, _ int) int { return t.environment.maxTaskPriority },
		"get_num_devices":         func(*task, int) int { return devices },
		"get_initial_device":      func(*task, int) int { return hostDevice },
		"get_default_device":      func(t *task, _ int) int { return t.defaultDevice },
		"get_device_num":          func(t *task, _ int) int { return t.device() },
		"is_initial_device":       func(t *task, _ int) int { return int(truth(t.device() == hostDevice)) },
		"get_default_allocator":   func(t *task, _ int) int { return int(t.allocator) },
		"get_cpe_num":             (*task).physicalCore,
	} {
		table[name] = func(t *task, a *process.Args) uint64 {
			t.thread.Overhead(t.thread.Sim().Runtime().QueryInstructions)
			return uint64(query(t, integer(a[0])))
		}
	}
	return table
}

// setters is the routines that change a control variable.
func setters() map[string]handler {
	table := map[string]handler{}
	for name, set := range map[string]func(t *task, a *process.Args){
		"set_num_threads":        func(t *task, a *process.Args) { t.threads = max(integer(a[0]), 1) },
		"set_num_teams":          func(t *task, a *process.Args) { t.teams = max(integer(a[0]), 0) },
		"set_teams_thread_limit": func(t *task, a *process.Args) { t.teamsThreadLimit = max(integer(a[0]), 0) },
		"set_max_active_levels":  func(t *task, a *process.Args) { t.maxActiveLevels = int(truth(integer(a[0]) != 0)) },
		"set_dynamic":            func(t *task, a *process.Args) { t.dynamic = integer(a[0]) != 0 },
		"set_default_device":     func(t *task, a *process.Args) { t.defaultDevice = integer(a[0]) },
		"set_default_allocator":  func(t *task, a *process.Args) { t.allocator = max(a[0], defaultAllocator) },
		"set_schedule": func(t *task, a *process.Args) {
			t.schedule = newSchedule(kind(a[0]), integer(a[1]))
		},
	} {
		table[name] = func(t *task, a *process.Args) uint64 {
			t.thread.Overhead(t.thread.Sim().Runtime().QueryInstructions)
			set(t, a)
			return 0
		}
	}
	return table
}

// ancestors lists the thread's forebears by their level of nesting, and itself last.
func (t *task) ancestors() []*openmp.Thread {
	var threads []*openmp.Thread
	for thread := t.thread; thread != nil; thread = thread.Parent() {
		threads = append(threads, thread)
	}
	slices.Reverse(threads)
	return threads
}

func ofAncestor(query func(*openmp.Thread) int) func(*task, int) int {
	return func(t *task, level int) int {
		if threads := t.ancestors(); 0 <= level && level < len(threads) {
			return query(threads[level])
		}
		return -1
	}
}

// activeLevel is 0 or 1, since a region inside an active one has one thread.
func (t *task) activeLevel(int) int {
	isActive := func(thread *openmp.Thread) bool { return thread.Threads() > 1 }
	return int(truth(slices.ContainsFunc(t.ancestors(), isActive)))
}

func (t *task) processorsOfDevice(int) int {
	switch {
	case t.thread.CPE() != nil || t.offloads && !t.process.Baseline:
		return t.allCPEs()
	case t.launch != nil && t.launch.traits&onEveryCPE != 0:
		return cpesPerGroup
	}
	return 1
}

func (t *task) device() int {
	if t.launch == nil {
		return hostDevice
	}
	return t.launch.device
}

// physicalCore is the CPE's number in its own group, or -1 outside target regions.
func (t *task) physicalCore(int) int {
	if c := t.thread.CPE(); c != nil {
		return c.ID()
	}
	return t.core
}
