package process

import (
	"fmt"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/sim/finding"
)

// segment is the part of the job's memory that a large block counts against.
type segment int

const (
	shareSegment segment = iota
	crossSegment
	privateSegment // of CPE 0; those of the others follow
)

// segment is the one that the fiber's malloc draws on.
func (f *Fiber) segment() segment {
	switch s := f.Process.Options.Segments; {
	case f.Spawned && s.PrivateMB > 0 && f.Process.Config.Chip.RMA.Present:
		return privateSegment + segment(f.Rank)
	case f.Rank == finding.MPE && s.CrossMalloc:
		return crossSegment
	}
	return shareSegment
}

func (p *Process) fits(in segment, bytes uint64) bool {
	switch in {
	case shareSegment:
		return p.fitsShare(bytes)
	case crossSegment:
		return p.fitsCross(bytes)
	}
	return p.fitsPrivate(p.CPE(int(in-privateSegment)), p.segmentUse[in]+bytes)
}

// fitsPrivate reports whether a CPE has room for a heap, beside its thread-local variables and its stack.
func (p *Process) fitsPrivate(f *Fiber, heap uint64) bool {
	tls, mb := p.Image.TLS, p.Options.Segments.PrivateMB
	taken := tls.Bytes - tls.InLDM.Bytes - tls.Shared.Bytes
	for _, overlay := range tls.Overlays {
		taken -= overlay.Bytes
	}
	if s := f.stacks[MainStack]; s.user != nil {
		taken += s.End() - s.user.SP
	}
	if taken+heap > uint64(mb)<<20 {
		p.Warn(fmt.Sprintf("An allocation failed, because a CPE's private segment has only %d MB; "+
			"raise bsub's -priv_size.", mb))
		return false
	}
	return true
}

// dataLimit is the most that heap and globals may take. It counts the cross
// segment in, since we keep that in the same heap.
func (p *Process) dataLimit() (bytes uint64, limited bool) {
	mb := p.Options.Segments.ShareMB * p.Config.Groups
	if p.Options.Segments.CrossMB != nil {
		mb += *p.Options.Segments.CrossMB
	}
	return uint64(mb) << 20, p.Options.Segments.ShareMB > 0
}

// fitsShare reports whether the job has room for that many bytes more.
func (p *Process) fitsShare(bytes uint64) bool {
	limit, limited := p.dataLimit()
	used := p.globalBytes + p.heaps[0].used
	for rank := 0; limited && rank < p.ranks(); rank++ {
		used -= p.segmentUse[privateSegment+segment(rank)]
	}
	if limited && used+bytes > limit {
		p.Warn(fmt.Sprintf("An allocation failed, because heap and globals would exceed the job's %d MB; "+
			"raise bsub's -share_size.", limit>>20))
		return false
	}
	return true
}

func (f *Fiber) checkGlobals() {
	p := f.Process
	var counted uint64 // up to here: a variable may be listed under several symbols
	for _, v := range p.Image.Variables {
		if v.Start >= counted {
			p.globalBytes, counted = p.globalBytes+v.Bytes, v.End()
		}
	}
	if limit, limited := p.dataLimit(); limited && p.globalBytes > limit {
		f.Core.Fail(check.Problem{
			Kind: finding.Crash,
			Message: fmt.Sprintf("the program cannot start: its globals take %d MB, and the job has %d MB",
				roundUp(p.globalBytes, 1<<20)>>20, limit>>20),
			Fix: "raise bsub's -share_size",
		})
	}
}

// sizeOption names the option of bsub that has set the size of the fiber's stack, if one has.
func (f *Fiber) sizeOption() string {
	switch s := f.Process.Options.Segments; {
	case f.Rank == finding.MPE && s.HostStackMB > 0:
		return "bsub's -host_stack"
	case f.Rank != finding.MPE && s.PrivateMB > 0:
		return "bsub's -priv_size"
	}
	return ""
}
