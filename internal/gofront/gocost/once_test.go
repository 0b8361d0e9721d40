package gocost

import (
	"strings"
	"testing"
)

func TestWhatAMarkerPaysOnce(t *testing.T) {
	for _, c := range []struct {
		name, code, once string
		shares           int
		repeats          bool
		cycles           string
	}{
		{"hoisted from Run", loop("w[i] = u[i] * (a / b) + v[n]"), "Load, Div", 1, false, ""},
		{"shared", kernel(`c := x.Get(t, 0) / a // here
			t.Count()
			y.Set(t, 0, c)`), "Load, Store, Div", 3, false, ""},
		{"two on a line", kernel("_ = x.Get(t, 0) + x.Get(t, 1) // here"), "2 Load, Add", 2, false, ""},
		{"Newton", kernel(`for math.Abs(a*a-b) > 1e-9 {
			t.Count() // here
			a = 0.5 * (a + b/a)
			}`), "Branch, 2 Select, Add, Mul, FMA, Div", 1, true, "Div>Add>Mul"},
		{"search", kernel(`k := 0
			for k < n && x.Get(t, k) < a { // here
				k++
			}
			_ = k`), "Load, Branch, Select", 1, true, ""},
		{"break", kernel(`for k := range n {
			if x.Get(t, k) > a { break } // here
			b /= a
			}`), "Load, Branch, Select, Div", 1, true, "Div"},
		{"body of For", kernel(`t.For(0, n, func(j int) {
			b += x.Get(t, j) * math.Exp(a) // here
			})`), "Load, FMA", 1, true, "FMA"},
		{"set-up of a row", kernel(`t.For(0, n, func(j int) {
			c, l := math.Cos(a*float64(j)), t.Loop(n)
			w := x.Write(l, j*n+1)
			for i := range l.Run() { // here
				w[i] = c * (a / b)
			}
			})`), "Convert, 2 Mul, Div, Trig", 1, true, ""},
		{"constant loop with a marker", kernel(`for k := range 4 {
			b += x.Get(t, k) // here
			}`), "Load, Add", 1, true, "Add"},
		{"recurrence through Get and Set", kernel(`for k := 1; k < n; k++ {
			x.Set(t, k, a/x.Get(t, k-1)) // here
			}`), "Store, Div", 2, true, "Div"},
		{"function metered by itself",
			kernel("_ = root(t, x, a)") + `func root(c mem.Runner, x field, a float64) float64 {
			return math.Sqrt(x.Get(c, 0) + a) // here
			}`, "Load, Add, Sqrt", 1, false, ""},
		{"closure metered by itself", kernel(`shrink := func(by float64) {
			t.Count() // here
			a /= by
			}
			shrink(2)
			_ = a`), "Div", 1, false, ""},
		{"kernel of a host", `func run(h *workload.Host, x field, dt float64) {
			square := func(a float64) float64 { return a * a }
			h.Target("k", func(t *gomp.Thread) {
				x.Set(t, 0, square(dt)) // here
			})
			}`, "Store, Mul", 1, false, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			site := siteAt(t, c.code, "here")
			got := mix(site.Once)
			if got != c.once || site.Shares != c.shares || site.Repeats != c.repeats || cycles(site.Once) != c.cycles {
				t.Errorf("got  %s; %d shares, repeats %v, cycles %q\nwant %s; %d shares, repeats %v, cycles %q",
					got, site.Shares, site.Repeats, cycles(site.Once), c.once, c.shares, c.repeats, c.cycles)
			}
		})
	}
}

func TestMarkersWithinARunLoop(t *testing.T) {
	const slow = `func slow(t *gomp.Thread, a float64) float64 {
		t.Count() // inner
		return math.Log(a)
	}`
	const seldom = `func seldom(t *gomp.Thread, a float64) float64 {
		a = a*a + 1
		if a < 2 { return a }
		t.Count() // inner
		return math.Log(a)
	}`
	for _, c := range []struct{ name, body, outer, inner string }{
		{"Get", "w[i] = x.Get(t, i) // inner", "Load, Store", ""},
		{"Get unrolled", "for k := range 2 { s += x.Get(t, 2*i+k) } // inner", "2 Load, 2 Add", ""},
		{"arm", "if u[i] > 0 {\n t.Count() // inner\n w[i] = math.Sqrt(u[i]) }", "Load, Branch, Select", "Store, Sqrt"},
		{"arm that yields a value", "c := u[i]; if c > 0 {\n t.Count() // inner\n c = 1 / c }; w[i] = c",
			"Load, Store, Branch, Select", "Div"},
		{"last arm of a chain",
			"c := u[i]; if c < a { c = 0 } else if c > b {\n t.Count() // inner\n c = 1 / c }; w[i] = c",
			"Load, Store, Branch, 3 Select", "Div"},
		{"after continue", "if u[i] <= 0 { continue }\n t.Count() // inner\n w[i] = a / u[i]",
			"Load, Branch, Select", "Store, Div"},
		{"arm of an unrolled loop",
			"for k := range 2 { if u[2*i+k] > 0 {\n t.Count() // inner\n w[2*i+k] = math.Exp(u[2*i+k]) } }",
			"2 Load, 2 Branch, 2 Select", "Store, Exp"},
		{"while loop", "c := u[i]; for c > 1 {\n t.Count() // inner\n c *= a * b }; w[i] = c", "Load, Store",
			"Branch, Select, Mul"},
		{"metered call", "w[i] = slow(t, u[i]*a)", "Load, Store, Mul, Call", "Log"},
		{"head of a callee", "w[i] = seldom(t, u[i])", "Load, Store, Branch, Select, FMA, Call", "Log"},
		{"inner Run", "m := t.Loop(n); r := y.Read(m, i*n)\n for j := range m.Run() { // inner\n" +
			" s += r[j] * (1 / u[i]) }", "Load, Div", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			code := loop(c.body+"\n") + slow
			if strings.Contains(c.body, "seldom") {
				code = loop(c.body) + seldom
			}
			if got := mix(siteAt(t, code, "here").Body); got != c.outer {
				t.Errorf("the loop pays for %s, want %s", got, c.outer)
			}
			if got := mix(siteAt(t, code, "inner").Once); got != c.inner {
				t.Errorf("the inner marker pays for %s, want %s", got, c.inner)
			}
		})
	}
}
