package record

// Flip is a bit that a fault injection turned over.
type Flip struct {
	Seconds float64 `json:"seconds"`
	Name    string  `json:"name"`
	Where   string  `json:"where,omitempty"` // main memory if empty
	Byte    int     `json:"byte"`
	Bit     int     `json:"bit"`
	Rank    *int    `json:"rank,omitempty"` // in a job of several
}

// Outcome is how a run with faults ended, beside the run with none.
type Outcome string

// The outcomes.
const (
	Correct Outcome = "correct"
	Wrong   Outcome = "wrong"
	Crash   Outcome = "crash"
	Timeout Outcome = "timeout"
)

// Campaign is what swrun inject did. Its counts are in the record's metrics.
type Campaign struct {
	Fault   string `json:"fault"`
	Seed    uint64 `json:"seed"`
	Protect string `json:"protect,omitempty"`
	// Trials lists the first runs that were not correct, or the one run asked for.
	Trials []Trial `json:"trials"`
}

// Trial is one run of a campaign.
type Trial struct {
	Run     int     `json:"run"`
	Outcome Outcome `json:"outcome"`
	Detail  string  `json:"detail,omitempty"`
	Flips   []Flip  `json:"flips"`
}
