package directive

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	fixedColumns = 72
	// foldAt leaves a line room for one more name in either form.
	foldAt = 40
)

var (
	freeSentinel  = regexp.MustCompile(`(?i)^\s*!\$omp(\s*&|\s|$)`)
	fixedSentinel = regexp.MustCompile(`(?i)^[!c*]\$omp(.|$)`)
	commentLine   = regexp.MustCompile(`^\s*(!|$)`)
	endsBranch    = regexp.MustCompile(`^#\s*(else|elif|endif)`)
	endDirective  = regexp.MustCompile(`(?i)^\s*end\s*(task|taskgraph)\s*$`)
)

// fortranFile is a file that is being rewritten.
type fortranFile struct {
	name  string
	fixed bool
	lines []string
	out   strings.Builder
	open  []construct
}

// construct is a task or taskgraph whose end has yet to come.
type construct struct {
	name string
	line int
	end  []string // nil if it is not rewritten
}

// InFortran rewrites free or fixed form. An error begins with the file and line.
func InFortran(name, text string, fixed bool) (string, error) {
	f := fortranFile{name: name, fixed: fixed, lines: slices.Collect(strings.Lines(text))}
	changed := false
	for at := 0; at < len(f.lines); {
		directive, next := f.directiveAt(at)
		statements, err := f.rewrite(directive, at+1)
		if err != nil {
			return "", f.errorAt(at+1, err)
		}
		for _, statement := range statements {
			f.write(statement, at+1)
		}
		if statements == nil {
			f.out.WriteString(strings.TrimSuffix(strings.Join(f.lines[at:next], ""), "\n") + "\n")
		}
		if statements != nil || endsBranch.MatchString(f.lines[at]) { // which may have skipped a mark
			f.mark(next + 1)
		}
		at, changed = next, changed || statements != nil
	}
	for _, c := range f.open {
		if c.end != nil {
			return "", f.errorAt(c.line, fmt.Errorf("this directive needs its end %s", c.name))
		}
	}
	if !changed {
		return text, nil
	}
	return f.out.String(), nil
}

func (f *fortranFile) errorAt(line int, err error) error {
	return fmt.Errorf("%s:%d: error: %w", f.name, line, err)
}

func (f *fortranFile) mark(line int) { fmt.Fprintf(&f.out, "# %d %s\n", line, Quote(f.name)) }

// directiveAt joins the lines of the directive that begins at one, if any does, and returns the line after them.
func (f *fortranFile) directiveAt(at int) (directive string, next int) {
	directive, _, continued := f.partOf(f.lines[at])
	next = at + 1
	for i := next; directive != "" && i < len(f.lines); i++ {
		part, continues, more := f.partOf(f.lines[i])
		line := f.lines[i]
		switch {
		case part == "" && (commentLine.MatchString(line) || f.fixed && strings.ContainsAny(line[:1], "cC*")):
		case part == "" || f.fixed && !continues || !f.fixed && !continued:
			return directive, next
		default:
			directive, continued, next = directive+part, more, i+1
		}
	}
	return directive, next
}

// partOf returns what follows a line's sentinel, and whether the line is marked as a continuation, or as continued.
func (f *fortranFile) partOf(line string) (part string, continues, continued bool) {
	line, sentinel := strings.TrimRight(line, "\r\n"), freeSentinel
	if f.fixed {
		line, sentinel = line[:min(len(line), fixedColumns)], fixedSentinel
	}
	match := sentinel.FindStringSubmatch(line)
	if match == nil {
		return "", false, false
	}
	continues = strings.Trim(match[1], " \t0") != ""
	part, _, _ = strings.Cut(line[len(match[0]):], "!")
	part, continued = strings.CutSuffix(strings.TrimRight(part, " \t"), "&")
	if !continues {
		part = " " + part
	}
	return cmp.Or(part, " "), continues, continued
}

