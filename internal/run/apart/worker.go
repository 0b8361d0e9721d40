package apart

import (
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/swrun/swrun/internal/run"
	"github.com/swrun/swrun/internal/run/private"
)

// folderVariable tells a worker where its order is.
const folderVariable = "SWRUN_WORKLOAD_ORDER"

// The files through which a worker and its parent talk.
const (
	orderFile = "order.json"
	begunFile = "begun"
	replyFile = "reply"
)

type order struct {
	Workload string
	Options  run.Options
	Role     run.Role
}

type reply struct {
	run.Outcome
	Record  []byte // as JSON, since gob would take a pointer to false for none
	Output  run.Output
	Refusal string
}

// start is this process as it began, before the user's main could change it.
var start struct {
	args, environment []string
	dir               string
	order             string // the folder of a worker
	mainCalled        bool
}

// A worker is confined here, since the user's main may write files before it calls ours.
func init() {
	start.args, start.environment, start.order = slices.Clone(os.Args), os.Environ(), os.Getenv(folderVariable)
	start.dir, _ = os.Getwd() // or a worker starts wherever we are then
	if start.order != "" {
		exitOnError(errors.Join(os.Unsetenv(folderVariable), private.Confine()))
	}
}

func exitOnError(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
}

// Main carries out the order and exits, if this process is a worker. Find returns a workload by its name, or nil.
func Main(find func(name string) run.Program) {
	start.mainCalled = true
	if start.order != "" {
		exitOnError(work(start.order, find))
		os.Exit(0)
	}
}

// Available reports whether this process can start itself again as a worker.
func Available() bool {
	return start.mainCalled && runtime.GOOS == "linux" && (runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64")
}

func work(folder string, find func(name string) run.Program) error {
	var o order
	text, err := os.ReadFile(filepath.Join(folder, orderFile))
	if err == nil {
		err = json.Unmarshal(text, &o)
	}
	if err != nil {
		return err
	}
	program := find(o.Workload)
	if program == nil {
		return fmt.Errorf("it has no workload %s", o.Workload)
	}
	if err := os.WriteFile(filepath.Join(folder, begunFile), nil, 0o600); err != nil {
		return err
	}
	o.Role.Confined = true
	result, err := program.Execute(context.Background(), o.Options, o.Role)
	r := reply{Outcome: result.Outcome, Output: result.Output}
	if err == nil {
		r.Record, err = result.Record.JSON()
	}
	if err != nil {
		r = reply{Refusal: err.Error()}
	}
	file, err := os.Create(filepath.Join(folder, replyFile))
	if err != nil {
		return err
	}
	return errors.Join(gob.NewEncoder(file).Encode(r), file.Close())
}

func readReply(folder string) (result run.Result, err error) {
	file, err := os.Open(filepath.Join(folder, replyFile))
	if err != nil {
		return result, err
	}
	defer file.Close()
	var r reply
	if err := gob.NewDecoder(file).Decode(&r); err != nil {
		return result, err
	}
	if r.Refusal != "" {
		return result, errors.New(r.Refusal)
	}
	result.Outcome, result.Output = r.Outcome, r.Output
	err = json.Unmarshal(r.Record, &result.Record)
	return result, err
}
