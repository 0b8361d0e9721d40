package report

import "github.com/swrun/swrun/record"

// leastLibraryShare is the least share of a run that earns a library a row. The record has them all.
const leastLibraryShare = 1e-3

// withinRoutines heads the libraries where the rows above are the routines that call them.
const withinRoutines = "Their libraries"

// libraryRows lists the libraries' time outside kernels, as parts that are left on the MPE.
func libraryRows(r *record.Record) (rows []record.Kernel) {
	for _, l := range r.Libraries {
		if l.Seconds <= leastLibraryShare*r.Seconds {
			continue
		}
		name := l.Name + " (library)"
		if l.Estimated {
			name = l.Name + " (estimated)"
		}
		rows = append(rows, record.Kernel{
			Name: name, Calls: int(l.Calls), Seconds: l.Seconds, BaselineSeconds: l.BaselineSeconds,
		})
	}
	return rows
}

// libraryTable is for a page, whose rows are the routines that make the calls.
func libraryTable(r *record.Record) (t table) {
	rows := libraryRows(r)
	if len(rows) == 0 {
		return t
	}
	t.add("In libraries, on the MPE", "Calls", "Of run", "Time")
	for _, k := range rows {
		t.add(k.Name, calls(k), Percent(k.Seconds/r.Seconds), Duration(k.Seconds))
	}
	t.add()
	return t
}
