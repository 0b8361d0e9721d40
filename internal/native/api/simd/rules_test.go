package simd_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
)

// Each statement stands in a function of its own, on a line of its own.
func TestWhatTheVendorForbidsOrLeavesUnclearIsRefusedByName(t *testing.T) {
	t.Parallel()
	type refusal struct{ statement, inC, inCXX string }
	const onlyThree = "only ==, <= and <"
	for side, refusals := range map[string][]refusal{
		"-mslave doublev8 d; floatv8 f; intv16 w; int512 l; uint512 u;": {
			{"w = d", "incompatible types", "no match for"},
			{"w = d < d", "incompatible types", "no match for"},
			{"l = (int512)f", "no conversion from floatv8 to int512", "no matching function"},
			{"d = (doublev8)u", "no conversion from uint512 to doublev8", "no matching function"},
			{"d = d > d", onlyThree, onlyThree},
			{"l = l == l", onlyThree, onlyThree},
			{"l = l << 1", "use simd_sllx", "use simd_sllx"},
			{"w = simd_vlog2xi(w, w, 2)", "simd_vlog2xi: the order", "simd_vlog2xi: the order"},
			{"simd_loade(d, &f)", "only for halves", "only for halves"},
			{"simd_vlog3rx(l, l, l, 1)", "not published", "not published"},
		},
		"-mhost doublev4 d; intv8 w; int256 l;": {
			{"l = d", "incompatible types", "no match for"},
			{"l = l >> 1", "only for a uint256", "only for a uint256"},
			{"l = l + 1", "beside an int256", "beside an int256"},
			{"w = simd_vlog(0xca, w, w, w)", "simd_vlog: the order", "simd_vlog: the order"},
			{"simd_vfcmplt(d, d)", "is the SW26010's", "is the SW26010's"},
			{"simd_storeul(d, &d)", "not published", "not published"},
		},
	} {
		flag, source, _ := strings.Cut(side, " ")
		source = "#include <simd.h>\n" + source + "\n"
		for i, r := range refusals {
			source += fmt.Sprintf("void f%d(void) { %s; }\n", i, r.statement)
		}
		dir := nativetest.Dir(t, map[string]string{"x.c": source, "x.cpp": source})
		for _, file := range []string{"x.c", "x.cpp"} {
			result := nativetest.Swrun(t, dir, "cc", flag, "-msimd", "-c", file)
			for i, r := range refusals {
				want := map[string]string{"x.c": r.inC, "x.cpp": r.inCXX}[file]
				if !strings.Contains(result.Stderr, fmt.Sprintf("%s:%d:", file, i+3)) ||
					!strings.Contains(result.Stderr, want) {
					t.Errorf("%s in %s: want %q: %v", r.statement, file, want, result)
				}
			}
		}
	}
}

func TestQualifiersAndTypesNeedNoHeaderWhereTheVendorsDoNot(t *testing.T) {
	t.Parallel()
	dir := nativetest.Dir(t, map[string]string{
		"host.c":  "__uncached int ticket;\n",
		"slave.c": "#include <dma.h>\n__thread_local doublev4 v = 3;\n",
	})
	for _, args := range []string{"cc -mhost -c host.c", "cc -slave -msimd -c slave.c"} {
		if result := nativetest.Swrun(t, dir, strings.Fields(args)...); result.Status != 0 {
			t.Error(result)
		}
	}
}

func TestBfloat16IsTheUpperHalfOfAFloat(t *testing.T) {
	t.Parallel()
	// From the last lane: 1e30, true, -12.5625, 2, 2e30, a tie and a number past it, and 3.140625.
	want := "[ " + strings.Repeat("0x0, ", 24) + "0x714a, 0x3f80, 0xc149, 0x4000, 0x71ca, 0x3f81, 0x3f80, 0x4049 ]\n"
	if got := output(t, build(t, pro, "-mslave-bf16", "spawn.c", "bfloat16.c")); got != want {
		t.Errorf("got %swant %s", got, want)
	}
}

func TestHalvesHaveOneFormatAndDoNotPrint(t *testing.T) {
	t.Parallel()
	host, err := os.ReadFile("testdata/spawn.c")
	if err != nil {
		t.Fatal(err)
	}
	dir := nativetest.Dir(t, map[string]string{
		"host.c": string(host),
		"a.c":    "#include <slave.h>\nfloat16 h;\nvoid other(void);\nvoid check(void) { h = 1, other(); }\n",
		"b.c":    "#include <slave.h>\nextern float16 h;\nvoid other(void) { printf(\"%f\", h); }\n",
	})
	nativetest.Swrun(t, dir, "cc", "-mslave", "-mslave-bf16", "-c", "a.c")
	result := nativetest.Swrun(t, dir, "cc", "-mslave", "-c", "b.c")
	if !strings.Contains(result.Stderr, "cast it to") {
		t.Error(result)
	}
	result = nativetest.Swrun(t, dir, "cc", "-mhybrid", "host.c", "a.o", "b.o")
	if result.Status == 0 || !strings.Contains(result.Stderr, "bf16_in_all_files_or_none") {
		t.Error(result)
	}
}
