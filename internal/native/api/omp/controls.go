package omp

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/swrun/swrun/gomp"
)

const unlimited = math.MaxInt32

// controls is the internal control variables that each task has a copy of.
type controls struct {
	threads, threadLimit int
	schedule             schedule
	dynamic              bool
	maxActiveLevels      int
	defaultDevice        int
	allocator            uint64
}

// limitThreads applies a thread_limit clause, or 0 for none.
func (c *controls) limitThreads(limit int) {
	if limit > 0 {
		c.threadLimit = min(c.threadLimit, limit)
	}
}

// kind is omp_sched_t.
type kind uint32

const (
	runtimeKind kind = iota
	staticKind
	dynamicKind
	guidedKind
	autoKind
	monotonic kind = 1 << 31 // as every schedule is here
)

type schedule struct {
	kind  kind
	chunk int
}

func newSchedule(k kind, chunk int) schedule {
	if base := k &^ monotonic; base == dynamicKind || base == guidedKind {
		return schedule{k, max(chunk, 1)}
	}
	return schedule{k, max(chunk, 0)}
}

func (s schedule) clause() gomp.Clause {
	switch s.kind &^ monotonic {
	case staticKind:
		return gomp.Static(s.chunk)
	case dynamicKind:
		return gomp.Dynamic(s.chunk)
	case guidedKind:
		return gomp.Guided(s.chunk)
	}
	return gomp.Static(0)
}

// environment is what the OMP_ variables say. OMP_STACKSIZE belongs to package process.
type environment struct {
	controls
	teams, teamsThreadLimit       int
	maxTaskPriority               int
	cancellation, offloadDisabled bool
	scheduler                     gomp.Scheduler
}

const defaultAllocator = 1 // omp_default_mem_alloc

func readEnvironment() (environment, error) {
	e := environment{controls: controls{
		threads: unlimited, threadLimit: unlimited, schedule: schedule{kind: staticKind}, maxActiveLevels: 1,
		allocator: defaultAllocator,
	}}
	err := errors.Join(
		read("OMP_NUM_THREADS", "a positive number, or a list of them", &e.threads, firstOfList),
		read("OMP_THREAD_LIMIT", "a positive number", &e.threadLimit, atLeast(1)),
		read("OMP_NUM_TEAMS", "a positive number", &e.teams, atLeast(1)),
		read("OMP_TEAMS_THREAD_LIMIT", "a positive number", &e.teamsThreadLimit, atLeast(1)),
		read("OMP_MAX_ACTIVE_LEVELS", "a number from 0 up", &e.maxActiveLevels, atLeast(0)),
		read("OMP_MAX_TASK_PRIORITY", "a number from 0 up", &e.maxTaskPriority, atLeast(0)),
		read("OMP_DEFAULT_DEVICE", "0, 1 or 2", &e.defaultDevice, atLeast(0)),
		read("OMP_SCHEDULE", "static, dynamic, guided or auto, and perhaps a chunk size, as in dynamic,4", &e.schedule,
			parseSchedule),
		read("OMP_DYNAMIC", "true or false", &e.dynamic, oneOf("true", "false")),
		read("OMP_CANCELLATION", "true or false", &e.cancellation, oneOf("true", "false")),
		read("OMP_TARGET_OFFLOAD", "mandatory, disabled or default", &e.offloadDisabled,
			oneOf("disabled", "mandatory", "default")),
	)
	scheduler, unknown := gomp.ParseScheduler(cmp.Or(strings.TrimSpace(os.Getenv("SWRUN_SCHEDULER")), "steal"))
	e.scheduler = scheduler
	if unknown != nil {
		err = errors.Join(err, fmt.Errorf("SWRUN_SCHEDULER: %w", unknown))
	}
	e.maxActiveLevels = min(e.maxActiveLevels, 1)
	return e, err
}

func read[T any](name, wanted string, value *T, parse func(string) (T, bool)) error {
	text := strings.TrimSpace(os.Getenv(name))
	if text == "" {
		return nil
	}
	parsed, ok := parse(strings.ToLower(text))
	if !ok {
		return fmt.Errorf("%s is %q; give %s", name, text, wanted)
	}
	*value = parsed
	return nil
}

func atLeast(least int) func(string) (int, bool) {
	return func(text string) (int, bool) {
		n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 32)
		return int(n), err == nil && int(n) >= least
	}
}

// firstOfList drops the numbers for nested regions, which have one thread.
func firstOfList(text string) (first int, ok bool) {
	for _, item := range slices.Backward(strings.Split(text, ",")) {
		first, ok = atLeast(1)(item)
		if !ok {
			break
		}
	}
	return first, ok
}

// oneOf parses a choice into whether it is the first.
func oneOf(words ...string) func(string) (bool, bool) {
	return func(text string) (bool, bool) { return text == words[0], slices.Contains(words, text) }
}

var scheduleSyntax = regexp.MustCompile(
	`^(?:(monotonic|nonmonotonic)\s*:\s*)?(static|dynamic|guided|auto)(?:\s*,\s*([0-9]{1,9}))?$`)

func parseSchedule(text string) (schedule, bool) {
	parts := scheduleSyntax.FindStringSubmatch(text)
	if parts == nil {
		return schedule{}, false
	}
	k := map[string]kind{"static": staticKind, "dynamic": dynamicKind, "guided": guidedKind, "auto": autoKind}[parts[2]]
	if parts[1] == "monotonic" {
		k |= monotonic
	}
	chunk, _ := strconv.Atoi(parts[3])
	return newSchedule(k, chunk), true
}
