package gocost

import (
	"fmt"
	"strings"
	"testing"
)

// host puts set-up code and a kernel's statements in a workload.
func host(setUp, launch, statements string) string {
	return "func run(h *workload.Host, x field, n int) {\n" + setUp + "\nh." + launch +
		"(\"k\", func(t *gomp.Thread) {\n" + statements + "\n})\n}\n"
}

func TestRefusalsAndTheirMendedTwins(t *testing.T) {
	const (
		lend  = "l := t.Loop(n); u, w := x.Read(l, 0), y.Write(l, 0); for range l.Run() {}\n"
		nine  = "_ = a/1.1 + a/1.2 + a/1.3 + a/1.4 + a/1.5"
		fill  = "func fill(l *mem.Loop, w []float64) { for i := range l.Run() { w[i] = 0 } }\n"
		relay = "func relay(t *gomp.Thread, w []float64) { t.Count(); fill(t.Loop(1), w) }\n"
		tally = "type model struct{ steps int }\nfunc (m *model) step(t *gomp.Thread) {\n t.Count()\n" +
			" m.steps++ // refused\n}\n"
		sumOfData = "l := t.Loop(n); s := 0.0; for i := range l.Run() {\n s += data[i] // refused\n}"
	)
	for _, c := range []struct{ name, cause, refused, mended string }{
		{"loop that computes", "no marker to pay",
			kernel("for range n { a *= b } // refused"), kernel("for range n { t.Count(); a *= b }")},
		{"loop over integers", "no marker to pay",
			kernel("for n > 1 { n = 3*n + 1 } // refused"), kernel("for n > 1 { t.Count(); n = 3*n + 1 }")},
		{"loop over a slice", "no marker to pay",
			kernel(lend + "for i := range u { w[i] = u[i] } // refused"),
			kernel(lend + "for i := range u { t.Count(); w[i] = u[i] }")},
		{"long constant loop", "up to 64 trips",
			loop("for k := range 65 { s += u[i+k] } // refused"), loop("for k := range 64 { s += u[i+k] }")},
		{"loop that moves its counter", "no marker to pay",
			loop("for k := 0; k < 4; k++ { k += int(ids[i+k]) } // refused"),
			loop("for k := 0; k < 4; k++ { t.Count(); k += int(ids[i+k]) }")},
		{"loop paid only at times", "no marker to pay",
			kernel(lend + "for i := range u { if u[i] > 0 { t.Count() } } // refused"),
			kernel(lend + "for i := range u { t.Count(); if u[i] > 0 { t.Count() } }")},
		{"body of For", "no marker to pay",
			kernel("t.For(0, n, func(j int) { a += float64(j) }) // refused"),
			kernel("t.For(0, n, func(j int) { t.Count(); a += float64(j) })")},
		{"copy", "copy is a loop", kernel(lend + "copy(w, u) // refused"), kernel(lend + "copy(w[:4], u)")},
		{"clear", "clear is a loop", kernel(lend + "clear(w) // refused"), kernel(lend + "clear(w[:4])")},
		{"set-up", "the 9 operations",
			kernel("t.Critical(func() { " + nine + " }) // refused"),
			kernel("t.Critical(func() { t.Count(); " + nine + " })")},
		{"divide in an arm", "its divide",
			loop("if u[i] > 0 { s = a / u[i] } // refused"), loop("if u[i] > 0 { t.Count(); s = a / u[i] }")},
		{"libm after continue", "call of package math",
			loop("if u[i] < 0 { continue }\n s = math.Log(u[i]) // refused"),
			loop("if u[i] < 0 { continue }; t.Count(); s = math.Log(u[i])")},
		{"root after return", "square root",
			loop("w[i] = f(u[i])") +
				"func f(a float64) float64 { if a < 0 { return 0 }\n return math.Sqrt(a) // refused\n}",
			loop("w[i] = f(u[i])") + "func f(a float64) float64 { return math.Sqrt(max(a, 0)) }"},
		{"long arm", "more than 32",
			loop("if u[i] > 0 { for k := range 17 { s += v[i+k] } } // refused"),
			loop("if u[i] > 0 { for k := range 15 { s += v[i+k] } }")},
		{"iteration that may end early", "its divide",
			loop("c := u[i]; for range 9 { c = (c + a/c) / 2; if c < b { break } }; w[i] = c // refused"),
			loop("c := u[i]; for range 9 { t.Count(); c = (c + a/c) / 2; if c < b { break } }; w[i] = c")},
		{"break", "leaves a Run", loop("if u[i] > 0 { break } // refused"), loop("switch { case u[i] > 0: break }")},
		{"return", "leaves a Run", loop("if u[i] > 0 { return } // refused"),
			loop("func() { if u[i] > 0 { return } }()")},
		{"continue outward", "leaves a Run",
			kernel("rows: for range n { for range t.Loop(n).Run() { continue rows } } // refused"),
			kernel("for range n { row: for range t.Loop(n).Run() { continue row } }")},
		{"goto", "goto", loop("goto end; end: // refused"), loop("continue")},
		{"stray Run", "not the range",
			kernel("for i := 0; i < t.Loop(n).Run(); i++ {} // refused"), kernel("for range t.Loop(n).Run() {}")},
		{"marker as a value", "function value", kernel("count := t.Count; count() // refused"), kernel("t.Count()")},
		{"store through Read", "lent for reading", loop("u[1:][i] = 0 // refused"), loop("w[1:][i] = 0")},
		{"store through Read in a callee", "through this call, a slice",
			kernel(lend+"relay(t, u) // refused") + fill + relay, kernel(lend+"relay(t, w)") + fill + relay},
		{"SIMD recurrence", "SIMD loop", simd("w[i+1] = w[i] * a"), simd("w[i] = w[i+1] * a")},
		{"SIMD recurrence far back", "SIMD loop", simd("w[i+7] = w[i]"), simd("w[i+8] = w[i]")},
		{"SIMD running sum", "SIMD loop", simd("s += u[i]; w[i] = s"), simd("s += u[i]; w[i] = u[i]")},
		{"SIMD decay", "SIMD loop", simd("s = s*a + u[i]"), simd("s = u[i]*a + s; p.f *= v[i]; p.g = max(p.g, u[i])")},
		{"SIMD alternating sum", "SIMD loop", simd("s = u[i] - s"), simd("s = s - u[i]; if v[i] > 0 { s += v[i] }")},
		{"SIMD reflection", "SIMD loop", simd("s = 1 - s"), simd("s--")},
		{"SIMD delay", "SIMD loop", simd("w[i] = s; s = u[i]"), simd("s = u[i]; w[i] = s")},
		{"SIMD place of maximum", "SIMD loop", simd("if u[i] > s { s, n = u[i], i }; _ = n"),
			simd("if u[i] > s { s = u[i] }; if u[i] < 0 { n++ }")},
		{"SIMD histogram", "SIMD loop", simd("w[ids[i]]++"), simd("w[i] += u[ids[i]]")},
		{"recursion", "recursive",
			loop("w[i] = f(u[i])") +
				"func f(a float64) float64 { if a < 1 { return a }\n return f(a - 1) // refused\n}",
			loop("w[i] = f(t, u[i])") +
				"func f(t *gomp.Thread, a float64) float64 { t.Count(); if a < 1 { return a }; return f(t, a-1) }"},
		{"other package", "sort.Float64s cannot be priced", loop("sort.Float64s(w) // refused"),
			host("sort.Float64s(nil)", "Target", "t.Count()")},
		{"unknown type", "outside the embedded source",
			host("var d sort.Float64Slice", "Target", "x.Set(t, 0, d[0]) // refused"),
			host("var d []float64", "Target", "x.Set(t, 0, d[0])")},
		{"arithmetic on an unknown type", "outside the embedded source",
			host("var d sort.Level", "Target", "t.Count(); _ = d * d // refused"),
			host("var d sort.Level", "Target", "t.Count(); e := d; _ = e")},
		{"interface", "law.at cannot be priced",
			loop("w[i] = law.at(u[i]) // refused") + "var law interface{ at(float64) float64 }",
			loop("w[i] = law.at(t, u[i])") + "var law interface{ at(*gomp.Thread, float64) float64 }"},
		{"function value", "f cannot be priced",
			host("f := math.Exp; if n > 0 { f = math.Log }", "Target", "x.Set(t, 0, f(x.Get(t, 0))) // refused"),
			host("f := math.Exp", "Target", "x.Set(t, 0, f(x.Get(t, 0)))")},
		{"function parameter", "f cannot be priced",
			"func each(t *gomp.Thread, f func(int)) { for i := range t.Loop(9).Run() { f(i) } } // refused",
			"func each(t *gomp.Thread, f func(int)) { t.For(0, 9, f); t.For(0, 9, func(j int) { t.Count(); f(j) }) }"},
		{"go", "goroutines", kernel("go t.Count() // refused"), kernel("t.Count()")},
		{"channel", "channels", host("c := make(chan int)", "Target", "n := <-c // refused"),
			host("c := make(chan int); n := <-c", "Target", "_ = n")},
		{"map", "a map", host("m := map[int]float64{}", "Target", "x.Set(t, 0, m[0]) // refused"),
			host("m := []float64{1}", "Target", "x.Set(t, 0, m[0])")},
		{"complex", "complex", host("c := 1i", "Target", "_ = c * c // refused"),
			host("c := 1.0", "Target", "_ = c * c")},
		{"host variable", "assigns to sum",
			host("sum := 0.0", "Target", "sum += x.Get(t, 0) // refused"),
			host("sum := 0.0", "Serial", "sum += x.Get(t, 0)")},
		{"host slice", "assigns to parts",
			host("parts := make([]float64, 64)", "Target", "parts[t.ID()] = 1 // refused"),
			host("", "Target", "parts := make([]float64, 64); parts[t.ID()] = 1")},
		{"receiver", "assigns to m",
			tally + `func run(h *workload.Host, m *model) { h.Target("k", m.step) }`,
			tally + kernel("var m model; m.step(t)")},
		{"host variable in a callee", "through this call, the kernel assigns to m",
			host("m := &model{}", "Target", "m.step(t) // refused") + tally,
			host("", "Target", "m := &model{}; m.step(t)") + tally},
		{"large slice", "data is large", host("size := 4096; data := make([]float64, size)", "Target", sumOfData),
			host("data := make([]float64, 30)", "Target", sumOfData)},
		{"plain field", "data is large", host("data := make([]float64, n*n)", "Target", sumOfData),
			host("data := make([]float64, n+1)", "Target", sumOfData)},
		{"large array", "data is large", host("var data [2000]float64", "Target", sumOfData),
			host("var data [200]float64", "Target", sumOfData)},
		{"Host slice", "data is large", host("data := x.Host()", "Target", sumOfData),
			host("", "Target", "data := x.Read(t.Loop(n), 0);"+sumOfData)},
		{"large local", "more than 1024", kernel("var c [1025]float64 // refused"), kernel("var c [1024]float64")},
		{"scratch", "no constant length", kernel("c := make([]float64, n) // refused"),
			kernel("c := make([]field, n)")},
		{"too much unrolling", "statements once",
			"func k(t *gomp.Thread, n int) { t.Count(); " +
				"for range 64 { for range 64 { for range 64 { n++ } } } } // refused",
			"func k(t *gomp.Thread, n int) { for range 64 { t.Count(); for range 64 { for range 64 { n++ } } } }"},
	} {
		t.Run(c.name, func(t *testing.T) {
			comment := "refused"
			if c.cause == "SIMD loop" {
				comment = "here"
			}
			line, _ := lineOf(t, c.refused, comment)
			_, err := load(c.refused)
			first, fix, _ := strings.Cut(fmt.Sprint(err), "\n")
			if !strings.HasPrefix(first, fmt.Sprintf("k.go:%d: ", line)) || !strings.Contains(first+fix, c.cause) ||
				!strings.HasPrefix(fix, "\tfix: ") {
				t.Errorf("want %q at line %d, with a fix; got %v", c.cause, line, err)
			}
			if _, err := load(c.mended); err != nil {
				t.Errorf("the mended twin is refused: %v", err)
			}
		})
	}
}

