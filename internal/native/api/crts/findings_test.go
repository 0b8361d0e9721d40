package crts_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
	"github.com/swrun/swrun/sim/finding"
)

// mistake is a case of testdata/faults_*.c.
type mistake struct {
	name string
	kind finding.Kind
	says string
	// other ends the line of the other party, if its comment is not the usual one.
	other string
	// flag makes the mistake, where the code is the same in both twins.
	flag string
}

var mistakes = []mistake{
	{name: "early_get", kind: finding.TransferRace, says: `reads "row" in LDM, but has not waited for the get`},
	{name: "short_count", kind: finding.TransferRace, says: `reads "second" in LDM`},
	{name: "reused_put", kind: finding.TransferRace, says: `writes "row" in LDM, but has not waited for the put`},
	{name: "last_put", kind: finding.TransferRace, says: "without having waited for this put"},
	{name: "unwaited_broadcast", kind: finding.TransferRace, says: "a barrier does not wait for transfers"},
	{name: "zeroed_late", kind: finding.TransferRace, says: "its count is wiped out"},
	{name: "endless_dma", kind: finding.Deadlock, says: "CPEs 0-2 repeats the same DMA"},
	{name: "endless_call", kind: finding.Deadlock, says: "CPE 1 repeats the same DMA"},
	{name: "not_volatile", kind: finding.Deadlock, says: "declare the word volatile"},
	{name: "count_never_comes", kind: finding.Deadlock, says: "to reach 2, but it stays at 1"},
	{name: "poll_never_ends", kind: finding.Deadlock, says: `polls "reply", which stays at 1`},
	{name: "spin_never_ends", kind: finding.Deadlock, says: "CPE 2 spins on a reply word that stays at 1"},
	{name: "count_never_ends", kind: finding.Deadlock, says: `CPE 2 polls "ready", which stays at 0`},
	{name: "second_poll", kind: finding.Deadlock, says: "declare the word volatile"},
	{name: "early_return", kind: finding.Deadlock, says: "CPEs 60-63 has left the kernel"},
	{name: "full_barrier", kind: finding.Deadlock, says: "only 16 of a group's 64 CPEs were started",
		flag: "--cpes=16"},
	{name: "empty_tail", kind: finding.BadTransfer, says: "on CPE 63, the LDM end of this DMA has a size of 0 bytes"},
	{name: "odd_size", kind: finding.BadTransfer, says: "has a size of 10 bytes"},
	{name: "odd_address", kind: finding.BadTransfer, says: `in "in", has an offset of 2 bytes`},
	{name: "wrong_malloc", kind: finding.BadTransfer, says: "a block of the heap, which is in main memory"},
	{name: "swapped", kind: finding.BadTransfer, says: `"out", which is in main memory`},
	{name: "local_buffer", kind: finding.BadTransfer, says: "bsub -b", flag: "--stack=main"},
	{name: "null_source", kind: finding.BadTransfer, says: "a null pointer"},
	{name: "shared_buffer", kind: finding.BadTransfer, says: "shared LDM, which no transfer can reach"},
	{name: "past_the_heap", kind: finding.OutOfBounds,
		says: "bytes 32256 to 32768 of a block of the heap, which has 32704", other: "// heap block"},
	{name: "before_the_heap", kind: finding.OutOfBounds, says: "bytes -8 to 8 of a block", other: "// heap block"},
	{name: "past_the_word", kind: finding.OutOfBounds, says: `bytes 0 to 16 of "ten_bytes", which has 10`,
		other: "// odd array"},
	{name: "past_the_buffer", kind: finding.OutOfBounds, says: `bytes 0 to 520 of "row"`, other: "// static array"},
	{name: "past_the_local", kind: finding.OutOfBounds, says: `bytes 0 to 72 of "local", which has 64`},
	{name: "legacy_past_local", kind: finding.OutOfBounds, says: `bytes 0 to 72 of "local", which has 64`},
	{name: "failed_malloc", kind: finding.LDMOverflow, says: "asked for 229376 bytes"},
	{name: "runs_out", kind: finding.LDMOverflow, says: "never frees these 102400 bytes"},
	{name: "stack_meets_heap", kind: finding.LDMOverflow, says: "and the heap 153600"},
	{name: "leak", kind: finding.LDMLeak, says: "never frees these 100 bytes"},
	{name: "unflushed", kind: finding.StaleCache, says: "may still be in the writer's cache"},
	{name: "unflushed_for_dma", kind: finding.StaleCache, says: "a DMA of CPE"},
	{name: "no_flush", kind: finding.StaleCache, says: "the MPE reads", other: "// store"},
	{name: "cached_poll", kind: finding.StaleCache, says: "declare the word __uncached"},
	{name: "same_word", kind: finding.DataRace, says: `"out"`},
	{name: "split_word", kind: finding.DataRace, says: "part of a 4-byte word"},
	{name: "overlapping_puts", kind: finding.DataRace, says: "a DMA of CPE"},
	{name: "early_read", kind: finding.DataRace, says: "after the join", other: "// store"},
	{name: "only_a_barrier", kind: finding.TransferRace, says: "has not waited for the get"},
	{name: "two_addresses", kind: finding.DataRace, says: "nothing orders the two"},
	{name: "same_buffer", kind: finding.BadTransfer, says: "the same source and destination"},
	{name: "fast_no_flush", kind: finding.StaleCache, says: "the MPE reads", other: "// store", flag: "--groups=2"},
	{name: "fast_forms", kind: finding.BadCall, says: "mixes the plain and the _arg forms"},
	{name: "wrong_free", kind: finding.BadCall, says: "call _sw_xfree"},
	{name: "no_cross", kind: finding.BadCall, says: "-cross_size", flag: "--cross-size=0"},
	{name: "other_group", kind: finding.Crash, says: "core group 1, but the process has only group 0"},
	{name: "host_call", kind: finding.HostOnlyCall, says: "only the MPE"},
	{name: "no_join", kind: finding.Crash, says: "call athread_join first"},
	{name: "wild_pointer", kind: finding.Crash, says: "null pointer"},
	{name: "shared_byte", kind: finding.Crash, says: "part of a 4-byte word of shared LDM"},
	{name: "own_mask", kind: finding.Crash, says: "a mask that leaves it out"},
}

