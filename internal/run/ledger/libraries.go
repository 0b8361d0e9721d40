package ledger

import "github.com/swrun/swrun/record"

// mergeLibraries gives each library the average rank's time, and the calls of all.
func mergeLibraries(ranks []*record.Record, weight float64) (merged []record.Library) {
	libraries := func(r *record.Record) []record.Library { return r.Libraries }
	for _, same := range classes(ranks, libraries, func(l record.Library) string { return l.Name }) {
		sum := record.Library{Name: same[0].Name}
		for _, l := range same {
			sum.Calls += l.Calls
			sum.KernelCalls += l.KernelCalls
			sum.Seconds += weight * l.Seconds
			sum.Estimated = sum.Estimated || l.Estimated
			sum.Functions = union(sum.Functions, l.Functions)
		}
		merged = append(merged, sum)
	}
	return merged
}
