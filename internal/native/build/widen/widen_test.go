package widen

import (
	"fmt"
	"strings"
	"testing"
)

func TestCastsReachTheEndsOfOperands(t *testing.T) {
	const (
		vector     = "'v4' {aka '__vector(4) float'}"
		assigning  = "incompatible types when assigning to type " + vector + " from type 'int'"
		returning  = "incompatible types when returning type 'int' but " + vector + " was expected"
		truncating = "conversion of scalar 'double' to vector " + vector + " involves truncation"
		narrowing  = "incompatible types when assigning to type 'double' from type " + vector
		comparing  = "this operator on vectors needs -msimd, which makes it a call of less"
		passing    = "incompatible type for argument 2 of 'f'\nx.i:1:1: note: expected " + vector +
			" but argument is of type 'int'"
	)
	// GCC points at the token after the @.
	for _, c := range []struct{ message, source, want string }{
		{assigning, "c ? v = @a ? b, 1 : 2 : w;", "c?v=V(a?b,1:2):w;"},
		{assigning, "for (v = @g(1, \")\"), i = 0;;);", "for(v=V(g(1,\")\")),i=0;;);"},
		{returning, "return a, ({ 1; }) @+ 2;", "returnV(a,({1;})+2);"},
		{passing, "g(f(0, (a @+ b) * 2), 3);", "g(f(0,V((a+b)*2)),3);"},
		{truncating, "if (a) *p++ / -q[1] @* v * 1e-3;", "if(a)V(*p++/-q[1])*V(v)*1e-3;"},
		{truncating, "typedef double real; w = v @- (real)-x * sizeof(int) - y;",
			"typedefdoublereal;w=V(v)-V((real)-x*sizeof(int))-y;"},
		{truncating, "{} v @*= a + b;", "{}v*=V(a+b);"},
		{strings.Replace(assigning, "'int'", "'int *'", 1), "v = @p;", ""},
		{strings.Replace(assigning, "'int'", "'__vector(4) int'", 1), "v = @w;", ""},
		{narrowing, "x = @v * 2, y;", "x=(v*2)[0],y;"},
		{comparing, "m = a + 1 @< b * 2 & c;", "m=less(a+1,b*2)&c;"},
	} {
		before, after, _ := strings.Cut(c.source, "@")
		said := fmt.Sprintf("x.i:%d:1: error: %s\n", len(tokenize(before))+1, c.message)
		mended, err := Mend(before+after, Rules{KeepsKinds: true}, func(string) (diagnostics string, _ error) {
			diagnostics, said = said, ""
			return diagnostics, nil
		})
		got := strings.Join(strings.Fields(strings.ReplaceAll(mended, cType("__vector(4) float").cast(), "V")), "")
		if err != nil || got != c.want {
			t.Errorf("%s became %s (%v), want %s", c.source, got, err, c.want)
		}
	}
}
