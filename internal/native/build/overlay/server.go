package overlay

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/swrun/swrun/internal/native/build/driver"
	"github.com/swrun/swrun/internal/run/private"
)

// serverVariable makes swrun an overlay's private process. It names the folder of the familiar commands.
const serverVariable = "SWRUN_OVERLAY"

// request asks for the file Read, or else for a build into Output, once the files in Write have that text.
type request struct {
	Read   string
	Write  map[string]string
	Recipe Recipe
	Output string
}

// answer has the file's text, or what the build has printed.
type answer struct{ Text, Failure string }

// Main serves an overlay and exits, if this process was started for that.
func Main() {
	tools := os.Getenv(serverVariable)
	if tools == "" {
		return
	}
	err := errors.Join(private.Confine(), os.Unsetenv(serverVariable),
		os.Setenv("PATH", tools+string(os.PathListSeparator)+os.Getenv("PATH")))
	if err != nil {
		fmt.Fprintln(os.Stderr, "swrun:", err)
		os.Exit(2)
	}
	requests, answers := gob.NewDecoder(os.Stdin), gob.NewEncoder(os.Stdout)
	for {
		var r request
		if requests.Decode(&r) != nil || answers.Encode(r.serve()) != nil {
			os.Exit(0)
		}
	}
}

func (r request) serve() (a answer) {
	var text bytes.Buffer
	var err error
	if r.Read != "" {
		var content []byte
		content, err = os.ReadFile(r.Read)
		text.Write(content)
	} else {
		err = r.build(&text)
	}
	if err != nil {
		a.Failure = err.Error()
	}
	a.Text = text.String()
	return a
}

func (r request) build(log io.Writer) error {
	for path, text := range r.Write {
		if err := errors.Join(os.Chmod(path, 0o644), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			return err
		}
	}
	program, err := r.Recipe.follow(log)
	if err != nil {
		return err
	}
	content, err := os.ReadFile(program)
	if err != nil {
		return err
	}
	_ = os.Remove(r.Output) // the last one may still be open
	return os.WriteFile(r.Output, content, 0o700)
}

func (r Recipe) follow(log io.Writer) (program string, err error) {
	if r.Command == "" {
		return driver.Driver{Stdout: log, Stderr: log}.Build(context.Background(), r.Sources)
	}
	cmd := exec.Command("/bin/sh", "-c", r.Command)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = log, log, time.Second
	err = cmd.Run()
	_, missing := os.Stat(r.Program)
	switch {
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return "", fmt.Errorf("%q ended with %w", r.Command, err)
	case missing != nil:
		return "", fmt.Errorf("%q has not made %s", r.Command, r.Program)
	case !driver.IsProgram(r.Program):
		return "", fmt.Errorf("%s was not linked by swrun; have the build use xcc.py, xcxx.py or xfort.py, "+
			"and remake what another compiler has left (make -B)", r.Program)
	}
	return r.Program, driver.CheckVersion(r.Program)
}
