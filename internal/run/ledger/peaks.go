package ledger

import (
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/chip"
)

func peaks(config cg.Config) *record.Peaks {
	c, cpes := config.Chip, float64(config.Groups*config.CPEs)
	// An FMA is two flops.
	scalar := func(core chip.Core) float64 { return 2 * float64(core.FloatPipes) * core.ClockGHz * 1e9 }
	return &record.Peaks{
		VectorFlops: cpes * scalar(c.CPE) * float64(c.CPE.VectorLanes),
		ScalarFlops: cpes * scalar(c.CPE),
		MPEFlops:    scalar(c.MPE) * float64(c.MPE.VectorLanes),
		MemoryBytes: float64(config.Groups) * memory.BlockBytes / min(c.Memory.ReadNS, c.Memory.WriteNS) * 1e9,
		LDMBytes:    int64(c.LDM.KB) << 10,
	}
}
