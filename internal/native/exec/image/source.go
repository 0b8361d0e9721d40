package image

import (
	"debug/dwarf"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// largestSource is the size beyond which a file is not taken for source.
const largestSource = 64 << 20

// Source reads a file by the name that the compiler knew, in the folder where that ran.
func (im *Image) Source(name string) ([]byte, error) {
	for _, path := range im.SourcePaths(name) {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() <= largestSource {
			return os.ReadFile(path)
		}
	}
	return nil, fs.ErrNotExist
}

// SourcePaths has the folder of the unit with that name, or else those of all units, for it may be a header.
func (im *Image) SourcePaths(name string) (paths []string) {
	if filepath.IsAbs(name) {
		return []string{name}
	}
	if im.units == nil {
		im.readUnits()
	}
	for _, u := range im.units {
		folder, _ := u.entry.Val(dwarf.AttrCompDir).(string)
		path := filepath.Join(folder, name)
		if u.entry.Val(dwarf.AttrName) == name {
			return []string{path}
		}
		if !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}
