package launch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"syscall"

	"github.com/swrun/swrun/internal/native/exec/worker"
)

// attemptAll makes a run of a campaign, until an attempt is not struck. It returns the run's digest.
func attemptAll(
	ctx context.Context, order worker.Order, folder, store string, attempt func() (syscall.WaitStatus, error),
) (status syscall.WaitStatus, sum string, err error) {
	var printed worker.Printed
	for again := true; again && err == nil; err = cmp.Or(err, ctx.Err()) {
		err = os.RemoveAll(store)
		if err == nil {
			status, err = attempt()
		}
		if err == nil {
			again, err = order.EndAttempt(folder, &printed)
		}
	}
	if err == nil {
		sum, err = digest(printed.Sum(), store)
	}
	return status, sum, err
}

// digest stands for all that a private run has printed, and for the contents of the files that it has changed.
func digest(output []byte, store string) (string, error) {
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
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Append(output, sums))), err
}
