package process

import (
	"fmt"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/native/exec/loader"
)

// stackNeeds is how many bytes a stack needs for the calls that are on it, and their arrays.
func (f *Fiber) stackNeeds(s *stack) (bytes uint64, arrays []check.Sized) {
	p, c := f.Process, f.context
	if s == nil || c == nil || s.user != c {
		return 0, nil
	}
	bytes = s.End() - c.CallerSP
	c.Frames(&f.self)
	frames := loader.LastFrames()
	for i, call := range frames[:len(frames)-1] {
		if !layout.Image().Holds(call.PC) || !p.isUsersCall(call.PC) {
			continue
		}
		frame := p.Image.Frame(call.PC)
		if top := frames[i+1].SP; s.Holds(top) {
			bytes = max(bytes, s.End()-top+frame.Bytes)
		}
		for _, a := range frame.Arrays {
			arrays = append(arrays,
				check.Sized{Name: quoted(a.Variable), Bytes: int64(a.Bytes), Site: p.Site(a.Position)})
		}
	}
	if g := loader.StackGrowth(); g.Bytes > 0 && layout.LDMRank(g.SP) == f.Rank {
		array := readOrigin(g.Description)
		bytes = max(bytes, s.End()-g.SP+g.Bytes)
		arrays = append(arrays,
			check.Sized{Name: quoted(array.Variable), Bytes: int64(g.Bytes), Site: p.Site(array.Position)})
	}
	return bytes, arrays
}

func quoted(array string) string {
	if array == "" {
		return "an array"
	}
	return fmt.Sprintf("%q", array)
}

// threadLocals lists the variables at some thread-local offsets.
func (p *Process) threadLocals(among func(offset uint64) bool) (arrays []check.Sized) {
	for _, v := range p.Image.TLS.Variables {
		if among(v.Start) {
			arrays = append(arrays,
				check.Sized{Name: quoted(v.Name), Bytes: int64(v.Bytes), Site: declaredSite | memory.Site(v.Start)})
		}
	}
	return arrays
}

// largestInLDM points at the largest of those arrays, the CPE's static ones and the blocks of its heap.
func (f *Fiber) largestInLDM(arrays []check.Sized) []check.Note {
	arrays = append(arrays, f.Process.threadLocals(func(offset uint64) bool { return f.staticAddress(offset) != 0 })...)
	for _, block := range f.ldmBlocks() {
		arrays = append(arrays, check.Sized{Name: block.What, Bytes: int64(len(block.Bytes)), Site: block.Site})
	}
	return check.Largest(arrays)
}
