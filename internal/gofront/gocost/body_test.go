package gocost

import (
	"reflect"
	"testing"

	"github.com/swrun/swrun/internal/model/pipeline"
)

func TestTriadInFull(t *testing.T) {
	want := []pipeline.Op{
		{Kind: pipeline.Load},
		{Kind: pipeline.Load},
		{Kind: pipeline.FMA, Needs: []int{0, 1}},
		{Kind: pipeline.Store, Needs: []int{2}},
		{Kind: pipeline.Int, Uniform: true, Carried: []int{4}},
		{Kind: pipeline.Branch, Uniform: true, Needs: []int{4}},
	}
	if got := siteAt(t, loop("w[i] = u[i] + a*v[i]"), "here").Body.Ops; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

const helpers = `
type plane = [4]float64
type planes []float64
type pair struct{ sum, ratio float64 }
type grid struct{ dx float64; coef []float64 }
var weights = [4]float64{1, 5, 5, 1}
func (p planes) at(k int) *plane { return (*plane)(p[k*4:]) }
func (g *grid) scale(x float64) float64 { return g.dx * x }
func both(x, y float64) (float64, float64) { return x + y, x / y }
func paired(x, y float64) pair { return pair{sum: x + y, ratio: x / y} }
func clamp[T ~float64 | ~int](x, lo, hi T) T { return min(max(x, lo), hi) }
func sign(x float64) float64 {
	if x > 0 { return 1 }
	if x < 0 { return -1 }
	return 0
}
func double(to, from *plane) { for p := range from { to[p] = 3 * from[p] } }
func total(xs ...float64) (sum float64) {
	sum = xs[0]
	for _, x := range xs[1:] { sum += x }
	return
}
`

func TestOperationsOfATrip(t *testing.T) {
	for _, c := range []struct{ name, body, want string }{
		{"constants fold", "c := 2.0; d := c*3 + math.Sqrt(c); w[i] = u[i] * d", "Load, Store, Mul"},
		{"times one", "c := 1.0; w[i] = c * u[i]", "Load, Store"},
		{"invariants leave", "w[i] = u[i] * (a / b) * math.Exp(a) * v[n]", "Load, Store, 3 Mul"},
		{"no reassociation", "w[i] = u[i] * a / b", "Load, Store, Mul, Div"},
		{"common expressions", "w[i] = (u[i] + v[i]) / (v[i] + u[i] + 1)", "2 Load, Store, 2 Add, Div"},
		{"forwarding", "w[i] = u[i]; w[i] += v[i]; w[i] *= w[i]", "2 Load, Store, Add, Mul"},
		{"shared product", "c := u[i] * v[i]; w[i] = (c + a) / c", "2 Load, Store, Add, Mul, Div"},
		{"two products", "w[i] = a*u[i] - b*v[i]", "2 Load, Store, Mul, FMA"},
		{"signs fuse", "w[i] = -u[i]*v[i] + a", "2 Load, Store, FMA"},
		{"Horner", "c := u[i]; w[i] = 1 + c*(2+c*(3+c*4))", "Load, Store, 3 FMA"},
		{"power of two", "w[i] = u[i]/8 + v[i]/3", "2 Load, Store, FMA, Div"},
		{"affine indexes", "w[(n-1-i)*n+3] = u[2*i+n*n] + u[i+1]", "2 Load, Store, Add"},
		{"gather", "w[i] = u[ids[i]]", "Int, 2 Load, Store"},
		{"gathered row", "k := int(ids[i]) * n; w[i] = u[k] + u[k+1]", "Int, IntMul, 3 Load, Store, Add"},
		{"wrapped index", "w[i] = u[(i+1)%n]", "2 Int, IntDiv, Load, Store"},
		{"index as a number", "w[i] = float64(i) * a", "Store, Convert, Mul"},
		{"single precision", "w[i] = float64(float32(u[i]))", "Load, Store, 2 Convert"},
		{"libm", "w[i] = math.Exp(math.Log(math.Sin(math.Pow(u[i], 0.875))))", "Load, Store, Exp, Log, Pow, Trig"},
		{"cheap math", "w[i] = math.Floor(max(math.Abs(u[i]), math.Min(v[i], a)))", "2 Load, Store, 3 Select, Convert"},
		{"fifth power", "w[i] = math.Pow(u[i], 5)", "Load, Store, 3 Mul"},
		{"inverse root", "w[i] = math.Pow(u[i], -0.5)", "Load, Store, Div, Sqrt"},
		{"sine and cosine", "c, d := math.Sincos(u[i]); w[i] = c + d", "Load, Store, Add, Trig"},
		{"both arms", "if u[i] > 0 { w[i] = a * v[i] } else { w[i] = b + v[i] }", "2 Load, Store, 2 Select, Add, Mul"},
		{"one arm", "if u[i] > 0 { w[i] = 0 }", "2 Load, Store, 2 Select"},
		{"continue", "if u[i] > 0 { continue }; w[i] = 0", "2 Load, Store, 2 Select"},
		{"maximum by if", "if u[i] > s { s = u[i] }", "Load, Select"},
		{"and", "if u[i] > 0 && v[i] > 0 { s = a }", "Int, 2 Load, 3 Select"},
		{"switch", "switch ids[i] { case 0: w[i] = a; case 1, 2: w[i] = b; default: w[i] = 0 }",
			"4 Int, Load, Store, 2 Select"},
		{"fallthrough", "c := u[i]; switch k := 1; k { case 1: c *= a; fallthrough; case 2: c /= b; case 3: c++ }; " +
			"w[i] = c", "Load, Store, Mul, Div"},
		{"invariant divide in an arm", "if u[i] > 0 { s = a / b }", "Load, 2 Select"},
		{"unrolled", "for k := 0; k < 3; k++ { s += u[3*i+k] * v[3*i+k] }", "6 Load, 3 FMA"},
		{"unrolled downward", "for k := 3; k > 0; k-- { if k != 2 { s += u[i+k] } }", "2 Load, 2 Add"},
		{"triangle", "for j := range 3 { for k := range j + 1 { s += u[9*i+3*j+k] } }", "6 Load, 6 Add"},
		{"array in registers", "var c plane; for k := range c { c[k] = u[4*i+k] }; w[i] = c[0]*c[3] - c[1]*c[2]",
			"4 Load, Store, Mul, FMA"},
		{"array on the stack", "c := [2]float64{u[i], v[i]}; w[i] = c[ids[i]]", "Int, 4 Load, 3 Store"},
		{"table", "for k, c := range weights { s += c * u[4*i+k] }", "4 Load, 4 FMA"},
		{"dead result", "w[i], _ = both(u[i], v[i])", "2 Load, Store, Add"},
		{"dead field", "w[i] = paired(u[i], v[i]).ratio", "2 Load, Store, Div"},
		{"method", "g := grid{dx: a}; w[i] = g.scale(u[i])", "Load, Store, Mul"},
		{"generic", "w[i] = clamp(u[clamp(i, 0, n)], a, b)", "3 Int, Load, Store, 2 Select"},
		{"early returns", "w[i] = sign(u[i])", "Load, Store, 4 Select"},
		{"closure", "add := func(c float64) { s += c * a }; add(u[i]); add(v[i])", "2 Load, 2 FMA"},
		{"function value", "f := math.Exp; w[i] = f(u[i])", "Load, Store, Exp"},
		{"variadic", "w[i] = total(u[i], v[i], a)", "2 Load, Store, 2 Add"},
		{"array pointers", "var c plane; double(&c, planes(u).at(i)); *planes(w).at(i) = c", "4 Load, 4 Store, 4 Mul"},
		{"reslice", "for _, c := range u[2*i : 2*i+2] { s += c }", "2 Load, 2 Add"},
		{"short copy", "copy(w[2*i:2*i+2], u[2*i:])", "2 Load, 2 Store"},
		{"Get and Set", "z.Set(t, i, x.Get(t, int(ids[i]))+1)", "Int, 2 Load, Store, Add"},
		{"two gathers", "w[i] = u[ids[i]] + v[ids[i]]", "2 Int, 3 Load, Store, Add"},
		{"printing", "fmt.Println(u[i] / v[i]); w[i] = 0", "Store"},
		{"panic", "if u[i] < 0 { panic(fmt.Sprint(i)) }; w[i] = math.Sqrt(u[i])", "Load, Store, Branch, Select, Sqrt"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := mix(siteAt(t, loop(c.body)+helpers, "here").Body); got != c.want {
				t.Errorf("%s\ngot  %s\nwant %s", c.body, got, c.want)
			}
		})
	}
}

