package driver

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/support/atomicfile"
)

// ObjectsVariable names a folder in which the driver keeps what it compiles, for a series of builds
// of one project. A Fortran makefile compiles all users of a module again when only its code has changed.
const ObjectsVariable = "SWRUN_OBJECTS"

var fortranName = regexp.MustCompile(`\w+`)

// keptObject is what one compilation has made. It holds while the files that were read give the same digest.
type keptObject struct {
	Read    []string
	Digest  string
	Object  []byte
	Modules map[string][]byte // those that it defines, by their files' names
}

// compileOnce calls compile, unless an earlier build has done the very same.
func (inv *invocation) compileOnce(source input, object string, extra []string, compile func() error) error {
	folder, options := os.Getenv(ObjectsVariable), slices.Concat(inv.line.options, extra)
	text, err := os.ReadFile(resolve(inv.Dir, source.word))
	if folder == "" || err != nil || slices.ContainsFunc(options, listsDependencies) {
		return compile()
	}
	setting := fmt.Sprintln(inv.kit.dir, inv.Dir, inv.line, source, object, extra, mapped(buildVariables, os.Getenv))
	path := filepath.Join(folder, digest(strings.ReplaceAll(setting, inv.scratch, ""), string(text)))
	object, modules := resolve(inv.Dir, object), inv.moduleFolders(source, options)

	var kept keptObject
	saved, err := os.ReadFile(path)
	if err == nil && gob.NewDecoder(bytes.NewReader(saved)).Decode(&kept) == nil {
		if now, _ := inv.digestRead(kept.Read, modules); now == kept.Digest {
			inv.read = append(inv.read, kept.Read...)
			return kept.restore(object, modules)
		}
	}
	earlier := len(inv.read)
	if err := compile(); err != nil {
		return err
	}
	kept = keptObject{Read: append(slices.Clone(inv.read[earlier:]), source.word)}
	kept.Digest, kept.Modules = inv.digestRead(kept.Read, modules)
	kept.Object, err = os.ReadFile(object)
	var encoded bytes.Buffer
	if err := errors.Join(err, gob.NewEncoder(&encoded).Encode(kept)); err != nil {
		return err
	}
	return atomicfile.Write(path, encoded.Bytes())
}

// moduleFolders lists where Fortran's modules are looked for. The first is where they are written.
func (inv *invocation) moduleFolders(source input, options []string) []string {
	if source.language != langFortran {
		return nil
	}
	folders := []string{".", ".", filepath.Dir(source.word)}
	for _, option := range options {
		if folder, ok := strings.CutPrefix(option, "-J"); ok {
			folders[0] = folder
		} else if folder, ok := strings.CutPrefix(option, "-I"); ok {
			folders = append(folders, folder)
		}
	}
	return mapped(folders, func(folder string) string { return resolve(inv.Dir, folder) })
}

// digestRead digests files and the modules that they use, and returns those that they define.
// The compiler does not say which modules it read, so each counts whose name stands in the text.
func (inv *invocation) digestRead(read, folders []string) (string, map[string][]byte) {
	texts := mapped(read, func(path string) string {
		content, _ := os.ReadFile(resolve(inv.Dir, path)) // one that has gone is empty
		return string(content)
	})
	code, named := strings.ToLower(strings.Join(slices.Concat(texts, inv.line.options), "\n")), map[string]bool{}
	for _, name := range fortranName.FindAllString(code, -1) {
		named[name] = true
	}
	own, defined := firstGroups(definesModule, code), map[string][]byte{}
	for i, folder := range folders {
		if slices.Contains(folders[:i], folder) {
			continue
		}
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			file := entry.Name()
			name := stem(file[strings.LastIndex(file, "@")+1:]) // a submodule's file is parent@name.smod
			if suffix := filepath.Ext(file); suffix != ".mod" && suffix != ".smod" || !named[name] {
				continue
			}
			content, _ := os.ReadFile(filepath.Join(folder, file))
			if i == 0 && slices.Contains(own, name) {
				defined[file] = content
			} else {
				texts = append(texts, file, string(content))
			}
		}
	}
	return digest(texts...), defined
}

// restore leaves a module alone that is as it should be, as gfortran does.
func (k keptObject) restore(object string, folders []string) error {
	for file, content := range k.Modules {
		path := filepath.Join(folders[0], file)
		if present, _ := os.ReadFile(path); bytes.Equal(present, content) {
			continue
		}
		if err := atomicfile.Write(path, content); err != nil {
			return err
		}
	}
	return os.WriteFile(object, k.Object, 0o666)
}
