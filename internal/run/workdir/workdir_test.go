package workdir

import (
	"errors"
	"os"
	"testing"
	"testing/fstest"
)

func content(path string) string {
	text, _ := os.ReadFile(path)
	return string(text)
}

func write(path, text string) error { return os.WriteFile(path, []byte(text), 0o666) }

func TestEachPrivateRunFindsTheSameFilesAndChangesNone(t *testing.T) {
	t.Chdir(t.TempDir())
	err := errors.Join(os.MkdirAll("work/deep", 0o777), write("beside", "b"), write("work/deep/in", "i"),
		write("work/gone", "g"))
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir("work")
	state := func() string { return content("../beside") + content("deep/in") + content("gone") + content("new") }
	change := func() error {
		if found := state(); found != "big" {
			t.Errorf("a run found %q", found)
		}
		return errors.Join(write("deep/in", "x"), write("new", "n"), os.Remove("gone"))
	}
	defer KeepCopy()()
	startedByMainRun := func() (err error) {
		Within(func() { err = Use(Any, change) })
		return err
	}
	if err := errors.Join(Use(Any, change), Use(Any, change), Use(None, startedByMainRun)); err != nil {
		t.Error(err)
	}
	if left := state(); left != "big" {
		t.Errorf("they left %q", left)
	}
}

func TestOnlySourceThatCannotWriteIsSparedTheCopy(t *testing.T) {
	for text, want := range map[string]Effects{
		`import ("fmt"; "os"); func f() { fmt.Println(os.ReadFile("in")) }`: Streams,
		`import "fmt"; func f() string { return fmt.Sprint(1) }`:            None,
		`import "os"; func f() { os.Create("out") }`:                        Any,
		`import files "os"; var remove = files.Remove`:                      Any,
		`import "example.com/plot"; func f() { plot.Save() }`:               Any,
		`func f() { savedInAnotherFile() }`:                                 Any,
	} {
		source := fstest.MapFS{"workdir_test.go": {Data: []byte("package p; " + text)}}
		if EffectsOf(content, source) != want {
			t.Errorf("%s: want %v", text, want)
		}
	}
	if EffectsOf(content, fstest.MapFS{"other.go": {Data: []byte("package p")}}) != Any {
		t.Error("a function outside the source may do anything")
	}
}
