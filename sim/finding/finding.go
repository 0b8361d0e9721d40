// Package finding describes the mistakes that swrun catches in a program.
package finding

// Kind names a class of mistakes, as --allow and the run record spell it.
type Kind string

// The kinds of finding.
const (
	LDMOverflow  Kind = "ldm-overflow"
	BadTransfer  Kind = "bad-transfer"
	OutOfBounds  Kind = "out-of-bounds"
	TransferRace Kind = "transfer-race"
	DataRace     Kind = "data-race"
	LatentRace   Kind = "latent-race"
	StaleCache   Kind = "stale-cache"
	Deadlock     Kind = "deadlock"
	HostOnlyCall Kind = "host-only-call"
	Crash        Kind = "crash"
	LDMLeak      Kind = "ldm-leak"

	UnsetRead       Kind = "unset-read"
	LostResult      Kind = "lost-result"
	UnalignedVector Kind = "unaligned-vector"
	BadCall         Kind = "bad-call"
)

// Kinds lists every kind.
func Kinds() []Kind {
	return []Kind{
		LDMOverflow, BadTransfer, OutOfBounds, TransferRace, DataRace, LatentRace,
		StaleCache, Deadlock, HostOnlyCall, Crash, LDMLeak,
		UnsetRead, LostResult, UnalignedVector, BadCall,
	}
}

// Severity says whether a finding fails the run.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// MPE stands for the management core where a CPE's number is expected.
const MPE = -1

// Position is a place in the user's source.
type Position struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// Note points at another party to a finding.
type Note struct {
	Message string `json:"message"`
	Position
}

// Finding is one mistake, with its repeats folded in.
type Finding struct {
	Kind     Kind     `json:"kind"`
	Severity Severity `json:"severity"`
	Message  string   `json:"message"`
	Position
	CPE   int `json:"cpe"` // within its group, or MPE
	Group int `json:"group"`
	// Rank is the first that made it, if there are several.
	Rank *int `json:"rank,omitempty"`
	// Cores counts the cores that made this same mistake.
	Cores int    `json:"cores"`
	Notes []Note `json:"notes,omitempty"`
	// Stack is the calls that led there, the innermost first.
	Stack []Position `json:"stack,omitempty"`
	Fix   string     `json:"fix,omitempty"`
	// Continued says that the run went on, although others of its kind halt it.
	Continued bool `json:"continued,omitempty"`
}

// Stops reports whether a finding of this kind ends the run, as a crash or a hang does on the chip.
func (k Kind) Stops() bool {
	switch k {
	case LDMOverflow, BadTransfer, OutOfBounds, Deadlock, HostOnlyCall, Crash:
		return true
	}
	return false
}
