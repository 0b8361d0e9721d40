package record

import (
	"fmt"
	"slices"
	"strings"
)

// DirectiveOptions is the choices that a verdict leaves open.
type DirectiveOptions struct {
	// Collapse is how many levels to share among the CPEs, at most the verdict's.
	Collapse int
	// Schedule is what goes in a schedule clause, such as "dynamic", or empty for none.
	Schedule string
	// StackInMain adds device(1), for private variables that do not fit in LDM.
	StackInMain bool
	// Room, unless it is 0, has the program choose device(1) when its resizable arrays take more bytes than this.
	Room int64
}

const (
	// runtimeBytes is the LDM that the runtime and a region's own frame need.
	runtimeBytes = 8 << 10
	// mostGrowth is how many times as large a real input may make an array, beside that of a short trial.
	mostGrowth = 64
)

// WithStack adds where the loop's private data goes, given the bytes of LDM that the cache leaves.
func (v LoopVerdict) WithStack(o DirectiveOptions, ldm int64) DirectiveOptions {
	free := ldm - runtimeBytes - v.PrivateBytes - v.FrameBytes
	o.StackInMain = free < 0
	if room := free + v.ResizableBytes; free >= 0 && mostGrowth*v.ResizableBytes > room {
		o.Room = max(1, room/1000*1000)
	}
	return o
}

// Directive is the line that offloads the loop. It keeps to what SWGOMP 0.2.0 serves, so it has one team.
// An array assignment gets two lines, and needs EndDirective too.
func (v LoopVerdict) Directive(o DirectiveOptions) string {
	target, sharing := v.targetClauses(o), v.sharingClauses(o)
	switch {
	case v.ArrayAssignment: // there is no combined construct for it
		return "!$omp target" + target + "\n!$omp parallel workshare"
	case v.Language == LanguageFortran:
		return "!$omp target parallel do" + sharing + target
	}
	return "#pragma omp target parallel for" + sharing + target
}

// EndDirective is the lines that must follow the loop, which only an array assignment has.
func (v LoopVerdict) EndDirective() string {
	if v.ArrayAssignment {
		return "!$omp end parallel workshare\n!$omp end target"
	}
	return ""
}

func (v LoopVerdict) sharingClauses(o DirectiveOptions) string {
	text := ""
	if o.Collapse > 1 {
		text += fmt.Sprintf(" collapse(%d)", o.Collapse)
	}
	if o.Schedule != "" {
		text += " schedule(" + o.Schedule + ")"
	}
	if clauses := v.Spelled(); clauses != "" {
		text += " " + clauses
	}
	return text
}

// Spelled is the clauses as a directive has them.
func (c Clauses) Spelled() string {
	text := clause("private(", c.Private) + clause("firstprivate(", c.Firstprivate) +
		clause("lastprivate(", c.Lastprivate)
	var operators []string
	variables := map[string][]string{}
	for _, r := range c.Reductions {
		if variables[r.Operator] == nil {
			operators = append(operators, r.Operator)
		}
		variables[r.Operator] = append(variables[r.Operator], r.Variable)
	}
	for _, operator := range operators {
		text += clause("reduction("+operator+":", variables[operator])
	}
	return strings.TrimSpace(text)
}

// targetClauses maps the results, since a region would otherwise work on copies of scalars.
func (v LoopVerdict) targetClauses(o DirectiveOptions) string {
	results := slices.DeleteFunc(slices.Clone(v.Lastprivate), func(name string) bool {
		return slices.Contains(v.Firstprivate, name) // OpenMP forbids that map, and makes it by itself
	})
	for _, r := range v.Reductions {
		results = append(results, r.Variable)
	}
	// Fortran allows no map of an index that the directive shares out.
	mayBeIndex := o.Collapse > 1 && len(v.Lastprivate) > 0 || slices.Contains(v.Lastprivate, v.Index)
	if v.Language == LanguageFortran && mayBeIndex {
		return " defaultmap(tofrom:scalar)" + v.DeviceClause(o)
	}
	return clause("map(tofrom:", results) + v.DeviceClause(o)
}

// DeviceClause is the clause that places the stacks, after a space, or "" if they stay in LDM.
func (v LoopVerdict) DeviceClause(o DirectiveOptions) string {
	switch {
	case o.StackInMain:
		return " device(1)"
	case o.Room == 0:
		return ""
	}
	tooLarge := fmt.Sprintf("sizeof(%s)>%d", strings.Join(v.Resizable, ")+sizeof("), o.Room)
	if v.Language == LanguageFortran {
		return " device(merge(1,0," + tooLarge + "))"
	}
	return " device(" + tooLarge + ")"
}

func clause(opening string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	return " " + opening + strings.Join(names, ",") + ")"
}
