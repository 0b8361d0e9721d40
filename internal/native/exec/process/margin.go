package process

import (
	"fmt"
	"slices"

	"github.com/swrun/swrun/internal/native/exec/loader"
)

// marginBytes lie past the globals. On the chip the heap follows them, so a
// loop that runs a little too far does not crash there, and must not here.
const marginBytes = 64 << 10

func (f *Fiber) openMargin() {
	p := f.Process
	end := p.Image.End()
	pages := roundUp(end, pageBytes)
	if err := loader.OpenShared(between(pages, pages+marginBytes)); err != nil {
		f.Refuse("%v", err)
	}
	p.margin = between(end, pages+marginBytes)
	clear(Bytes(end, pages-end)) // what follows in the program's file
}

func (p *Process) checkMargin() {
	written := slices.ContainsFunc(Bytes(p.margin.Start, p.margin.Bytes), func(b byte) bool { return b != 0 })
	if all := p.Image.Variables; written {
		p.Warn(fmt.Sprintf("The program wrote past the end of %s, its last global variable; "+
			"check the bounds of its loops.", all[len(all)-1].Name))
	}
}
