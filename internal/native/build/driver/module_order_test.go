package driver

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestModulesComeBeforeTheirUsers(t *testing.T) {
	for _, c := range []struct{ name, user, definition string }{
		{"plain", "program p\n  use grid\nend", "module grid\nend module grid"},
		{"upper case and a comment", "      USE GRID, ONLY: N", "      MODULE Grid ! sizes\n      END"},
		{"double colon", "use, non_intrinsic :: grid", "module grid; end"},
		{"after a semicolon", "program p; use grid; end", "module grid\nend"},
		{"only with OpenMP", "!$ use grid", "module grid\nend"},
		{"saved on Windows", "use grid\r\nend\r\n", "\uFEFFmodule grid\r\nend\r\n"},
		{"submodule", "submodule (grid) body\nend", "module grid\nend"},
		{"nested submodule", "submodule (grid:body) detail\nend", "submodule (grid) body\nend"},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := t.TempDir()
			for name, text := range map[string]string{"a.f90": c.user, "b.f90": c.definition} {
				if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			got, err := Driver{Dir: dir}.inModuleOrder([]string{"a.f90", "b.f90", "a.f90"})
			if want := []string{"b.f90", "a.f90"}; err != nil || !slices.Equal(got, want) {
				t.Errorf("got %v, %v; want %v", got, err, want)
			}
		})
	}
}
