package source

import (
	"regexp"
	"slices"
	"strings"

	"github.com/swrun/swrun/record"
)

// copySuffix ends the name of the local copy of a threadprivate variable in C.
const copySuffix = "_copy"

// Edits is the changes to one file.
type Edits struct {
	file          *File
	habits        habits
	before, after map[int][]string
	replaced      map[int][]string
}

// Part is a loop that is to be offloaded.
type Part struct {
	Loop
	Verdict record.LoopVerdict
	Options record.DirectiveOptions
}

// Edit starts a set of changes. The file itself stays as it is.
func (f *File) Edit() *Edits {
	return &Edits{f, f.habits(), map[int][]string{}, map[int][]string{}, map[int][]string{}}
}

// Declare has the routine that begins at the line built for the CPEs.
func (e *Edits) Declare(line int) {
	if e.file.fortran {
		e.declareFortran(line)
	} else {
		e.declareC(line)
	}
}

// CanShare reports whether the loop can be in one region with others.
func (p Part) CanShare() bool {
	v := p.Verdict
	return len(v.Reductions)+len(v.Lastprivate)+len(v.Threadprivate) == 0 && p.guard == nil &&
		v.DeviceClause(p.Options) == ""
}

// Offload makes one region of a loop, or of several that adjoin and can share it.
func (e *Edits) Offload(parts ...Part) {
	p := parts[0]
	style := e.style(span{p.First, parts[len(parts)-1].Last})
	switch {
	case len(parts) > 1:
		e.share(style, parts)
	case p.InTeam():
		e.offloadTeam(p)
	default:
		e.offloadOne(style, p)
	}
}

// directives is what follows "omp" in each line that the verdict asks for before the loop.
func (p Part) directives() (all []string) {
	v := p.Verdict
	if p.host.first != 0 {
		v.Clauses = withoutListed(v.Clauses, p.hostClauses, v.Language == record.LanguageFortran)
	}
	for line := range strings.Lines(v.Directive(p.Options)) {
		_, text, _ := strings.Cut(strings.TrimSpace(line), "omp ")
		all = append(all, text)
	}
	if p.host.first != 0 {
		all[0] = withHostClauses(all[0], p.hostClauses)
	}
	return all
}

func (e *Edits) offloadOne(style style, p Part) {
	var opening, closing []string
	for _, text := range p.directives() {
		opening = append(opening, style.directive(text)...)
	}
	if p.Verdict.ArrayAssignment {
		closing = slices.Concat(style.directive("end parallel workshare"), style.directive("end target"))
	}
	copies, end := e.copies(style, p)
	opening, closing = slices.Concat(copies, opening), slices.Concat(closing, end)
	for _, old := range []span{p.host, p.hostEnd} {
		for n := old.first; n != 0 && n <= old.last; n++ {
			e.replaced[n] = nil
		}
	}
	e.before[p.First] = append(e.before[p.First], guarded(p.guard, opening, e.linesOf(p.host))...)
	e.after[p.Last] = append(e.after[p.Last], guarded(p.guard, closing, nil)...)
}

func (e *Edits) linesOf(s span) []string {
	if s.first == 0 {
		return nil
	}
	return e.file.lines[s.first-1 : s.last]
}

func guarded(condition, lines, otherwise []string) []string {
	if condition == nil || len(lines) == 0 {
		return lines
	}
	if otherwise != nil {
		lines = slices.Concat(lines, []string{"#else"}, otherwise)
	}
	return slices.Concat(condition, lines, []string{"#endif"})
}

// offloadTeam leaves the host's parallel region as it is, with its scalars still shared.
func (e *Edits) offloadTeam(p Part) {
	style := e.style(span{p.team.first, p.Last})
	e.before[p.team.first] = style.directive("target defaultmap(tofrom:scalar)" + p.Verdict.DeviceClause(p.Options))
	if style.fortran {
		e.after[p.team.last] = style.directive("end target")
	}
}

func (e *Edits) share(style style, parts []Part) {
	opening, closing := append(style.directive("target parallel"), style.indent+"{"), []string{style.indent + "}"}
	if style.fortran {
		opening = slices.Concat(style.directive("target"), style.directive("parallel"))
		closing = slices.Concat(style.directive("end parallel"), style.directive("end target"))
	}
	e.before[parts[0].First] = opening
	for _, p := range parts {
		text := strings.TrimPrefix(p.directives()[0], "target parallel ")
		if p.Verdict.ArrayAssignment {
			text, e.after[p.Last] = "workshare", style.directive("end workshare")
		}
		e.before[p.First] = append(e.before[p.First], style.directive(text)...)
	}
	last := parts[len(parts)-1].Last
	e.after[last] = append(e.after[last], closing...)
}

// copies returns the lines around a region that give it the MPE's values of threadprivate variables.
func (e *Edits) copies(style style, p Part) (opening, closing []string) {
	names := p.Verdict.Threadprivate
	if len(names) == 0 {
		return nil, nil
	}
	if style.fortran {
		code, pairs := strings.Join(e.linesOf(span{p.First, p.Last}), " "), []string(nil)
		for _, name := range names {
			value := "(" + name + ")"
			if regexp.MustCompile(`(?i)\b` + regexp.QuoteMeta(name) + `\s*\(`).MatchString(code) {
				value = name // an array, whose copy would lose its bounds
			}
			pairs = append(pairs, name+" => "+value)
		}
		return style.statement("associate(" + strings.Join(pairs, ", ") + ")"), style.statement("end associate")
	}
	opening = []string{style.indent + "{"}
	for _, name := range names {
		opening = append(opening, style.indent+"__typeof__("+name+"+0) "+name+copySuffix+" = "+name+";")
	}
	use := regexp.MustCompile(`(\.|->)?\b(?:` + strings.Join(names, "|") + `)\b`)
	for n := p.First; n <= p.Last; n++ {
		line := e.file.line(n)
		code := e.file.code[e.file.starts[n-1]:e.file.starts[n]]
		for _, m := range slices.Backward(use.FindAllStringSubmatchIndex(code, -1)) {
			if m[2] < 0 { // and not a member of that name
				line = line[:m[1]] + copySuffix + line[m[1]:]
			}
		}
		e.replaced[n] = []string{line}
	}
	return opening, []string{style.indent + "}"}
}

// Text is the file with the changes. New lines end as their neighbours do.
func (e *Edits) Text() string { return e.text(func(int) string { return "" }) }

// Texts is the file before and after, with a mark before each line that is as it was.
func (e *Edits) Texts(mark func(line int) string) (before, after string) {
	return e.file.Edit().text(mark), e.text(mark)
}

// text puts a mark before each line that is as it was.
func (e *Edits) text(mark func(line int) string) string {
	var out strings.Builder
	text, marked := strings.CutPrefix(e.file.text, byteOrderMark)
	if marked {
		out.WriteString(byteOrderMark)
	}
	n, ending := 0, "\n"
	for line := range strings.Lines(text) {
		n++
		own := line[len(e.file.line(n)):]
		if own != "" {
			ending = own
		}
		middle, isReplaced := e.replaced[n]
		if !isReplaced || slices.Equal(middle, []string{e.file.line(n)}) {
			middle = []string{mark(n) + e.file.line(n)}
		}
		if all := slices.Concat(e.before[n], middle, e.after[n]); len(all) > 0 {
			out.WriteString(strings.Join(all, ending) + own)
		}
	}
	return out.String()
}
