package command

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"testing"

	"github.com/swrun/swrun/internal/command/testdata/ramp/ramp"
	"github.com/swrun/swrun/workload"
)

func TestOnlyTheMainRunOfAGoWorkloadWritesFiles(t *testing.T) {
	for line, want := range map[string]int{
		"amdahl --cpes 2": 1, "sweep --vary cpes=1,2,3": 1, "inject --cpes 2 --runs 2": 0,
	} {
		w, folder := ramp.Workload(), t.TempDir()
		plain := w.Run
		w.Run = func(h *workload.Host) error {
			h.Require("it ran", true, "")
			if err := h.WriteFile(filepath.Join(folder, rand.Text()), nil); err != nil {
				return err
			}
			return plain(h)
		}
		o := invoke(t, App{Workloads: []workload.Workload{w}}, line)
		if files, _ := os.ReadDir(folder); o.status != 0 || len(files) != want {
			t.Errorf("%s: status %d and %d files\n%s", line, o.status, len(files), o.stderr)
		}
	}
}
