package fortran

import (
	"strings"
	"testing"
)

func TestOnlyTheVendorsSyntaxChanges(t *testing.T) {
	const declared = "v8real(8) v\n" // which begins a main program
	for source, want := range map[string]string{
		"v = (a,b,c,d,e,f,g,h(1,2))":         "v=swrun_list(a,b,c,d,e,f,g,h(1,2))",
		"V8REAL*4 :: a(2) = 1, b":            "type(swrun_v8real4)::a(2)=swrun_v8real4(1,1,1,1,1,1,1,1),b",
		"real, & ! ok\n & ALIGN(32) :: a(8)": "real&!ok&::a(8)",
		"interface\nsubroutine s(x) ! why\nend\nend interface\ncontains\nsubroutine t": "interfacesubroutines(x);" +
			"useswrun_vectors8!whyendendinterfacecontainssubroutinet",
		"end\npure v8real(kind=8) &\nfunction f(x)": "endpuretype(swrun_v8real8)&functionf(x);useswrun_vectors8",

		"print *, (i, i = 1, 9, 2), f(1,2,3,4), '=(1,2,3,4)', (/1,2,3,4/)": "",
		"10 format (1x, (a, b, c, d))":                                     "",
		"equivalence (a, b), (c, d, e, f)":                                 "",
		"call f(x, align(2)); v8real(4) = 1 ! v4real(4) x":                 "",
	} {
		if want == "" {
			want = strings.Join(strings.Fields(source), "")
		}
		translated, err := Translate(Source{Path: "x.f90", Text: "\ufeff" + declared + source})
		_, got, _ := strings.Cut(strings.Join(strings.Fields(translated.Text), ""), "8;type(swrun_v8real8)v")
		if err != nil || got != want || strings.Count(translated.Text, "\n") != strings.Count(source, "\n")+4 {
			t.Errorf("%s\nbecame %s (%v), want %s", source, translated.Text, err, want)
		}
	}
}

func TestWhatCannotBeServedIsRefusedAtItsLine(t *testing.T) {
	for statement, want := range map[string]string{
		"v32real(kind=2) h":        "no v32real",
		"v8real(kind=dp) v":        "kind in digits",
		"v4real(kind=8) v":         "v4real is the MPE's",
		"real, align(48) :: a(12)": "power of two",
	} {
		_, err := Translate(Source{Path: "x.F", Text: "# 7 \"y.h\"\r\nC\r\n\t" + statement, Fixed: true, Lanes: 8})
		if err == nil || !strings.HasPrefix(err.Error(), "y.h:8: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", statement, err)
		}
	}
}
