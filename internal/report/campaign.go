package report

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/record"
)

const mostTrials = 5

// Campaign gives the outcomes of a fault injection.
func Campaign(r *record.Record) string {
	var p page
	p.title(r)
	p.campaign(r)
	return p.String()
}

func (p *page) campaign(r *record.Record) {
	c, m := r.Campaign, r.Metrics
	p.printf("%s with %s faults, seed %d, protection: %s",
		Count(int(m["runs"]), "run"), c.Fault, c.Seed, cmp.Or(c.Protect, "none"))
	var t table
	t.add("Outcome", "Runs", "Of all", "95% interval")
	for _, outcome := range records.Outcomes() {
		name := string(outcome)
		t.add(name, fmt.Sprintf("%.0f",
			m[name]), Percent(m[name]/m["runs"]), Percent(m[name+"_low"])+" to "+Percent(m[name+"_high"]))
	}
	p.gap()
	p.table(t)

	t = table{}
	t.add("Fault-free run", Duration(r.Seconds))
	if m["correct"] > 0 {
		t.add("Mean correct run", Duration(m["mean_seconds"]))
	}
	t.add("Recoveries", fmt.Sprintf("%.0f", m["recoveries"]))
	if m["recovery_seconds"] > 0 {
		t.add("Mean recovery", Duration(m["recovery_seconds"]))
	}
	if overhead, known := m["overhead"]; known {
		t.add("Fault-free overhead", Percent(overhead))
	}
	if m["checkpoints"] > 0 {
		t.add(Count(int(m["checkpoints"]), "checkpoint")+" when fault-free", size(int64(m["checkpoint_bytes"])))
	}
	p.gap()
	p.table(t)

	p.gap()
	for _, trial := range c.Trials[:min(len(c.Trials), mostTrials)] {
		p.hang(fmt.Sprintf("Run %d: ", trial.Run), trialInWords(trial))
	}
	if len(c.Trials) > 0 && m["runs"] > 1 {
		p.printf("Repeat one run alone with --only N.")
	}
}

func trialInWords(trial record.Trial) string {
	words := []string{string(trial.Outcome)}
	if trial.Detail != "" {
		words[0] += " (" + trial.Detail + ")"
	}
	for _, f := range trial.Flips {
		where := cmp.Or(f.Where, "main memory")
		if f.Rank != nil {
			where += fmt.Sprint(" on rank ", *f.Rank)
		}
		words = append(words, fmt.Sprintf("bit %d of byte %d of %q in %s flipped at %s",
			f.Bit, f.Byte, f.Name, where, Duration(f.Seconds)))
	}
	return strings.Join(words, "; ") + "."
}
