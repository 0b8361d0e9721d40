package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/swrun/swrun/record"
)

// negligible is the share of the run below which a kernel, routine or nest is only counted.
const negligible = 0.005

// Advice says what to change in the kernels, and what to port next. A record
// with none, as when an error halted the run, is shown as Run shows it.
func Advice(r *record.Record) string { return AdviceOptions{}.Advice(r) }

// Advice is the function of that name, with these options.
func (o AdviceOptions) Advice(r *record.Record) string {
	if r.Advice == nil {
		return Run(r) + "\n" + Paragraph("There is no advice to give: "+whyNoSpeedup(r)+".")
	}
	var p page
	p.title(r)
	p.advice(r, o)
	p.gap()
	p.unpriced(r.Unpriced)
	p.warnings(r)
	return p.String()
}

func (p *page) advice(r *record.Record, o AdviceOptions) {
	p.gap()
	p.table(savingsTable(r))
	p.diagnoses(r)
	p.porting(p.withoutSetUp(r), o)
}

// withoutSetUp says what the advice leaves out, and returns the run less that time.
func (p *page) withoutSetUp(r *record.Record) *record.Record {
	a, steps := r.Advice, *r
	steps.Seconds -= a.SetUpSeconds
	if a.SetUpSeconds >= negligible*r.Seconds && a.SetUpSeconds > 0 {
		where := ""
		if len(a.SetUpRoutines) > 0 {
			where = " (" + strings.Join(a.SetUpRoutines, ", ") + ")"
		}
		p.gap()
		p.printf("Set-up%s takes %s of this run, and less of a longer one. What follows leaves it out.",
			where, Percent(a.SetUpSeconds/r.Seconds))
	}
	return &steps
}

func savingsTable(r *record.Record) table {
	t, mended := totals(r), r.Seconds
	if len(r.Kernels) == 0 {
		t = table{words: true}
		addSteps(&t, r, []string{"  Simulated time", Duration(r.Seconds), "all on the MPE"}, stepTimeRow(r))
	}
	for _, k := range r.Advice.Kernels {
		if len(k.Remedies) > 0 {
			mended -= k.Seconds - k.Remedies[0].PredictedSeconds
		}
	}
	if mended < r.Seconds {
		t.add("  With the remedies", Duration(mended), times(r.Seconds/mended)+", by the first for each kernel")
	}
	if ported := r.Advice.PortedSeconds; ported < r.Seconds {
		t.add("  With all ported", Duration(ported), times(r.Seconds/ported)+", by every nest that gains")
	}
	return t
}

func (p *page) diagnoses(r *record.Record) {
	var noRemedy []string
	saturated := false
	for _, k := range r.Advice.Kernels {
		if len(k.Remedies) == 0 {
			noRemedy = append(noRemedy, fmt.Sprintf("%s (%s, %s)", k.Name, Percent(k.Seconds/r.Seconds), k.Bound))
			saturated = saturated || k.Bound == record.MemoryBandwidth && k.Seconds >= negligible*r.Seconds
			continue
		}
		p.gap()
		p.printf("%s takes %s, %s of the run, and is held back by",
			k.Name, Duration(k.Seconds), Percent(k.Seconds/r.Seconds))
		for i, remedy := range k.Remedies {
			p.hang(fmt.Sprintf("  %d. ", i+1), fmt.Sprintf("%s: %s at stake, which would leave %s (%s)", remedy.Limiter,
				Duration(k.Seconds-remedy.PredictedSeconds), Duration(remedy.PredictedSeconds),
				times(k.Seconds/remedy.PredictedSeconds)))
			p.place("     ", remedy.Place)
			p.hang("     why: ", remedy.Evidence)
			p.hang("     fix: ", remedy.Fix)
		}
	}
	p.gap()
	if len(noRemedy) > 0 {
		p.wrap("", len(gutter), "Nothing worth changing was found in "+firstFew(noRemedy, 12)+".")
	}
	if saturated {
		p.printf("At the limit of memory bandwidth, only less traffic or more core groups can help.")
	}
}

func firstFew(names []string, most int) string {
	if len(names) > most {
		names = append(slices.Clone(names[:most-1]), fmt.Sprintf("and %d more", len(names)-most+1))
	}
	return strings.Join(names, ", ")
}