func TestEveryRefusalIsListedOnce(t *testing.T) {
	_, err := load(loop("for k := range 4 { u[i+k] = 0 }\n if v[i] > 0 { break }"))
	if got := strings.Count(fmt.Sprint(err), "k.go:"); got != 2 {
		t.Errorf("%d refusals, want 2: %v", got, err)
	}
}

func TestOrdinaryKernelsAreAccepted(t *testing.T) {
	const rows = "func rows(t *gomp.Thread, x field, a float64) { l := t.Loop(9); w := x.Write(l, 0); " +
		"for i := range l.Run() { w[i] = a } }\n"
	for name, code := range map[string]string{
		"set-up at the head":  kernel("c := math.Sqrt(a/b) * 2; t.For(0, n, func(j int) { x.Set(t, j, c) })"),
		"set-up around calls": kernel("for k := range 30 { rows(t, x, a*float64(k)) }") + rows,
		"guard":               kernel("if t.ID() >= n { return }; rows(t, x, a/b)") + rows,
		"loop of barriers":    kernel("for k := 0; k < n; k += t.ID() + 1 { t.Barrier() }"),
		"list of Arrays":      kernel("for _, f := range []field{x, y, z} { rows(t, f, a) }") + rows,
		"double buffer":       kernel("two := [2]field{x, y}; for k := range n { rows(t, two[k%2], a) }") + rows,
		"swapped Arrays":      kernel("for range n { rows(t, x, a); x, y = y, x }") + rows,
		"swapped slices": kernel("l := t.Loop(n); u, w := x.Update(l, 0), y.Update(l, 0); " +
			"for range n { for i := range l.Run() { w[i] = u[i] }; u, w = w, u }"),
		"swapped local arrays": loop("var c, d [2]float64; e, f := &c, &d; for range n { t.Count(); " +
			"e[0] = f[1]; e, f = f, e }; w[i] = c[0]"),
		"chosen slice":   loop("r := u; if v[i] > 0 { r = v }; w[i] = r[i]"),
		"optional slice": loop("var r []float64; if n > 0 { r = u }; if r != nil { w[i] = r[i] }"),
		"slices in a table": kernel("l := t.Loop(n); var r [3][]float64; " +
			"for k := range r { r[k] = x.Read(l, k*n) }; for i := range l.Run() { a += r[0][i] * r[2][i] }"),
		"plain helper with a core": loop("w[i] = poly(t, u[i])") +
			"func poly(t *gomp.Thread, a float64) float64 { return a/1.1 + a/1.2 + a/1.3 + a/1.4 + a/1.5 }",
		"thread in a struct": kernel("w := worker{t, x}; w.sweep(n)") +
			"type worker struct{ *gomp.Thread; x field }\n" +
			"func (w *worker) sweep(n int) { w.For(0, n, func(j int) { w.x.Set(w, j, 1) }) }",
		"method as a loop's body": kernel("t.For(0, n, worker{t, x}.row)") +
			"type worker struct{ t *gomp.Thread; x field }\nfunc (w worker) row(j int) { w.x.Set(w.t, j, 1) }",
		"iterator": kernel("for j := range mine(t, n) { x.Set(t, j, a) }") +
			"func mine(t *gomp.Thread, n int) func(func(int) bool) { return func(yield func(int) bool) { " +
			"for j := t.ID(); j < n; j += 64 { if !yield(j) { return } } } }",
		"generic kernel": "func scale[T mem.Elem](t *gomp.Thread, x *mem.Array[T], a T) { " +
			"l := t.Loop(9); w := x.Update(l, 0); for i := range l.SIMD() { w[i] *= a } }",
		"helper that always panics": loop("if u[i] < 0 { w[i] = fail(i) }") + "func fail(i int) float64 { panic(i) }",
		"interface round transfers": kernel("var s side = &left{}; for range n { s.wait(t.Core) ; s.flip() }") +
			"type side interface{ wait(*mem.Core); flip() }\ntype left struct{ n int }\n" +
			"func (l *left) wait(c *mem.Core) { c.Count() }\nfunc (l *left) flip() { l.n = 1 - l.n }",
		"API iterator":  kernel("for from, to := range t.Chunks(n) { x.Set(t, from, float64(to)) }"),
		"deferred call": kernel("defer t.Barrier(); t.Count()"),
	} {
		if _, err := load(code); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
