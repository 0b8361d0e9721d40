package chip_test

import (
	"fmt"
	"log"

	"github.com/swrun/swrun/sim/chip"
)

// A chip is a value, so a copy can be changed to ask "what if".
func ExampleChip_Set() {
	larger := chip.Default()
	err := larger.Set("ldm.kb", "512")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(chip.Default().LDM.KB, larger.LDM.KB)
	fmt.Println(larger.Differences())
	// Output:
	// 256 512
	// map[ldm.kb:512]
}
