package records

import "github.com/swrun/swrun/record"

// MPIPart names the serial part that holds the time of MPI's calls.
const MPIPart = "MPI"

// AddMPICost adds another cost to c.
func AddMPICost(c *record.MPICost, other record.MPICost) {
	c.Communication += other.Communication
	c.Waiting += other.Waiting
	c.Messages += other.Messages
	c.Bytes += other.Bytes
}

// Busy is the rank's time outside MPI.
func Busy(r record.Rank) float64 { return r.Seconds - r.Communication - r.Waiting }

// AverageRank has the times of the average rank, and the counts of all.
func AverageRank(m *record.MPI) (mean record.Rank) {
	for _, r := range m.Ranks {
		mean.Seconds += r.Seconds
		AddMPICost(&mean.MPICost, r.MPICost)
	}
	n := float64(max(1, len(m.Ranks)))
	mean.Seconds, mean.Communication, mean.Waiting = mean.Seconds/n, mean.Communication/n, mean.Waiting/n
	return mean
}

// Imbalance returns the busiest rank, and how many times as busy as the average it is.
func Imbalance(m *record.MPI) (busiest record.Rank, factor float64) {
	for _, r := range m.Ranks {
		if Busy(r) > Busy(busiest) {
			busiest = r
		}
	}
	if mean := Busy(AverageRank(m)); mean > 0 {
		return busiest, Busy(busiest) / mean
	}
	return busiest, 1
}
