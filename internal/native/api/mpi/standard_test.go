package mpi_test

import (
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
)

// Under amdahl, so that a confined run has to get its messages through too.
func TestTheLayerKeepsTheStandardsPromises(t *testing.T) {
	t.Parallel()
	need(t)
	const want = "no buffer 1\ntoo long 1\nfits 1\nfreed 7\nsome 3\nown entropy 1\nsecond 0\nfirst 0\nafter 0\n"
	r := nativetest.Swrun(t, "testdata", "amdahl", "--ranks", "2", "standard.c")
	if r.Stdout != want || r.Status != 0 || strings.Contains(r.Stderr, "The baseline") {
		t.Error(r)
	}
}

func TestFinalizeRunsFortransCallbacksFirst(t *testing.T) {
	t.Parallel()
	need(t)
	if r := nativetest.Swrun(t, "testdata", "run", "callback.f90"); r.Stdout != "7\nafter\n" || r.Status != 0 {
		t.Error(r)
	}
}
