package workdir_test

import (
	"errors"
	"os"
	"testing"

	"github.com/swrun/swrun/workload"
)

func TestOnlyTheMainRunChangesTheWorkingFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	appendLine := func(*workload.Host) error {
		log, err := os.ReadFile("log")
		return errors.Join(err, os.WriteFile("log", append(log, " ran"...), 0o666))
	}
	if err := os.WriteFile("log", []byte("input"), 0o666); err != nil {
		t.Fatal(err)
	}
	_, err := workload.Amdahl(t.Context(), workload.Workload{Name: "files", Run: appendLine}, workload.Config{})
	if log, _ := os.ReadFile("log"); err != nil || string(log) != "input ran" {
		t.Errorf("error %v, and the log is %q", err, log)
	}
}
