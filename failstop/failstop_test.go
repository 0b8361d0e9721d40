package failstop_test

import (
	"embed"
	"math"
	"slices"
	"testing"

	"github.com/swrun/swrun/failstop"
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/workload"
)

//go:embed *_test.go
var source embed.FS

const groups, length, root = 4, 4096, 1

func fetch(t *gomp.Thread, message *mem.Array[float64], from int) {
	t.ForRange(0, length, func(first, last int) {
		loop := t.Loop(last - first)
		out, in := message.Write(loop, t.Team()*length+first), message.Read(loop, from*length+first)
		for i := range loop.Run() {
			out[i] = in[i]
		}
	})
}

// broadcast returns the failure, which groups hold the whole message afterwards, and when it ended.
func broadcast(t *testing.T, victim int, at float64) (failure *failstop.Failure, holders []int, seconds float64) {
	r, err := workload.Run(t.Context(), workload.Workload{Source: source, Run: func(h *workload.Host) error {
		job := failstop.New(h)
		message := failstop.Array[float64](job, "message", length)
		sent := slices.Repeat([]float64{7}, length)
		copy(message.Host()[root*length:], sent)
		job.Kill(victim, at)
		failure = job.Run("broadcast", func(t *gomp.Thread) {
			job.Broadcast(t, root, func(from int) { fetch(t, message, from) })
		})
		for group := range groups {
			if part := message.Host()[group*length:][:length]; slices.Equal(part, sent) {
				holders = append(holders, group)
			} else if !job.Readable(group) && !math.IsNaN(part[0]) {
				t.Errorf("group %d has failed, but its memory is still there", group)
			}
		}
		if !job.Readable(victim) && failure == nil {
			holders = append(holders, victim) // it failed after its part, and the next kernel will tell
		}
		return nil
	}}, workload.Config{Groups: groups, CPEs: 3})
	if err != nil || r.Failed() {
		t.Fatalf("group %d killed at %v: %v, %+v", victim, at, err, r)
	}
	return failure, holders, r.Seconds
}

func TestABroadcastReachesAllOrIsCalledOff(t *testing.T) {
	failure, holders, whole := broadcast(t, 0, 1)
	if failure != nil || len(holders) != groups {
		t.Fatalf("with no failure: %v, held by %v", failure, holders)
	}
	midway := 0
	for victim := range groups {
		for step := range 20 {
			at := whole * float64(step) / 20
			failure, holders, seconds := broadcast(t, victim, at)
			switch {
			case failure == nil && len(holders) != groups:
				t.Errorf("group %d killed at %v: no failure, but only %v have the message", victim, at, holders)
			case failure != nil && (!slices.Equal(failure.Groups, []int{victim}) ||
				seconds < at+chip.Default().Runtime.DetectionNS/1e9):
				t.Errorf("group %d killed at %v: %v, known at %v", victim, at, failure, seconds)
			case failure != nil && len(holders) > 1 && len(holders) < groups-1:
				midway++
			}
		}
	}
	if midway == 0 {
		t.Error("no kill fell in the middle of the broadcast")
	}
}
