package peers

import (
	"context"
	"slices"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/internal/gofront"
	"github.com/swrun/swrun/internal/model/engine"
	"github.com/swrun/swrun/sim/cg"
)

// OnSwrun runs the job on goroutine CPEs, on one host thread as the peers do, and returns when it ended.
func OnSwrun(ctx context.Context, accesses int) (int64, error) {
	process, err := gofront.NewProcess(cg.Config{Groups: groups, Threads: 1}, nil)
	if err != nil {
		return 0, err
	}
	ends := make([]engine.Time, groups*coresPerGroup)
	err = athread.Run(ctx, process, func(m *athread.MPE) {
		m.Spawn(groups, func(c *athread.CPE) {
			core, dice := c.Sim(), newDice(c.Rank())
			start := core.Now()
			for range accesses {
				core.Idle(engine.Time(dice.roll()))
				core.Request(service, service)
			}
			ends[c.Rank()] = core.Now() - start
		})
		m.Join()
	})
	return int64(slices.Max(ends)), err
}
