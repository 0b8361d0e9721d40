package driver

import (
	"slices"
	"strings"
	"testing"
)

func TestAnInstalledLibraryStandsInForTheVendorsBLAS(t *testing.T) {
	t.Parallel()
	for installed, want := range map[string]string{
		"blas lapack openblas": "-lopenblas", "blas lapack": "-llapack -lblas", "blas": "", "": "",
	} {
		got, err := installedBLAS(func(name string) bool { return slices.Contains(strings.Fields(installed), name) })
		if strings.Join(got, " ") != want || want == "" && !strings.Contains(err.Error(), "to install it") {
			t.Errorf("with %q: got %v and %v, want %q", installed, got, err, want)
		}
	}
}
