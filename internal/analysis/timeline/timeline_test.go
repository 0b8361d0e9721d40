package timeline_test

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/internal/testkit/simtest"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/workload"
)

//go:embed timeline_test.go
var source embed.FS

const tile, tiles = 512, 40

func square(c *athread.CPE, buffer *mem.Array[float64]) {
	l := c.Loop(tile)
	x := buffer.Update(l, 0)
	for i := range l.Run() {
		x[i] *= x[i]
	}
}

// pipeline asks for each tile that many tiles before it is needed.
func pipeline(name string, ahead int) func(*workload.Host) error {
	return func(h *workload.Host) error {
		x := mem.New[float64](h, "x", tile*tiles)
		h.Spawn(name, func(c *athread.CPE) {
			buffers := [2]*mem.Array[float64]{
				athread.Local[float64](c, "a", tile), athread.Local[float64](c, "b", tile),
			}
			replies := [2]athread.Reply{c.Reply(), c.Reply()}
			for i := range tiles + ahead {
				if i < tiles {
					c.IGet(buffers[i%2].Span(0, tile), x.Span(i*tile, tile), replies[i%2])
				}
				if due := i - ahead; due >= 0 {
					c.Wait(replies[due%2], due/2+1)
					square(c, buffers[due%2])
				}
			}
		}, func(*gomp.Thread) {})
		return nil
	}
}

type event struct {
	Ph, Name string
	Tid      int
	Ts, Dur  float64
	Args     struct {
		Name  string
		Bytes int64
	}
}

type trace struct {
	text   []byte
	record *record.Record
	tracks map[string][]event // those of the last group, where names repeat
}

// traced also checks what Perfetto requires: the slices of a track nest, and a parent comes first.
func traced(t *testing.T, run func(*workload.Host) error, config workload.Config) trace {
	t.Helper()
	var out bytes.Buffer
	config.Trace = &out
	r, err := workload.Amdahl(t.Context(), workload.Workload{Source: source, Run: run}, config)
	var file struct{ TraceEvents []event }
	if err := cmp.Or(err, json.Unmarshal(out.Bytes(), &file)); err != nil {
		t.Fatal(err)
	}
	byTid := map[int][]event{}
	for _, e := range file.TraceEvents {
		if e.Ph == "X" {
			byTid[e.Tid] = append(byTid[e.Tid], e)
		}
	}
	result := trace{out.Bytes(), r, map[string][]event{}}
	for _, e := range file.TraceEvents {
		if e.Name == "thread_name" {
			result.tracks[e.Args.Name] = byTid[e.Tid]
			checkNesting(t, byTid[e.Tid])
		}
	}
	return result
}

func checkNesting(t *testing.T, track []event) {
	t.Helper()
	for i, a := range track {
		for _, b := range track[:i] {
			if both := overlap(a, b); both > 1e-6 && both < min(a.Dur, b.Dur)-1e-6 {
				t.Fatalf("%+v and %+v cross", a, b)
			}
			if a.Ts == b.Ts && (a.Dur > b.Dur || b.Name == "compute") {
				t.Fatalf("%+v comes after %+v, which it holds", a, b)
			}
		}
	}
}

func overlap(a, b event) float64 { return math.Max(0, min(a.Ts+a.Dur, b.Ts+b.Dur)-max(a.Ts, b.Ts)) }

func named(track []event, name string) []event {
	return slices.DeleteFunc(slices.Clone(track), func(e event) bool { return e.Name != name })
}

func TestDoubleBufferingShowsAsOverlap(t *testing.T) {
	for ahead, want := range []float64{0, 1} {
		got := traced(t, pipeline("tiles", ahead), workload.Config{CPEs: 1})
		var moving, hidden float64
		var moved int64
		for _, get := range named(got.tracks["DMA engine 0"], "get") {
			moving, moved = moving+get.Dur, moved+get.Args.Bytes
			for _, work := range named(got.tracks["CPE 0"], "compute") {
				hidden += overlap(get, work)
			}
		}
		if k := got.record.Kernels[0]; moved != k.DMABytes || math.Abs(hidden/moving-want) > 0.1 {
			t.Errorf("%d ahead: %d of %d bytes are shown, and %.2f of their time overlaps",
				ahead, moved, k.DMABytes, hidden/moving)
		}
		simtest.Near(t, "the MPE's slice", named(got.tracks["MPE"], "tiles")[0].Dur,
			1e6*got.record.Kernels[0].Seconds, 1e-4)
	}
}

func TestEveryCoreAndEngineHasATrackOnAnyNumberOfThreads(t *testing.T) {
	const name = "a \"quoted\"\n\xff name"
	one := traced(t, pipeline(name, 1), workload.Config{Groups: 2, Threads: 1})
	if len(one.tracks) != 1+64+16 || len(named(one.tracks["CPE 63"], strings.ToValidUTF8(name, "\ufffd"))) != 1 {
		t.Errorf("%d tracks; CPE 63 has %+v", len(one.tracks), one.tracks["CPE 63"])
	}
	if two := traced(t, pipeline(name, 1), workload.Config{Groups: 2, Threads: 2}); !bytes.Equal(one.text, two.text) {
		t.Error("the traces differ")
	}
}

func TestATraceAtItsLimitIsCutAndStillValid(t *testing.T) {
	const limit = 400 << 10
	got := traced(t, pipeline(strings.Repeat("<", 1000), 0), workload.Config{Groups: 2, TraceLimit: limit})
	if len(got.text) > limit || len(got.text) < limit/2 || !bytes.Contains(got.text, []byte("cut here")) {
		t.Errorf("%d bytes", len(got.text))
	}
	if w := got.record.Warnings; len(w) != 1 || !strings.Contains(w[0], "--trace-limit") {
		t.Errorf("warnings: %q", w)
	}
}

func TestADeadlockShowsWhoWaits(t *testing.T) {
	got := traced(t, func(h *workload.Host) error {
		h.Spawn("stuck", func(c *athread.CPE) {
			if c.ID() == 1 {
				c.Wait(c.Reply(), 1)
			}
			square(c, athread.Local[float64](c, "a", tile))
		}, func(*gomp.Thread) {})
		return nil
	}, workload.Config{CPEs: 2})
	track := got.tracks["CPE 1"]
	if !got.record.Failed() || len(named(track, "waits for a transfer")) != 1 || len(named(track, "stuck")) != 1 {
		t.Errorf("%+v", track)
	}
}

type fullDisk struct{}

var errFull = errors.New("no space left")

func (fullDisk) Write([]byte) (int, error) { return 0, errFull }

func TestAFailedWriteIsAnError(t *testing.T) {
	_, err := workload.Run(t.Context(), workload.Workload{Source: source, Run: pipeline("tiles", 0)},
		workload.Config{CPEs: 1, Trace: fullDisk{}})
	if !errors.Is(err, errFull) {
		t.Errorf("got %v", err)
	}
}
