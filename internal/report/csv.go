package report

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/swrun/swrun/record"
)

// CSV is a row for each kernel and serial part or, for a sweep, each run.
func CSV(r *record.Record) ([]byte, error) {
	rows := kernelTable(r)
	if r.Sweep != nil {
		rows = runTable(r.Sweep)
	}
	var out bytes.Buffer
	w := csv.NewWriter(&out)
	for _, row := range rows {
		var cells []string
		for _, value := range row {
			cells = append(cells, cell(value))
		}
		_ = w.Write(cells) // Error returns it
	}
	w.Flush()
	return out.Bytes(), w.Error()
}

func kernelTable(r *record.Record) [][]any {
	rows := [][]any{{
		"name", "core", "file", "line", "calls", "seconds", "baseline_seconds", "share", "speedup", "bound",
		"flops", "memory_bytes", "cache_misses", "dma_bytes", "rma_bytes",
		"compute_seconds", "memory_seconds", "transfer_seconds", "waiting_seconds", "launch_seconds",
		"imbalance", "ldm_bytes",
	}}
	add := func(core string, parts []record.Kernel) {
		for _, k := range parts {
			c, uneven := k.Causes, 0.0
			if len(k.Load) > 0 {
				uneven = imbalance(k.Load)
			}
			rows = append(rows, []any{
				k.Name, core, k.File, k.Line, k.Calls, k.Seconds, ifAny(k.BaselineSeconds), ifAny(k.Share),
				ifAny(k.Speedup), string(k.Bound),
				k.Flops, k.MemoryBytes, k.CacheMisses, k.DMABytes, k.RMABytes,
				c.Compute, c.Memory, c.Transfer, c.Waiting, c.Launch, ifAny(uneven), ldmUsed(k),
			})
		}
	}
	add(record.CPE, longestFirst(r.Kernels, elapsed))
	add(record.MPE, longestFirst(slices.Concat(r.Serial, libraryRows(r)), elapsed))
	seconds, baseline := r.Seconds, r.BaselineSeconds
	for _, k := range slices.Concat(r.Kernels, r.Serial, libraryRows(r)) {
		seconds, baseline = seconds-k.Seconds, baseline-k.BaselineSeconds
	}
	if seconds > r.Seconds*1e-9 {
		rest := []any{
			theRest, record.MPE, "", "", "", seconds, ifAny(max(baseline, 0)),
			ifAny(ratio(max(baseline, 0), r.BaselineSeconds)),
		}
		rows = append(rows, append(rest, slices.Repeat([]any{""}, len(rows[0])-len(rest))...))
	}
	return rows
}

func runTable(s *record.Sweep) [][]any {
	row := func(texts []string, more ...any) (cells []any) {
		for _, text := range texts {
			cells = append(cells, text)
		}
		return append(cells, more...)
	}
	rows := [][]any{row(s.Keys, "seconds", "speedup", "failure")}
	for _, run := range s.Runs {
		rows = append(rows, row(run.Values, run.Seconds, ifAny(run.Speedup), run.Failure))
	}
	return rows
}

// ifAny leaves a figure out that the run did not have.
func ifAny(x float64) any {
	if x == 0 {
		return ""
	}
	return x
}

// formula matches where a spreadsheet would start one. In some countries it splits cells at semicolons.
var formula = regexp.MustCompile(`(^|;)([\s"\pZ]*[=+\-@＝＋－＠])`)

func cell(value any) string {
	text, isText := value.(string)
	if !isText {
		return fmt.Sprint(value)
	}
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		return text
	}
	return formula.ReplaceAllString(Clean(text), "$1'$2")
}
