package workdir_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/swrun/swrun/workload"
)

func TestOnlyTheMainRunChangesTheWorkingFolder(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	appendWord := func(h *workload.Host) error {
		log, err := os.ReadFile("log")
		return errors.Join(err, os.WriteFile(h.Option("log"), append(log, " ran"...), 0o666))
	}
	for _, path := range []string{"log", filepath.Join(dir, "log")} {
		if err := os.WriteFile("log", []byte("input"), 0o666); err != nil {
			t.Fatal(err)
		}
		w := workload.Workload{Name: "files", Run: appendWord, Options: []workload.Option{{Name: "log", Default: path}}}
		_, err := workload.Amdahl(t.Context(), w, workload.Config{})
		if log, _ := os.ReadFile("log"); err != nil || string(log) != "input ran" {
			t.Errorf("%s: error %v, and the log is %q", path, err, log)
		}
	}
}
