package launch

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
)

// The program prints nothing, so only its file can show a wrong result.
const savesAField = `#include <stdio.h>
#include <stdlib.h>
enum { N = 20000 };
int main(void) {
  long *field = calloc(N, sizeof *field);
  for (int step = 0; step < 20; step++) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < N; i++) field[i] += i;
  }
  FILE *out = fopen("field.bin", "w");
  return fwrite(field, sizeof *field, N, out) != N || fclose(out);
}
`

func TestACampaignComparesAProgramsFilesAndLeavesThemAlone(t *testing.T) {
	nativetest.Need(t)
	dir := nativetest.Dir(t, map[string]string{"save.c": savesAField, "field.bin": "precious"})
	result, r := nativetest.Simulate(t, dir, "inject", "save.c", "--runs", "8", "--within", "heap")
	if m := r.Metrics; result.Status != 0 || m["wrong"] < 4 || m["correct"]+m["wrong"]+m["crash"]+m["timeout"] != 8 {
		t.Errorf("%v\n%v", result, m)
	}
	if kept, err := os.ReadFile(filepath.Join(dir, "field.bin")); err != nil || string(kept) != "precious" {
		t.Errorf("the user's file now has %d bytes: %v", len(kept), err)
	}
}
