package launch

import (
	"crypto/sha256"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"slices"
)

// digest stands for all that a private run has printed, and for the contents of the files that it has changed.
func digest(output hash.Hash, store string) (string, error) {
	sums, files := []string{}, os.DirFS(store)
	err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		file, err := files.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		sum := sha256.New()
		_, err = io.Copy(sum, file)
		sums = append(sums, string(sum.Sum(nil)))
		return err
	})
	slices.Sort(sums) // a file's name may hold the number of the process
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(output.Sum(nil), sums))), err
}
