package crts

import (
	"strings"

	"github.com/swrun/swrun/internal/model/reuse"
	"github.com/swrun/swrun/internal/native/exec/process"
	"github.com/swrun/swrun/internal/offload/cores"
	"github.com/swrun/swrun/sim/cg"
)

// repeatable lists the requests that a launch may make and still be reused; see process.AllowRepeats.
const repeatable = `dma legacy-dma dma-descriptor wait fence sync sync-row sync-column sync-pair flush evict
	rma rma-descriptor reduce alltoall ldm-malloc ldm-free ldm-free-all ldm-room`

func allowRepeats(p *process.Process) {
	for name := range strings.FieldsSeq(repeatable) {
		p.AllowRepeats("crts." + name)
	}
}

// change makes a change to the program's memory, as a reused launch will again.
func (c call) change(f cg.Copy) { c.fiber.Core.Group().Copy(f) }

// spawnInput is all that the runtime takes into a spawn, besides what its kernels ask for.
type spawnInput struct {
	cores.Launch
	function, argument, traits, starter uint64
}

// awaitSpawn has wait join some CPEs. If they are those of the only spawn, its outcome may be known.
func (c call) awaitSpawn(joined cores.Launch, wait func()) {
	input := c.alone
	c.alone = nil
	if input == nil || input.CPEs&^joined.CPEs|input.Groups&^joined.Groups != 0 || c.Baseline ||
		c.Host.Sim().Threads.Shared() {
		wait()
		return
	}
	c.Launch(reuse.Of(*input), wait)
}
