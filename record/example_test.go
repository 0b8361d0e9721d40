package record_test

import (
	"fmt"
	"log"

	"github.com/swrun/swrun/record"
)

// The file was saved by swrun amdahl --json.
func ExampleLoad() {
	r, err := record.Load("testdata/format1/amdahl-compiled.json")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Target, "on", r.Settings.CPEs, "CPEs of the", r.Chip)
	fmt.Println("kernels:", len(r.Kernels), "failed:", r.Failed())
	// Output:
	// k.c on 4 CPEs of the sw26010pro
	// kernels: 1 failed: false
}
