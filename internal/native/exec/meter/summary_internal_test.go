package meter

import "testing"

func TestLibraryCallsAreSpelledAsUsersKnowThem(t *testing.T) {
	for symbol, want := range map[string]string{
		"_gfortran_string_index":   "Fortran strings",
		"_gfortran_compare_string": "Fortran strings",
		"_gfortran_adjustl":        "Fortran strings",
		"_gfortran_st_write":       "Fortran write",
		"__netcdf_MOD_nf90_open":   "nf90_open",
	} {
		if got := spelled(symbol); got != want {
			t.Errorf("%s is spelled %q, want %q", symbol, got, want)
		}
	}
}
