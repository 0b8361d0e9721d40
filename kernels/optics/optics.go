// Package optics is the real-time loop of an adaptive-optics telescope: each
// camera frame becomes wavefront slopes, and those the mirror's next command.
package optics

import (
	"cmp"
	"embed"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/workload"
)

//go:embed *.go
var source embed.FS

// Workload is the optics workload.
func Workload() workload.Workload {
	return workload.Workload{
		Name: "optics", Summary: "an adaptive-optics control loop, and its jitter", Source: source,
		Replicates: true, Run: run,
		Kernels: []workload.Kernel{
			{Name: "control", Summary: "with sync=event, the whole loop"},
			{Name: "slopes", Summary: "with sync=mpe, a frame's pixel processing"},
			{Name: "command", Summary: "with sync=mpe, its matrix-vector product"},
		},
		Options: []workload.Option{
			{Name: "sync", Summary: "what starts each stage: the MPE's launch, or an event", Default: "event",
				Choices: []string{"event", "mpe"}},
			{Name: "frames", Summary: "frames to time, after one to warm up", Default: "40"},
			{Name: "interference", Summary: "mean KB that each of the MPE's chores copies", Default: "16"},
			{Name: "seed", Summary: "of the chores' lengths", Default: "1"},
		},
	}
}

// longestChore is in means.
const longestChore = 8

// loop is a controller and the MPE that keeps house beside it.
type loop struct {
	*controller
	frames int
	// When each frame came, and when its command was ready.
	arrived, answered *mem.Array[float64]
	// Each frame has two chores, which copy that many elements of telemetry.
	chores    *mem.Array[int]
	telemetry *mem.Array[float64]
}

func run(h *workload.Host) error {
	frames, framesErr := h.IntOptionIn("frames", 1, 1_000_000)
	kb, interferenceErr := h.IntOptionIn("interference", 0, 16<<10)
	seed, seedErr := h.IntOption("seed")
	if err := cmp.Or(framesErr, interferenceErr, seedErr); err != nil {
		return err
	}
	frames++
	mean := kb << 10 / 8
	l := &loop{
		controller: newController(h), frames: frames,
		arrived: mem.New[float64](h, "arrived", frames), answered: mem.New[float64](h, "answered", frames),
		chores: mem.New[int](h, "chores", 2*frames), telemetry: mem.New[float64](h, "telemetry", 2*longestChore*mean),
	}
	random, chores := rand.New(rand.NewPCG(uint64(seed), 0)), l.chores.Host()
	for i := range chores {
		chores[i] = int(float64(mean) * math.Min(random.ExpFloat64(), longestChore))
	}
	want := l.reference(frames)
	if h.Option("sync") == "mpe" {
		l.syncByMPE(h)
	} else {
		l.syncByEvents(h)
	}
	l.verify(h, want)

	times := make([]float64, frames-1)
	for i := range times {
		times[i] = l.answered.Host()[i+1] - l.arrived.Host()[i+1]
	}
	met, mmet := stat.Mean(times, nil), slices.Max(times)
	h.Metric("met", met)
	h.Metric("mmet", mmet)
	h.Metric("jitter", mmet-met)
	return nil
}

// syncByMPE launches each stage when the last is joined, which the MPE gets round to after its chore.
func (l *loop) syncByMPE(h *workload.Host) {
	first, second := gomp.NewGraph("slopes"), gomp.NewGraph("command")
	for frame := range h.Steps(l.frames) {
		h.Serial("camera", func(mpe *gomp.Thread) { l.arrived.Set(mpe, frame, mpe.Seconds()) })
		h.Tasks("slopes", func(t *gomp.Thread) {
			t.TaskGraph(first, func() { l.measure(t) })
		}, gomp.Meanwhile(func(mpe *gomp.Thread) { l.chore(mpe, 2*frame) }))
		h.Tasks("command", func(t *gomp.Thread) {
			t.TaskGraph(second, func() {
				l.reconstruct(t)
				l.answer(t)
			})
		}, gomp.Meanwhile(func(mpe *gomp.Thread) { l.chore(mpe, 2*frame+1) }))
	}
}

// syncByEvents leaves one graph on the CPEs, whose stages start each other.
func (l *loop) syncByEvents(h *workload.Host) {
	graph := gomp.NewGraph("control")
	exposed, measured, answered := gomp.NewEvent("frame"), gomp.NewEvent("slopes"), gomp.NewEvent("command")
	camera := func(mpe *gomp.Thread) {
		for frame := range l.frames {
			l.arrived.Set(mpe, frame, mpe.Seconds())
			mpe.Fulfil(exposed)
			l.chore(mpe, 2*frame)
			l.chore(mpe, 2*frame+1)
			mpe.Await(answered)
			mpe.Rearm(answered)
		}
	}
	h.Tasks("control", func(t *gomp.Thread) {
		for range l.frames {
			t.TaskGraph(graph, func() {
				l.measure(t, gomp.Attach(exposed))
				t.Task(func(*gomp.Thread) {}, afterAll(l.slopes, gomp.Named("measured"), gomp.Fulfils(measured))...)
				l.reconstruct(t, gomp.Attach(measured))
				l.answer(t, gomp.Fulfils(answered))
			})
		}
	}, gomp.Meanwhile(camera))
}

// answer creates the task that hands the command to the mirror.
func (l *loop) answer(t *gomp.Thread, clauses ...gomp.TaskClause) {
	t.Task(func(t *gomp.Thread) {
		frame := l.frame.Get(t, 0)
		l.answered.Set(t, frame, t.Seconds())
		l.frame.Set(t, 0, frame+1)
	}, afterAll(l.command, append(clauses, gomp.Named("answer"))...)...)
}

func (l *loop) chore(mpe *gomp.Thread, i int) {
	copying := mpe.Loop(l.chores.Get(mpe, i))
	to, from := l.telemetry.Write(copying, l.telemetry.Len()/2), l.telemetry.Read(copying, 0)
	for k := range copying.Run() {
		to[k] = from[k]
	}
}
