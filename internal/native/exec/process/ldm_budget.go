package process

import (
	"fmt"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/finding"
	"github.com/swrun/swrun/sim/ldm"
)

func (f *Fiber) ldmBudget() string {
	static := f.Process.ldm.staticBytes
	return fmt.Sprintf("%s, static data %d and the heap %d", f.Process.reservedLDM(f.pad()), static, f.heapTop()-static)
}

func (p *Process) reservedLDM(pad *ldm.Pad) string {
	c := p.Config
	_, top := pad.Room()
	text := fmt.Sprintf("of %d bytes, the cache takes %d", c.Chip.LDM.KB<<10, *c.CacheKB<<10)
	if c.SharedKB > 0 {
		text += fmt.Sprintf(", shared LDM %d", c.SharedKB<<10)
	}
	return fmt.Sprintf("%s, the runtime %d", text, p.privateBytes()-uint64(top-memory.LDM))
}

// checkStaticData ends the run if the variables in LDM or in shared LDM do not fit.
func (f *Fiber) checkStaticData() {
	p, first := f.Process, f.Process.CPE(0)
	if room := uint64(first.pad().Available()); p.ldm.staticBytes > room {
		f.Core.Fail(p.tooBig(func(offset uint64) bool { return first.staticAddress(offset) != 0 },
			p.roomierOptions(p.ldm.staticBytes-room),
			"the static LDM data takes %d bytes, but %d are free: %s",
			p.ldm.staticBytes, room, p.reservedLDM(first.pad())))
	}
	if shared, room := p.Image.TLS.Shared, first.SharedLDM().Bytes; shared.Bytes > room {
		f.Core.Fail(p.tooBig(shared.Holds,
			"give bsub a larger -ldm_share_size, or an -ldm_share_mode in which more CPEs share",
			"the variables in shared LDM take %d bytes, but this job has %d", shared.Bytes, room))
	}
}

// tooBig points at the largest of the variables at some thread-local offsets.
func (p *Process) tooBig(among func(offset uint64) bool, fix, format string, args ...any) check.Problem {
	problem := check.Problem{Kind: finding.LDMOverflow, Message: fmt.Sprintf(format, args...), Fix: fix}
	problem.Notes = check.Largest(p.threadLocals(among))
	if len(problem.Notes) > 0 {
		problem.Site = problem.Notes[0].Site
	}
	return problem
}

// roomierOptions lists the settings that would free that many bytes more.
func (p *Process) roomierOptions(missing uint64) string {
	c := p.Config
	var options []string
	for _, kb := range slices.Compact([]int{c.Chip.Cache.SmallKB, 0}) {
		if freed := (*c.CacheKB - kb) << 10; freed >= int(missing) {
			options = append(options, fmt.Sprintf("bsub -cache_size %d (--cache %d)", kb, kb))
		}
	}
	if c.SharedKB<<10 >= int(missing) {
		options = append(options, "bsub -ldm_share_size 0")
	}
	if options == nil {
		return fmt.Sprintf("make it at least %d bytes smaller; no one option of the job would make it fit", missing)
	}
	return fmt.Sprintf("it fits with %s; or make it at least %d bytes smaller", strings.Join(options, " or "), missing)
}
