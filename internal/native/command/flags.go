package command

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/swrun/swrun/internal/native/exec/process"
)

// mostMB is above the memory of any chip.
const mostMB = 1 << 20

// AddFlags adds the flags that only compiled programs take.
func (FrontEnd) AddFlags(cmd *cobra.Command) {
	set := cmd.Flags()
	set.String("baseline", "", "compare with this serial `PROGRAM` or source file, and not with TARGET on the MPE")
	set.Lookup("baseline").Hidden = cmd.Name() != "amdahl" // though SWRUN_FLAGS may hold it
	set.Uint("ranks", 1, "run `N` MPI processes, each with its own core groups")
	set.StringArray("slave", nil, "compile this source `FILE` for the CPEs, as -mslave does")
	set.Uint("share-size", 0, "limit a core group's heap and globals to `MB`")
	set.Uint("cross-size", 0, "limit the cross segment to `MB`")
	set.Uint("host-stack", 0, "give the MPE a stack of `MB`")
	set.Uint("priv-size", 0, "give each CPE a stack of `MB` in main memory")
	set.Uint("ldm-share-size", 0, "`KB` that each CPE gives to shared LDM")
	set.Uint("ldm-share-mode", 0, "`MODE` of shared LDM: 0, 1, 2 for 4, 8, 16 CPEs; 4 or 5 for all")
}

// readSizes fills in what those flags say about the job's memory.
func readSizes(cmd *cobra.Command, o *process.Options) error {
	var cross int
	for _, size := range []struct {
		flag  string
		value *int
	}{
		{"share-size", &o.Segments.ShareMB}, {"cross-size", &cross}, {"host-stack", &o.Segments.HostStackMB}, {"priv-size", &o.Segments.PrivateMB},
		{"ldm-share-size", &o.Config.SharedKB}, {"ldm-share-mode", &o.Config.SharedMode},
	} {
		value, _ := cmd.Flags().GetUint(size.flag)
		if value > mostMB {
			return fmt.Errorf("--%s is %d, and can be at most %d", size.flag, value, mostMB)
		}
		*size.value = int(value)
	}
	if cmd.Flags().Changed("cross-size") {
		o.Segments.CrossMB = &cross
	}
	return nil
}
