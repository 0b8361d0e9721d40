package driver

import (
	"bytes"
	"context"
	"debug/elf"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A program is one image, as on the chip, so that all its data has simulated
// addresses. A shared library that we link is therefore only a wrapping, which
// build tools can treat as usual, around code that joins the program at its link.
const (
	codeSection  = ".swrun.code"  // an archive
	needsSection = ".swrun.needs" // the libraries that it was linked with, as JSON
)

const libraryTemplate = `	.section %s, "", @progbits
	.incbin "code.a"
	.section %s, "", @progbits
	.incbin "needs.json"
	.section .note.GNU-stack, "", @progbits
`

func (inv *invocation) linkLibrary(ctx context.Context, words []string) error {
	code, needs, options := inv.sortLibraryInputs(words)
	object := filepath.Join(inv.scratch, "code.o")
	combine := slices.Concat([]string{"-r", "-nostdlib", "-o", object}, code)
	if err := inv.run(ctx, inv.kit.gcc.path, combine...); err != nil {
		return err
	}
	inScratch := inv.Driver
	inScratch.Dir = inv.scratch
	if err := inScratch.archive(ctx, inv.kit.gcc, "code.a", object); err != nil {
		return err
	}
	needed, err := json.Marshal(needs)
	if err != nil {
		return err
	}
	for name, content := range map[string][]byte{
		"needs.json": needed, "library.s": fmt.Appendf(nil, libraryTemplate, codeSection, needsSection),
	} {
		if err := os.WriteFile(filepath.Join(inv.scratch, name), content, 0o666); err != nil {
			return err
		}
	}
	if err := inScratch.run(ctx, inv.kit.gcc.path, "-c", "library.s"); err != nil {
		return err
	}
	return inv.runLinker(ctx, inv.linkOutput(), append(options, filepath.Join(inv.scratch, "library.o")))
}

// sortLibraryInputs parts what goes into the library, what the program must link
// for it, and the linker's options. Only whole archives go in; others may serve
// several libraries, and are searched at the program's link.
func (inv *invocation) sortLibraryInputs(words []string) (code, needs, options []string) {
	whole := false
	for _, word := range words {
		path, found := inv.libraryFile(word)
		switch {
		case wholeArchive.MatchString(word):
			whole = !strings.Contains(word, "-no-whole-archive")
		case strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "-l"):
			options = append(options, word)
		case !found && strings.HasPrefix(word, "-l"):
			needs = append(needs, word)
		case whole && startsWith(path, archiveMagic):
			code = append(code, "-Wl,--whole-archive", path, "-Wl,--no-whole-archive")
		case !found || isObject(path):
			code = append(code, word)
		case isOurLibrary(path) || startsWith(path, archiveMagic):
			needs = append(needs, path)
		default:
			needs = append(needs, path, "-Wl,-rpath,"+filepath.Dir(path))
		}
	}
	return code, needs, options
}

const archiveMagic = "!<arch>\n"

var wholeArchive = regexp.MustCompile(`^(-Wl,|--for-linker=)--?(no-)?whole-archive$`)

func isObject(path string) bool {
	return inspect(path, func(file *elf.File) bool { return file.Type == elf.ET_REL })
}

func isOurLibrary(path string) bool {
	return inspect(path, func(file *elf.File) bool { return file.Section(codeSection) != nil })
}

func inspect(path string, test func(*elf.File) bool) bool {
	file, err := elf.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return test(file)
}

// libraryFile finds the file that a word of the link line names, outside the system's folders.
func (inv *invocation) libraryFile(word string) (string, bool) {
	candidates := []string{word}
	if name, ok := strings.CutPrefix(word, "-l"); ok {
		candidates = nil
		for _, dir := range inv.libraryPath() {
			if exact, ok := strings.CutPrefix(name, ":"); ok {
				candidates = append(candidates, dir+"/"+exact)
			} else {
				candidates = append(candidates, dir+"/lib"+name+".so", dir+"/lib"+name+".a")
			}
		}
	}
	for _, candidate := range candidates {
		path := resolve(inv.Dir, candidate)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			return path, true
		}
	}
	return "", false
}

func (inv *invocation) libraryPath() []string {
	var dirs []string
	for _, option := range inv.line.options {
		if dir, ok := strings.CutPrefix(option, "-L"); ok {
			dirs = append(dirs, dir)
		}
	}
	return slices.Concat(dirs, filepath.SplitList(os.Getenv("LIBRARY_PATH")), []string{"/usr/local/lib"})
}

// unpackLibraries replaces each of our shared libraries by its code and its
// needs. Those within are the libraries that led here.
func (inv *invocation) unpackLibraries(words []string, within ...string) ([]string, error) {
	var unpacked []string
	for _, word := range words {
		path, found := inv.libraryFile(word)
		if !found || !isOurLibrary(path) {
			unpacked = append(unpacked, word)
			continue
		}
		if slices.Contains(within, path) {
			continue
		}
		archive := filepath.Join(inv.scratch, digest(path)+"-"+filepath.Base(path)+".a")
		needs, err := unpackLibrary(path, archive)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", word, err)
		}
		needs, err = inv.unpackLibraries(needs, append(within, path)...)
		if err != nil {
			return nil, err
		}
		unpacked = append(append(unpacked, archive), needs...)
	}
	return unpacked, nil
}

// checkCPELibraries warns if the code that has been unpacked for CPEs comes from several libraries.
func (inv *invocation) checkCPELibraries(words []string) {
	var names []string
	for _, word := range words {
		_, name, _ := strings.Cut(strings.TrimSuffix(filepath.Base(word), ".a"), "-")
		if filepath.Dir(word) == inv.scratch && !slices.Contains(names, name) && definesSlaveFunctions(word) {
			names = append(names, name)
		}
	}
	if len(names) > 1 {
		fmt.Fprintf(inv.Stderr, "swrun: warning: %s each hold slave code. On the chip such libraries overlay "+
			"each other's LDM; put all slave code in one\n", strings.Join(names, " and "))
	}
}

// definesSlaveFunctions reads the index with which an archive begins: a count, an offset for each name, the names.
func definesSlaveFunctions(archive string) bool {
	const index = len(archiveMagic) + 60
	content, _ := os.ReadFile(archive)
	if len(content) < index+4 || !bytes.HasPrefix(content, []byte(archiveMagic+"/ ")) {
		return false
	}
	count := int(binary.BigEndian.Uint32(content[index:]))
	names := bytes.SplitN(content[min(index+4+4*count, len(content)):], []byte{0}, count+1)
	return slices.ContainsFunc(names[:min(count, len(names))], func(name []byte) bool {
		return bytes.HasPrefix(name, []byte(slavePrefix))
	})
}

func unpackLibrary(path, archive string) (needs []string, err error) {
	file, err := elf.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	code, err := file.Section(codeSection).Data()
	if err != nil {
		return nil, err
	}
	if section := file.Section(needsSection); section != nil {
		if err := json.NewDecoder(section.Open()).Decode(&needs); err != nil {
			return nil, err
		}
	}
	return needs, os.WriteFile(archive, code, 0o666)
}
