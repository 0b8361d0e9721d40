package record

// Verdict says whether the trips of a loop can run at the same time.
type Verdict string

// The verdicts.
const (
	// Parallel holds with the clauses that the LoopVerdict lists.
	Parallel Verdict = "parallel"
	// Carried means that a trip needs what another has done.
	Carried Verdict = "carried"
	// InputOutput means that the loop, or what it calls, reads or writes files.
	InputOutput Verdict = "io"
	// Unproved means that no dependence was seen, but that another input might show one.
	Unproved Verdict = "unproved"
)

// The languages of a loop.
const (
	LanguageC       = "c"
	LanguageCPP     = "c++"
	LanguageFortran = "fortran"
)

// LoopVerdict is one level of a loop nest that ran on the MPE, summed over its entries.
// A record lists a loop before those that lie in it.
type LoopVerdict struct {
	// Place is where the loop's statement begins, as the compiler saw it.
	Place
	Verdict Verdict `json:"verdict"`
	// Ported says that swrun port has given it a directive.
	Ported bool `json:"ported"`

	// ID counts from 1 in the order of the list. Outer is the loop around it in the same routine, or 0.
	ID    int `json:"id"`
	Outer int `json:"outer,omitempty"`
	// CalledIn lists the innermost loops of other routines that were running when a loop with no Outer began.
	CalledIn []int `json:"called_in,omitempty"`

	// Column lies within the loop's statement. LastLine is the last with code of the loop, so its end may come later.
	// For a Fortran statement with continuation lines, Line may be any of them.
	Column   int    `json:"column,omitempty"`
	LastLine int    `json:"last_line,omitempty"`
	Routine  string `json:"routine"`
	Language string `json:"language"`
	// Index is the loop's variable, if it has one.
	Index string `json:"index,omitempty"`
	// ArrayAssignment marks a loop that the compiler made for a Fortran array statement.
	ArrayAssignment bool `json:"array_assignment,omitempty"`

	// Clauses is what a directive on this level alone needs. An Unproved loop has those that suit this run.
	Clauses
	// Collapse is how many levels, from this one in, are parallel, perfectly nested and rectangular.
	// The same Clauses serve for any number of them.
	Collapse int `json:"collapse,omitempty"`
	// Threadprivate lists such variables that the loop's own statements read. A region cannot name them.
	Threadprivate []string `json:"threadprivate,omitempty"`
	// PrivateBytes is the size of a thread's private variables, and FrameBytes that of its deepest chain of calls.
	PrivateBytes int64 `json:"private_bytes,omitempty"`
	FrameBytes   int64 `json:"frame_bytes,omitempty"`
	// Resizable lists the private arrays whose size the run sets, and ResizableBytes is their part of PrivateBytes.
	Resizable      []string `json:"resizable,omitempty"`
	ResizableBytes int64    `json:"resizable_bytes,omitempty"`
	// Callees lists the program's routines that the loop reaches, directly or not.
	Callees []Callee `json:"callees,omitempty"`

	// Carrier is set for most Carried loops. Reason says in words why a loop is not Parallel.
	Carrier *Carrier `json:"carrier,omitempty"`
	Reason  string   `json:"reason,omitempty"`

	// Entries counts the times that the loop began, and Trips the trips of all of them.
	Entries int64 `json:"entries"`
	Trips   int64 `json:"trips"`
	// Unevenness is the work of the busiest of 64 equal blocks of trips over that of the mean block. 1 is even.
	Unevenness float64 `json:"unevenness,omitempty"`
	// Share is the part of a steady step, or of a run that has none, that it takes with all that it holds and calls.
	Share float64 `json:"share,omitempty"`
}

// Clauses is the variables of which each thread needs a copy.
// A variable may be in both Firstprivate and Lastprivate. The loop's own index is listed only as Lastprivate.
type Clauses struct {
	Private      []string    `json:"private,omitempty"`
	Firstprivate []string    `json:"firstprivate,omitempty"`
	Lastprivate  []string    `json:"lastprivate,omitempty"`
	Reductions   []Reduction `json:"reductions,omitempty"`
}

// Reduction is a scalar that the trips only combine values into.
type Reduction struct {
	// Operator is as a clause in the loop's language spells it.
	Operator string `json:"operator"`
	Variable string `json:"variable"`
}

// Callee is a routine, and the place where its definition begins.
type Callee struct {
	Name string `json:"name"`
	Place
}

// Carrier is a variable that one trip touches at From, and a later one at To.
type Carrier struct {
	Variable string `json:"variable"`
	From     Place  `json:"from"`
	To       Place  `json:"to"`
}
