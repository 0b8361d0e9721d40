package driver

import (
	"os"
	"path/filepath"
	"strings"
)

// withModulesIn calls compile so that Fortran's modules are written to dir, and
// found there first. gfortran prefers those in its working directory even to the
// ones that it has just made, so it has to work in dir.
func (inv *invocation) withModulesIn(
	dir string, source input, options []string, compile func(input, []string) error,
) error {
	if source.language != langFortran {
		return compile(source, options)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	home := inv.Dir
	moved := []string{"-I" + home}
	for _, option := range options {
		if strings.HasPrefix(option, "-I") || strings.HasPrefix(option, "-J") {
			option = "-I" + resolve(home, option[2:])
		}
		moved = append(moved, option)
	}
	if source.word != "-" && !filepath.IsAbs(source.word) {
		// Findings still name the file as the user did.
		source.word = resolve(home, source.word)
		moved = append(moved, pluginArgument("relative-to="+home+"/"), "-fdebug-prefix-map="+home+"/=",
			"-fdebug-prefix-map="+dir+"="+home)
	}
	inv.Dir = dir
	defer func() { inv.Dir = home }()
	return compile(source, moved)
}