func TestDependencesFromTripToTrip(t *testing.T) {
	for _, c := range []struct{ name, body, want string }{
		{"none", "w[i] = u[i] * w[i]", ""},
		{"sum", "s += u[i] * v[i]", "FMA"},
		{"set before use", "s = u[i] * a; w[i] = s / b", ""},
		{"continued fraction", "s = 1 / (u[i] - s*v[i])", "FMA>Div"},
		{"field", "p.f = math.Sqrt(p.f + u[i]); p.g = u[i]", "Add>Sqrt"},
		{"small array", "for k := range 2 { q[k] += u[2*i+k] }", "Add Add"},
		{"unrolled chain", "for k := range 3 { s += u[3*i+k] }", "Add>Add>Add"},
		{"conditional", "if u[i] > 0 { s *= v[i] }", "Mul>Select"},
		{"through memory", "w[i+1] = u[i] / w[i]", "Div"},
		{"descending", "k := n - 1 - i; w[k] -= u[k] * w[k+1]", "FMA"},
		{"strided", "w[(i+1)*n] = a*w[i*n] + b", "FMA"},
		{"columns side by side", "for k := range 2 { w[2*i+2+k] = w[2*i+k] * u[i] }", "Mul Mul"},
		{"two trips back", "w[i+2] = w[i] * a", "Load>Mul>Store"},
		{"ahead", "w[i] = w[i+1] * a", ""},
		{"one element", "w[n] += u[i]", "Add"},
		{"two slices of one Array", "w[i] = z.Read(l, -1)[i] * a", "Mul"},
		{"second counter", "n += 2; w[n] = w[n-2] + a", "Add"},
		{"moving slice", "w[1] = w[0] * a; w = w[1:]", "Mul"},
		{"chasing pointers", "n = int(ids[n])", "Int>Load"},
		{"step that depends on itself", "k := n >> 1; w[i] = float64(k ^ 1); n += k", "Int>Int"},
		{"generator", "n = n*1664525 + 1013904223", "IntMul>Int"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := cycles(siteAt(t, loop(c.body), "here").Body); got != c.want {
				t.Errorf("%s\ngot  %q\nwant %q", c.body, got, c.want)
			}
		})
	}
}

func TestScatteredAccesses(t *testing.T) {
	for index, want := range map[string]bool{
		"i": false, "i+n": false, "n-i": false, "2*i": true, "i*n": true, "ids[i]": true, "i/2": true,
	} {
		for _, op := range siteAt(t, simd("w["+index+"] = a"), "here").Body.Ops {
			if op.Kind == pipeline.Store && op.Scattered != want {
				t.Errorf("w[%s]: scattered is %v", index, op.Scattered)
			}
		}
	}
}
