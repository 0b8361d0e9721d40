package record

// Porting is what swrun port has done. The rest of its record is the run of the ported program,
// with the program as it was for a baseline.
type Porting struct {
	// Trials counts the ported programs that were built.
	Trials int `json:"trials"`
	// Files lists those that the patch changes. Written says that they have been changed.
	Files   []string `json:"files,omitempty"`
	Written bool     `json:"written,omitempty"`
	// Patch is the unified diff, to be read: text that was in GBK is in UTF-8 here.
	Patch string `json:"patch,omitempty"`
	// StepShare is the part of a steady step that was offloaded, if the run has steps.
	StepShare float64 `json:"step_share,omitempty"`
	// Regions and Left have the longest first. Their places are in the sources as they were.
	Regions []PortedRegion `json:"regions,omitempty"`
	Left    []LeftLoop     `json:"left,omitempty"`
}

// PortedRegion is a new target region.
type PortedRegion struct {
	Place
	Routine         string  `json:"routine"`
	Loops           int     `json:"loops"`
	BaselineSeconds float64 `json:"baseline_seconds"`
	Seconds         float64 `json:"seconds"`
}

// LeftLoop is a loop that stays on the MPE, although it takes much of the time.
type LeftLoop struct {
	Place
	Routine  string  `json:"routine"`
	Seconds  float64 `json:"seconds"`
	Obstacle string  `json:"obstacle"`
	// Remedy is what a person could change.
	Remedy string `json:"remedy,omitempty"`
}
