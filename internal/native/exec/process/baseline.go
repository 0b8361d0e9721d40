package process

import (
	"slices"

	"github.com/swrun/swrun/internal/native/exec/serial"
)

// StandIn is what a baseline charges for the kernels that have their threads built in.
func (p *Process) StandIn() *serial.StandIn {
	if p.standIn == nil {
		p.standIn = serial.New(p.Machine)
	}
	return p.standIn
}

// AsSerialLoop runs a region whose threads take turns on the MPE, and has it last as long as its serial form would.
func (p *Process) AsSerialLoop(region func()) {
	mpe, standIn := p.Machine.MPE, p.StandIn()
	start := mpe.Now()
	standIn.Begin()
	p.Meter.ShareMPE(mpe, standIn)
	region()
	p.Meter.ShareMPE(mpe, nil)
	mpe.Idle(max(0, start+standIn.Take()-mpe.Now()))
	standIn.End()
}

// NeedsTeam notes that a team of one has done only a part of a region's work.
func (p *Process) NeedsTeam(region string) {
	if !slices.Contains(p.outcome.NeedTeams, region) {
		p.outcome.NeedTeams = append(p.outcome.NeedTeams, region)
	}
}

// Prefetches reports whether the MPE now prefetches as at -O3. It does in a program that swrun has
// built itself, and in the kernels of any baseline, which is to be the best plain serial form.
func (p *Process) Prefetches() bool { return p.Options.FromSource || p.Baseline && p.InKernel() }