// rewrite returns the statements that take a directive's place, or nil if it stays.
func (f *fortranFile) rewrite(directive string, line int) ([]string, error) {
	if match := endDirective.FindStringSubmatch(directive); match != nil {
		return f.end(strings.ToLower(match[1]))
	}
	clauses, err := clausesOf(directive, true)
	replicated := slices.ContainsFunc(clauses, isOfReplication)
	if len(clauses) == 0 || !replicated && clauses[0].name != "task" && clauses[0].name != "taskgraph" {
		return nil, nil
	}
	c := construct{name: clauses[0].name, line: line}
	var begin []string
	switch {
	case c.name == "task" && !replicated:
		err = nil // GCC will say
	case err != nil:
	case replicated:
		begin, c.end, err = replicationInFortran(clauses)
	default:
		begin, c.end, err = graphInFortran(place(f.name, line), clauses)
	}
	f.open = append(f.open, c)
	return begin, err
}

func (f *fortranFile) end(name string) ([]string, error) {
	for i, c := range slices.Backward(f.open) {
		if c.name == name {
			f.open = f.open[:i]
			return c.end, nil
		}
		if c.end != nil {
			return nil, fmt.Errorf("expected the end of the %s of line %d", c.name, c.line)
		}
	}
	if name == "taskgraph" {
		return nil, errors.New("no taskgraph is open")
	}
	return nil, nil
}

// write folds a statement or directive after a blank, so that it fits any length of line.
func (f *fortranFile) write(statement string, line int) {
	first, later := "      ", "     &"
	if directive, is := strings.CutPrefix(statement, "!$omp "); is {
		statement, first, later = directive, "!$omp ", "!$omp&"
	}
	for lead := first; statement != ""; lead = later {
		end, trailer := len(statement), ""
		if blank := strings.IndexAny(statement[min(foldAt, end):], " ,("); blank >= 0 && foldAt+blank+1 < end {
			end = foldAt + blank + 1
			if !f.fixed {
				trailer = "&"
			}
		}
		f.mark(line)
		f.out.WriteString(lead + statement[:end] + trailer + "\n")
		statement = statement[end:]
	}
}

// openBlock begins with a statement, or the block would be taken for the whole of an enclosing construct.
func openBlock() []string { return []string{"continue", "block", "use swrun_directives"} }

func graphInFortran(place uint64, clauses []clause) (begin, end []string, err error) {
	if clauses[0].bracketed {
		return nil, nil, fmt.Errorf("expected a clause before (%s)", clauses[0].argument)
	}
	g, err := parseGraph(clauses[1:], ".true.", ".false.")
	begin = append(openBlock(), fmt.Sprintf("if (swrun_taskgraph(%d_8, 0_8 + (%s), .true._8 .and. (%s), "+
		".true._8 .and. (%s))) then", place, g.id, g.reset, g.condition))
	return begin, []string{"end if", "call swrun_taskgraph_end()", "end block"}, err
}

func replicationInFortran(clauses []clause) (begin, end []string, err error) {
	r, err := parseReplication(clauses, true)
	if err != nil {
		return nil, nil, err
	}
	var own, parts, loads []string
	for i, v := range r.variables {
		own = append(own, v.name)
		parts = append(parts, fmt.Sprintf("call swrun_replica_part(%s, %s)", v.name,
			cmp.Or(v.size("(0_8 + (%s))"), "-1_8")))
		loads = append(loads, fmt.Sprintf("call swrun_replica_load(%d_8, %s)", i, v.name))
		end = append(end, fmt.Sprintf("call swrun_replica_store(%d_8, %s)", i, v.name))
	}
	begin = slices.Concat([]string{"!$omp " + r.outer()}, openBlock(),
		[]string{fmt.Sprintf("call swrun_replicas(0_8 + (%s), %d_8)", r.count, r.strategy)}, parts,
		[]string{"do while (swrun_replicas_next())", "!$omp " + r.inner(own), "continue"}, loads)
	return begin, append(end, "!$omp end task", "end do", "end block", "!$omp end task"), nil
}
