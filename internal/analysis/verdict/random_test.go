package verdict_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A random nest is a loop over i, which may hold loops over j. Its arrays count from 0.
const (
	mostTrips = 12
	side      = 64 // of each array's dimensions, which no subscript leaves
)

// input is what a program would read.
type input struct {
	n, m     int
	index, c [mostTrips]int
}

// subscript is i*ci + j*cj + offset, and perhaps m or index(i).
type subscript struct {
	ci, cj, offset int
	extra          string
}

// place is a scalar, or an element of an array.
type place struct {
	name string
	at   []subscript
}

// statement is an inner loop, or else sets a place from two others. Its form is "=", "+" or "max".
type statement struct {
	inner    []statement
	guarded  bool // by c(i)
	form     string
	to, x, y place
	line     int
}

type nest struct {
	body []statement
	// fixed gives it constant bounds, and addressed has its scalars live in memory.
	fixed, addressed bool
	live             []string // the local variables that are used after it
	line             int
}

func pick[T any](random *rand.Rand, all ...T) T { return all[random.IntN(len(all))] }

func randomPlace(random *rand.Rand, inner, write bool) place {
	name := pick(random, "a", "a", "b", "g", "g", "w", "w", "t", "t", "s")
	if !write {
		name = pick(random, name, "r", "r")
	}
	near := func() int { return 12 + pick(random, 0, 0, 0, 0, 0, 0, 1, -1, 7) }
	j := 0
	if inner {
		j = 1
	}
	switch name {
	case "t", "s":
		return place{name: name}
	case "w":
		return place{name, []subscript{{cj: j, offset: near()}}}
	case "g":
		return place{name, []subscript{{ci: pick(random, 1, 1, 1, 1, 0), offset: near()}, {cj: j, offset: near()}}}
	}
	return place{name, []subscript{{
		ci: pick(random, 1, 1, 1, 1, 1, 1, 2, -1, 0), cj: j * pick(random, 0, 0, 1), offset: near(),
		extra: pick(random, "", "", "", "", "", "", "", "m", "index"),
	}}}
}

func randomStatements(random *rand.Rand, inner bool) (all []statement) {
	for range 1 + random.IntN(3) {
		if !inner && random.IntN(3) == 0 {
			all = append(all, statement{inner: randomStatements(random, true)})
			continue
		}
		s := statement{
			guarded: random.IntN(6) == 0, form: "=", to: randomPlace(random, inner, true),
			x: randomPlace(random, inner, false), y: randomPlace(random, inner, false),
		}
		if s.to.name == "s" {
			s.form = pick(random, "+", "+", "max", "=")
		}
		all = append(all, s)
	}
	return all
}

func randomNest(random *rand.Rand) *nest {
	n := &nest{body: randomStatements(random, false), fixed: random.IntN(4) == 0, addressed: random.IntN(2) == 0}
	for _, name := range []string{"t", "s", "w"} {
		if name == "s" || random.IntN(3) == 0 {
			n.live = append(n.live, name)
		}
	}
	return n
}

// writer writes nests as one program, and notes their lines.
type writer struct {
	fortran bool
	lines   []string
}

func (w *writer) line(c, fortran string, args ...any) int {
	if w.fortran {
		c = fortran
	}
	if len(args) > 0 {
		c = fmt.Sprintf(c, args...)
	}
	w.lines = append(w.lines, strings.Split(c, "\n")...)
	return len(w.lines)
}

func (w *writer) place(p place) string {
	var parts []string
	for _, s := range p.at {
		text := fmt.Sprint(s.offset)
		text += map[int]string{1: " + i", 2: " + 2*i", -1: " - i"}[s.ci] + map[int]string{1: " + j"}[s.cj]
		parts = append(parts, text+map[string]string{"m": " + m", "index": " + ix[i]"}[s.extra])
	}
	switch {
	case parts == nil:
		return p.name
	case !w.fortran:
		return p.name + "[" + strings.Join(parts, "][") + "]"
	case len(parts) == 2:
		parts[0], parts[1] = parts[1], parts[0]
	}
	return p.name + "(" + strings.ReplaceAll(strings.Join(parts, ","), "[i]", "(i)") + ")"
}

func (w *writer) loop(index string, n *nest, body []statement) (line int) {
	limit := "n"
	if n.fixed {
		limit = "6"
	}
	line = w.line("for (int %[1]s = 0; %[1]s < %[2]s; %[1]s++) {", "do %[1]s = 0, %[2]s - 1", index, limit)
	for i := range body {
		s := &body[i]
		if s.inner != nil {
			s.line = w.loop("j", n, s.inner)
			continue
		}
		if s.guarded {
			w.line("if (c[i] > 0) {", "if (c(i) > 0) then")
		}
		to, value := w.place(s.to), w.place(s.x)+" + 3*"+w.place(s.y)
		switch s.form {
		case "+":
			w.line("%[1]s += %[2]s;", "%[1]s = %[1]s + (%[2]s)", to, value)
		case "max":
			w.line("if (%[2]s > %[1]s) %[1]s = %[2]s;", "%[1]s = max(%[1]s, %[2]s)", to, value)
		default:
			w.line("%s = %s;", "%s = %s", to, value)
		}
		if s.guarded {
			w.line("}", "end if")
		}
	}
	w.line("}", "end do")
	return line
}

func (w *writer) program(nests []*nest, in input) string {
	list := func(values [mostTrips]int) string {
		return strings.ReplaceAll(strings.Trim(fmt.Sprint(values), "[]"), " ", ",")
	}
	w.line(`double a[64], b[64], r[64], g[64][64], kept; int n = %d, m = %d, ix[] = {%s}, c[] = {%s};
void fill(double *x) { *x = 1; }`, `module data
real(8) :: a(0:63) = 0, b(0:63) = 0, r(0:63) = 0, kept = 0
real(8), allocatable :: g(:,:)
integer :: n = %d, m = %d, ix(0:11) = [%s], c(0:11) = [%s]
contains
subroutine fill(x)
real(8) :: x
x = 1
end subroutine`, in.n, in.m, list(in.index), list(in.c))
	for number, n := range nests {
		w.line("void nest%d(void) {\ndouble t = 1, s = 1, w[64] = {0};",
			"subroutine nest%d()\nreal(8) :: t, s, w(0:63)\nt = 1; s = 1; w = 0", number)
		if n.addressed {
			w.line("fill(&t), fill(&s);", "call fill(t); call fill(s)")
		}
		n.line = w.loop("i", n, n.body)
		for _, name := range n.live {
			element := w.place(place{"w", []subscript{{offset: 12}}})
			w.line("kept = %s;", "kept = %s", strings.Replace(name, "w", element, 1))
		}
		w.line("}", "end subroutine")
	}
	w.line("int main(void) {", "end module\nuse data\nallocate(g(0:63,0:63)); g = 0")
	for number := range nests {
		w.line("nest%d();", "call nest%d()", number)
	}
	w.line("}", "end")
	return strings.Join(w.lines, "\n") + "\n"
}