// marked is the place of a comment in either file, if there is one.
func marked(t *testing.T, ending string) finding.Position {
	for _, file := range []string{"faults_slave.c", "faults_host.c"} {
		if line := lineOf(t, file, ending); line > 0 {
			return finding.Position{File: file, Line: line}
		}
	}
	return finding.Position{}
}

func places(f finding.Finding) []finding.Position {
	all := []finding.Position{f.Position}
	for _, note := range f.Notes {
		all = append(all, note.Position)
	}
	return all
}

func TestEachMistakeIsFoundAndItsTwinIsClean(t *testing.T) {
	t.Parallel()
	dir := build(t, "sw26010pro", "faults_host.c", "faults_slave.c")
	for _, name := range []string{"past_the_heap", "before_the_heap"} {
		r, rec := nativetest.Simulate(t, dir, "run", "--ldm-share-size=4", "--allow=out-of-bounds", "./program", "--",
			name, "1")
		if r.Status != 0 || rec.Stopped || len(rec.Findings) != 1 {
			t.Errorf("an overrun that is allowed: %v", r)
		}
	}
	if r := nativetest.Swrun(t, dir, "run", "--ldm-share-size=4", "--cache=0", "./program", "--", "split_word",
		"1"); r.Status != 0 {
		t.Errorf("bytes of one word, with no cache: %v", r)
	}
	for _, m := range mistakes {
		t.Run(m.name, func(t *testing.T) {
			t.Parallel()
			const shared = "--ldm-share-size=4"
			r, rec := nativetest.Simulate(t, dir, "run", shared, "./program", "--", m.name, "0")
			if r.Status != 0 || len(rec.Findings) > 0 {
				t.Errorf("the mended twin: %v", r)
			}
			r, rec = nativetest.Simulate(t, dir, "run", shared, cmp.Or(m.flag, shared), "./program", "--", m.name, "1")
			errors := slices.DeleteFunc(slices.Clone(rec.Findings), func(f finding.Finding) bool {
				return f.Kind == finding.LDMLeak && m.kind != f.Kind
			})
			status := 3
			if m.kind == finding.LDMLeak {
				status = 0
			}
			if len(errors) == 0 || r.Status != status || !strings.Contains(fmt.Sprint(rec.Findings), m.says) {
				t.Fatalf("want %q: %v", m.says, r)
			}
			for _, f := range errors {
				if f.Kind != m.kind {
					t.Errorf("want only %s: %v", m.kind, r)
				}
			}
			for _, at := range []finding.Position{marked(t, "// "+m.name),
				marked(t, cmp.Or(m.other, "// "+m.name+":"))} {
				if at.Line > 0 && !slices.Contains(places(errors[0]), at) {
					t.Errorf("want a mention of %v: %v", at, r)
				}
			}
		})
	}
}

