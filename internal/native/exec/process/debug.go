package process

import (
	"fmt"

	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/sim/chip"
	"github.com/swrun/swrun/sim/finding"
)

// showPlace tells the debugger where the fiber has stopped, before another may run.
func (f *Fiber) showPlace() {
	place := "has finished"
	if f.context.Event != loader.Returned {
		place = "in a library"
		if at := f.Where(); at.Line > 0 {
			place = fmt.Sprintf("at %s:%d", at.File, at.Line)
		}
	}
	loader.ShowPlace(f.Rank, place)
}

// showFinding has the debugger stop at the first finding, on the stack of its core if that is still at work.
func (p *Process) showFinding() {
	if !p.Options.Debug || p.findingShown {
		return
	}
	findings := p.Machine.Findings()
	if len(findings) == 0 {
		return
	}
	p.findingShown = true
	first, f := findings[0], p.MPE()
	if rank := first.Group*chip.CPEs + first.CPE; first.CPE != finding.MPE && p.CPE(rank).context != nil {
		f = p.CPE(rank)
	}
	text := fmt.Sprintf("%s:%d: %s: %s", first.File, first.Line, first.Kind, first.Message)
	for _, note := range first.Notes {
		text += fmt.Sprintf("\n  %s:%d: %s", note.File, note.Line, note.Message)
	}
	loader.ShowFinding(text, f.context, &f.self)
}
