package workload

import (
	"crypto/sha256"
	"fmt"

	"github.com/swrun/swrun/internal/resilience/replay"
	"github.com/swrun/swrun/internal/run"
	"github.com/swrun/swrun/internal/run/ledger"
)

// Protection is a defence against bit flips.
type Protection = run.Protection

// The protections.
const (
	Unprotected Protection = ""
	Replay      Protection = run.Replay
	Replicate   Protection = run.Replicate
)

// newGuard returns nil unless the run is to be protected by replay.
func newGuard(c Config, role run.Role) (*replay.Guard, error) {
	guard, err := replay.AsAsked(c.Protect == Replay, c.Replay)
	if role.Baseline || c.Untimed {
		return nil, err
	}
	return guard, err
}

func (h *Host) beginGuard() {
	h.guard.Begin(replay.Program{
		MPE: h.mpe, Launch: h.server.Launch,
		Ledger: func() (*ledger.Ledger, bool) { return h.ledger, true },
		Data:   func() []replay.Piece { return replay.Arrays(h.mpe.Sim().Machine()) },
	})
}

// Scratch declares arrays that hold nothing of use from one of the Steps to the
// next, so that --protect replay need not save them.
func (h *Host) Scratch(arrays ...Field) {
	for _, a := range arrays {
		h.guard.DeclareScratch(a.Block())
	}
}

// digest stands for the bits of the results or, with none, for what the checks saw.
func (h *Host) digest() string {
	if len(h.results)+len(h.checks) == 0 {
		return ""
	}
	sum := sha256.New()
	for _, f := range h.results {
		sum.Write(f.Block().Bytes)
	}
	if len(h.results) == 0 {
		fmt.Fprint(sum, h.checks)
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}
