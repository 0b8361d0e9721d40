package record

// MPIPart names the serial part that holds the time of MPI's calls.
const MPIPart = "MPI"

// MPI is what a run's ranks spent on each other. In such a record, Seconds is
// the last rank's, other times are the average rank's, and counts of work are sums.
type MPI struct {
	// Ranks lacks any that had to be killed after another had failed.
	Ranks []Rank    `json:"ranks"`
	Calls []MPICall `json:"calls,omitempty"`
	// SecondsWithoutKernels is how long the run would last if its kernels took no time.
	SecondsWithoutKernels float64 `json:"seconds_without_kernels,omitempty"`
	// Untimed lists the calls whose data moved in no simulated time.
	Untimed []Call `json:"untimed_calls,omitempty"`
	// ArrivalOrder lists the calls that can make the record differ from run to run.
	ArrivalOrder []string `json:"arrival_order_calls,omitempty"`
}

// MPICost is the time in MPI's calls, and what they sent.
type MPICost struct {
	Communication float64 `json:"communication_seconds"`
	// Waiting is the time before the other ranks had come to their side of a call.
	Waiting  float64 `json:"waiting_seconds"`
	Messages int64   `json:"messages"` // point to point
	Bytes    int64   `json:"bytes"`
}

// Add adds another cost to c.
func (c *MPICost) Add(other MPICost) {
	c.Communication += other.Communication
	c.Waiting += other.Waiting
	c.Messages += other.Messages
	c.Bytes += other.Bytes
}

// Rank is one process.
type Rank struct {
	Rank    int     `json:"rank"`
	Seconds float64 `json:"seconds"`
	MPICost
}

// Busy is the rank's time outside MPI.
func (r Rank) Busy() float64 { return r.Seconds - r.Communication - r.Waiting }

// MPICall is one function of MPI. Calls is summed over the ranks.
type MPICall struct {
	Name  string `json:"name"`
	Calls int64  `json:"calls"`
	MPICost
}

// Average has the times of the average rank, and the counts of all.
func (m *MPI) Average() (mean Rank) {
	for _, r := range m.Ranks {
		mean.Seconds += r.Seconds
		mean.Add(r.MPICost)
	}
	n := float64(max(1, len(m.Ranks)))
	mean.Seconds, mean.Communication, mean.Waiting = mean.Seconds/n, mean.Communication/n, mean.Waiting/n
	return mean
}

// Imbalance returns the busiest rank, and how many times as busy as the average it is.
func (m *MPI) Imbalance() (busiest Rank, factor float64) {
	for _, r := range m.Ranks {
		if r.Busy() > busiest.Busy() {
			busiest = r
		}
	}
	if mean := m.Average().Busy(); mean > 0 {
		return busiest, busiest.Busy() / mean
	}
	return busiest, 1
}
