package meter

import (
	"path"
	"strings"

	"github.com/swrun/swrun/internal/model/check"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/finding"
)

// origin is where the accesses of a memory.Site were described.
type origin struct {
	check.Use
	site *site // nil for a library's accesses
	// inlinedAt is the calls that lead to them within the site's function, the outermost first.
	inlinedAt []record.Frame
	stores    bool
}

// noteUse adds an access to what is known of its line and variable.
func (p *Program) noteUse(id memory.Site, s *site, a describedAccess) {
	o := p.origins[id]
	if o == nil {
		o = &origin{Use: check.Use{Variable: a.Variable, Clause: a.Clause, Function: s.Owner}, site: s}
		if last := len(a.Frames) - 1; last > 0 {
			o.inlinedAt, o.Function = a.Frames[:last], a.Frames[last].Function
		} else if len(s.Directive) > 0 {
			o.Directive, o.Function = s.Directive[0], ""
		}
		p.origins[id] = o
	}
	switch {
	case !a.Write:
	case !o.stores:
		o.stores, o.Value = true, a.Value
	case o.Value != a.Value:
		o.Value = ""
	}
}

// noteArgument names what a library reads or writes, so that all races on it are one finding.
func (p *Program) noteArgument(id memory.Site, s *site, variable string) {
	if p.origins[id] == nil && variable != "" {
		p.origins[id] = &origin{Use: check.Use{Variable: variable, Function: s.Owner}}
	}
}

// Use is what the compiler knows of a site's accesses.
func (p *Program) Use(id memory.Site) check.Use {
	if o := p.origins[id]; o != nil {
		return o.Use
	}
	return check.Use{}
}

// Callers lists the calls by which a site was last reached, the innermost first.
func (p *Program) Callers(id memory.Site) (callers []finding.Position) {
	o := p.origins[id]
	if o == nil || o.site == nil {
		return nil
	}
	frames := o.site.trail.Callers()
	for _, frame := range o.inlinedAt {
		frames = append([]record.Frame{frame}, frames...)
	}
	for _, frame := range frames {
		// gfortran makes up a main that calls the program.
		madeUp := frame.Function == "main" && strings.HasPrefix(strings.ToLower(path.Ext(frame.File)), ".f")
		if frame.Loop == 0 && frame.Line > 0 && !madeUp {
			callers = append(callers, finding.Position{File: frame.File, Line: frame.Line})
		}
	}
	return callers
}
