package driver

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/support/install"
)

var (
	// vendorBLAS matches the vendor's BLAS and LAPACK, by -l or by the name of an archive.
	vendorBLAS = regexp.MustCompile(`^-l(xMath|swblas)[\w-]*$|^((lib)?(xMath|swblas)[\w-]*|cblas_LINUX\w*)\.a$`)
	// forMPE matches those that leave the CPEs alone.
	forMPE = regexp.MustCompile(`multicore|MPE|^cblas`)
)

// withInstalledBLAS puts an installed library in the place of the vendor's, unless the user has a file of that name.
func (inv *invocation) withInstalledBLAS(ctx context.Context, words []string) ([]string, error) {
	var kept, names []string
	for _, word := range words {
		if _, found := inv.libraryFile(word); found || !vendorBLAS.MatchString(filepath.Base(word)) {
			kept = append(kept, word)
		} else {
			names = append(names, filepath.Base(word))
		}
	}
	if names == nil {
		return words, nil
	}
	libraries, err := installedBLAS(func(name string) bool {
		_, found := inv.libraryFile("-l" + name)
		path, _ := inv.output(ctx, inv.kit.gcc.path, "-print-file-name=lib"+name+".so") // the bare name if it has none
		return found || filepath.IsAbs(path)
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", strings.Join(names, " "), err)
	}
	if slices.ContainsFunc(names, func(name string) bool { return !forMPE.MatchString(name) }) {
		libraries = append(libraries, "-Wl,-u,swrun_blas_on_cpes")
	}
	return append(kept, libraries...), nil
}

func installedBLAS(has func(name string) bool) ([]string, error) {
	switch {
	case has("openblas"):
		return []string{"-lopenblas"}, nil
	case has("blas") && has("lapack"):
		return []string{"-llapack", "-lblas"}, nil
	}
	return nil, errors.New("swrun takes the results of the vendor's BLAS and LAPACK from an installed library, " +
		"and finds none; install OpenBLAS" + install.Hint(install.BLAS))
}
