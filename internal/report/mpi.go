package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/record"
)

// mpi says what the ranks spent on each other.
func (p *page) mpi(r *record.Record) {
	if r.MPI == nil {
		return
	}
	p.gap()
	p.table(betweenRanks(r))
	p.gap()
	p.table(mpiCalls(r.MPI))
	p.gap()
	for _, remark := range mpiRemarks(r.MPI) {
		p.wrap("", len(gutter), remark)
	}
	p.gap()
}

func betweenRanks(r *record.Record) table {
	t, mean := table{words: true}, records.AverageRank(r.MPI)
	busiest, factor := records.Imbalance(r.MPI)
	t.add("  Communication", Percent(ratio(mean.Communication, r.Seconds)),
		"of the average rank's time, "+Duration(mean.Communication))
	t.add("  Waiting for ranks", Percent(ratio(mean.Waiting, r.Seconds)),
		"of the average rank's time, "+Duration(mean.Waiting))
	t.add("  Imbalance", times(factor), fmt.Sprintf("rank %d is busy for %s, the average for %s",
		busiest.Rank, Duration(records.Busy(busiest)), Duration(records.Busy(mean))))
	return t
}

func mpiCalls(m *record.MPI) (t table) {
	if len(m.Calls) > 0 {
		t.add("MPI call", "Calls", "Data", "Communication", "Waiting")
	}
	for _, c := range m.Calls {
		row := []string{c.Name, strconv.FormatInt(c.Calls, 10), absent, absent, absent}
		if c.Bytes > 0 {
			row[2] = size(c.Bytes)
		}
		for i, seconds := range []float64{c.Communication, c.Waiting} {
			if seconds > 0 {
				row[3+i] = Duration(seconds)
			}
		}
		t.add(row...)
	}
	return t
}

func mpiRemarks(m *record.MPI) (remarks []string) {
	if len(m.Untimed) > 0 {
		remarks = append(remarks,
			"MPI calls that are not timed, so that communication looks cheaper than it is: "+callList(m.Untimed)+".")
	}
	if len(m.ArrivalOrder) > 0 {
		remarks = append(remarks, "These calls depend on the arrival order of messages, "+
			"so the figures can differ from run to run: "+strings.Join(m.ArrivalOrder, ", ")+".")
	}
	return remarks
}