func TestEveryKindHasACase(t *testing.T) {
	elsewhere := []finding.Kind{finding.UnsetRead, finding.LostResult, finding.UnalignedVector} // in package launch
	elsewhere = append(elsewhere, finding.LatentRace)                                           // in package omp
	for _, kind := range finding.Kinds() {
		if !slices.Contains(elsewhere, kind) &&
			!slices.ContainsFunc(mistakes, func(m mistake) bool { return m.kind == kind }) {
			t.Errorf("no mistake is a %s", kind)
		}
	}
}

func TestStaticDataMustFitBesideTheCache(t *testing.T) {
	t.Parallel()
	dir := build(t, "sw26010pro", "faults_host.c", "big_slave.c")
	if r := nativetest.Swrun(t, dir, "run", "./program", "--", "any"); r.Status != 0 {
		t.Error(r)
	}
	r, rec := nativetest.Simulate(t, dir, "run", "--cache=128", "./program", "--", "any")
	if r.Status != 3 || len(rec.Findings) != 1 {
		t.Fatal(r)
	}
	f := rec.Findings[0]
	if f.Kind != finding.LDMOverflow || f.Line != lineOf(t, f.File, "tile[20000];") ||
		!strings.Contains(f.Fix, "-cache_size 32") ||
		!strings.Contains(fmt.Sprint(f.Notes), `"halo" takes 8000 bytes`) {
		t.Error(r)
	}
}

func TestOverrunsOfLocalsAreFoundAtAnyOptimisation(t *testing.T) {
	t.Parallel()
	nativetest.Need(t, "gfortran")
	for _, level := range []string{"-O0", "-O2"} {
		dir := build(t, "sw26010pro", level, "locals_host.c", "locals_slave.c", "locals_slave.f90")
		for kernel, says := range []string{
			`bytes 0 to 72 of "column", which has 64`, `bytes 64 to 136 of "tile", which has 128`,
			`of "aligned", which has 64`,
			`of "wide", which has 64`, `of "mine", which has 64`, `of "on_host", which has 64`, "of a local variable",
			"bytes 0 to 2112",
		} {
			if r := nativetest.Swrun(t, dir, "run", "./program", "--", fmt.Sprint(kernel), "0"); r.Status != 0 {
				t.Errorf("%s, the mended twin of kernel %d: %v", level, kernel, r)
			}
			r, rec := nativetest.Simulate(t, dir, "run", "./program", "--", fmt.Sprint(kernel), "8")
			if len(rec.Findings) != 1 || rec.Findings[0].Kind != finding.OutOfBounds ||
				!strings.Contains(rec.Findings[0].Message, says) {
				t.Errorf("%s, want %q: %v", level, says, r)
			}
		}
	}
}
