package ledger_test

import (
	"bytes"
	"embed"
	"testing"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/internal/run/ledger"
	"github.com/swrun/swrun/internal/testkit/simtest"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/server"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/finding"
)

//go:embed outcome_test.go
var outcomeSource embed.FS

func scale(c *mem.Core, field *mem.Array[float64], at, n int) {
	loop := c.Loop(n)
	x := field.Update(loop, at)
	for i := range loop.Run() {
		x[i] *= 2
	}
}

// steps returns the record of six steps, whose launches are simulated only the first few times.
func steps(t *testing.T, groups, simulated int) []byte {
	const perCPE = 24 // so that the field fits in the MPE's caches, which each launch must spoil
	nowhere := func() finding.Position { return finding.Position{} }
	var accounts *ledger.Ledger
	var end engine.Time
	simtest.Run(t, cg.Config{Groups: groups}, outcomeSource, func(m *athread.MPE) {
		accounts = ledger.New(m)
		cpes, field := server.New(m), mem.New[float64](m, "field", 2*groups*m.CPEs()*perCPE)
		launch := func() { cpes.Launch(groups, func(c *athread.CPE) { scale(c.Core, field, c.Rank()*perCPE, perCPE) }) }
		var kept *ledger.Outcome
		for step := range 6 {
			if step < simulated {
				kept = accounts.Keep(ledger.Part{Name: "kernel"}, nowhere, launch)
			} else {
				accounts.Apply(kept)
			}
			accounts.Measure(ledger.Part{Name: "edge", Serial: true}, nowhere, func() {
				scale(m.Core, field, 0, field.Len())
			})
		}
		accounts.Measure(ledger.Part{Name: "last"}, nowhere, launch)
		end = m.Sim().Now()
		cpes.Stop()
	})
	data, err := accounts.Record(end).JSON()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestApplyingALaunchGivesTheRecordOfRunningIt(t *testing.T) {
	for _, groups := range []int{1, 3} {
		run := steps(t, groups, 6)
		if applied := steps(t, groups, 2); !bytes.Equal(applied, run) {
			t.Errorf("on %d groups, applied:\n%s\nrun:\n%s", groups, applied, run)
		}
		if bytes.Equal(steps(t, groups, 1), run) {
			t.Errorf("on %d groups, the launch that starts the server costs the same as the next", groups)
		}
	}
}
