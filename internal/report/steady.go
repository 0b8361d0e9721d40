package report

import (
	"fmt"

	"github.com/swrun/swrun/record"
)

// hasStepSpeedup reports whether a baseline has been compared step for step.
func hasStepSpeedup(r *record.Record) bool { return r.Steady != nil && r.Steady.Speedup > 0 }

// stepsInWords says which loop was taken for the time loop.
func stepsInWords(s *record.Steady) string {
	words := "set-up apart; " + Count(int(s.Steps), "step")
	if s.Line > 0 {
		words += fmt.Sprintf(" at %s:%d", s.File, s.Line)
	}
	return words
}

func stepTimes(s *record.Steady) string {
	return fmt.Sprintf("%s on the MPE alone, %s offloaded", Duration(s.BaselineSeconds), Duration(s.Seconds))
}

// addSteps puts a step's row under the first of a table. A cut run is mostly set-up, so there it leads.
func addSteps(t *table, r *record.Record, whole, step []string) {
	rows := [][]string{whole, step}
	if r.Stopped {
		rows = [][]string{step, whole}
	}
	for _, row := range rows {
		if row != nil {
			t.add(row...)
		}
	}
}

// stepSpeedupRow is nil if there is no such figure.
func stepSpeedupRow(r *record.Record) []string {
	if !hasStepSpeedup(r) {
		return nil
	}
	return []string{"  Speedup of a step", times(r.Steady.Speedup), stepTimes(r.Steady)}
}

// stepTimeRow is nil if the run has no steps.
func stepTimeRow(r *record.Record) []string {
	if r.Steady == nil {
		return nil
	}
	return []string{"  One time step", Duration(r.Steady.Seconds), stepsInWords(r.Steady)}
}

// withStep is addSteps for the headlines of a page.
func withStep(r *record.Record, all []headline) []headline {
	s := r.Steady
	if s == nil {
		return all
	}
	step := headline{Duration(s.Seconds), "one time step", stepsInWords(s)}
	if s.Speedup > 0 {
		step = headline{times(s.Speedup), "speedup of a step", stepTimes(s)}
	}
	if r.Stopped {
		return append([]headline{step}, all...)
	}
	return append(all, step)
}
