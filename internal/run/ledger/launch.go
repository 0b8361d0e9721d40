package ledger

import (
	"context"

	"github.com/swrun/swrun/athread"
	"github.com/swrun/swrun/mem"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/server"
	"github.com/swrun/swrun/sim/cg"
)

// LaunchLatency times an empty kernel on a fresh machine like the given one,
// by a spawn of its own and through a server that is already resident.
func LaunchLatency(ctx context.Context, like cg.Config) (*record.Launch, error) {
	like.Source, like.Threads = nil, 1
	process, err := mem.NewProcess(like, nil)
	if err != nil {
		return nil, err
	}
	var launch record.Launch
	err = athread.Run(ctx, process, func(mpe *athread.MPE) {
		empty := func(*athread.CPE) {}
		mpe.Spawn(mpe.Groups(), empty)
		mpe.Join()
		launch.SpawnSeconds = mpe.Seconds()

		s := server.New(mpe)
		s.Launch(mpe.Groups(), empty)
		start := mpe.Sim().Now()
		s.Launch(mpe.Groups(), empty)
		launch.ServerSeconds = (mpe.Sim().Now() - start).Seconds()
		s.Stop()
	})
	return &launch, err
}
