package driver

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/swrun/swrun/internal/native/build/fortran"
)

// withFortranVectors returns the file and the flags to compile in place of Fortran
// that has the vendor's vector types or align attribute. Any other it leaves as it is.
func (inv *invocation) withFortranVectors(
	ctx context.Context, source input, flags []string,
) (input, []string, error) {
	v := inv.line.vendor
	if source.language != langFortran || source.word == "-" || !v.enabled && !v.simd || v.chip == firstChip ||
		inv.line.has("-E") {
		return source, flags, nil
	}
	home := filepath.Dir(source.word)
	file := fortran.Source{Path: source.word, Folders: fortran.Folders{Working: inv.Dir, Paths: []string{home}}}
	for _, flag := range flags {
		if folder, ok := strings.CutPrefix(flag, "-I"); ok && folder != "" {
			file.Folders.Paths = append(file.Folders.Paths, folder)
		}
	}
	text, _ := os.ReadFile(resolve(inv.Dir, source.word)) // the compiler will say if it cannot be read
	if !file.Folders.MayNeedTranslation(string(text)) {
		return source, flags, nil
	}
	file.Text = string(text)
	flags = slices.DeleteFunc(slices.Clone(flags), listsDependencies)
	if readForm(&file, flags) {
		var err error
		file.Text, err = inv.preprocessed(ctx, source, flags)
		if err != nil {
			return source, flags, err
		}
	}
	switch {
	case v.slave:
		file.Lanes = 8
	case v.side != "" && !inv.line.has("-fopenmp"):
		file.Lanes = 4
	}
	translation, err := fortran.Translate(file)
	if err != nil {
		return source, flags, err
	}
	flags = append(flags, "-I"+home, "-nocpp", "-fpreprocessed", "-ffixed-line-length-none",
		"-ffree-line-length-none", pluginArgument("aligned="+strings.Join(translation.Aligned, ",")))
	if translation.Lanes != 0 {
		if err := inv.makeVectorModule(ctx, translation.Lanes); err != nil {
			return source, flags, err
		}
		flags = append(flags, "-I"+inv.scratch, pluginArgument("vectors"))
	}
	source.word = filepath.Join(inv.scratch, filepath.Base(source.word))
	return source, flags, os.WriteFile(source.word, []byte(translation.Text), 0o666)
}

// readForm follows gfortran, and reports whether the file is to be preprocessed.
func readForm(file *fortran.Source, flags []string) (preprocessed bool) {
	suffix := filepath.Ext(file.Path)
	file.Fixed, file.Columns = !strings.ContainsAny(suffix, "09"), 72
	preprocessed = strings.HasPrefix(suffix, ".F") || suffix == ".fpp"
	for _, flag := range flags {
		switch flag {
		case "-ffixed-form", "-ffree-form":
			file.Fixed = flag == "-ffixed-form"
		case "-cpp", "-nocpp":
			preprocessed = flag == "-cpp"
		}
		if columns, ok := strings.CutPrefix(flag, "-ffixed-line-length-"); ok {
			file.Columns, _ = strconv.Atoi(columns)
		}
	}
	return preprocessed
}

func (inv *invocation) preprocessed(ctx context.Context, source input, flags []string) (string, error) {
	path := filepath.Join(inv.scratch, "preprocessed")
	err := inv.run(ctx, inv.kit.gcc.path, slices.Concat(flags, []string{"-E", "-o", path, source.word})...)
	if err != nil {
		return "", err
	}
	text, err := os.ReadFile(path)
	return string(text), err
}

func (inv *invocation) makeVectorModule(ctx context.Context, lanes int) error {
	path := filepath.Join(inv.scratch, fortran.ModuleName(lanes)+".f90")
	if err := os.WriteFile(path, []byte(fortran.Module(lanes)), 0o666); err != nil {
		return err
	}
	_, err := inv.output(ctx, inv.kit.gcc.path, "-fsyntax-only", "-J"+inv.scratch, path)
	return err
}
