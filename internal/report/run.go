package report

import "github.com/swrun/swrun/record"

// Run reports where the time of one run went, by kernel and by cause.
func Run(r *record.Record) string {
	var p page
	p.title(r)
	p.gap()
	p.table(totals(r))
	kernels := longestFirst(r.Kernels, elapsed)
	p.gap()
	p.table(rates(r, kernels))
	p.gap()
	p.table(causes(kernels))
	p.gap()
	p.closing(r)
	return p.String()
}

func elapsed(k record.Kernel) float64 { return k.Seconds }

func totals(r *record.Record) table {
	seconds, launches := 0.0, 0
	for _, k := range r.Kernels {
		seconds += k.Seconds
		launches += k.Calls
	}
	t := table{words: true}
	if hasStepSpeedup(r) {
		t.add(stepSpeedupRow(r)...)
	}
	addSteps(&t, r, []string{"  Simulated time", Duration(r.Seconds), ""}, stepTimeRow(r))
	t.add("  On the CPEs", Percent(seconds/r.Seconds),
		"in "+Count(launches, "call")+" of "+Count(len(r.Kernels), "kernel"))
	return t
}

func rates(r *record.Record, kernels []record.Kernel) table {
	t := table{words: true}
	section := func(title string, parts []record.Kernel) {
		if len(parts) > 0 {
			t.add()
			t.add(title, "Calls", "Of run", "Time", "Gflop/s", "GB/s", "Bound by")
		}
		for _, k := range parts {
			t.add(k.Name, calls(k), Percent(k.Seconds/r.Seconds), Duration(k.Seconds),
				giga(k.Flops, k.Seconds), giga(k.MemoryBytes, k.Seconds), string(k.Bound))
		}
	}
	section("Kernel", kernels)
	left, libraries := splitOnMPE(r, r.Seconds, elapsed, mostSerialRoutines)
	section("Left on the MPE", left)
	section(withinRoutines, libraries)
	return t
}

func causes(kernels []record.Kernel) table {
	var t table
	if len(kernels) > 0 {
		t.add("Time by cause", "Compute", "Memory", "DMA, RMA", "Waiting", "Launch")
	}
	for _, k := range kernels {
		row, c := []string{k.Name}, k.Causes
		for _, seconds := range []float64{c.Compute, c.Memory, c.Transfer, c.Waiting, c.Launch} {
			if seconds == 0 {
				row = append(row, absent)
			} else {
				row = append(row, Percent(seconds/k.Seconds))
			}
		}
		t.add(row...)
	}
	return t
}
