//go:build linux && (amd64 || arm64)

package private

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// act is what the test binary does as a confined program. It prints what it has heard.
func act(verb, network, address string) {
	switch verb {
	case "send":
		connection := must(net.Dial(network, address))
		must(connection.Write([]byte("hello")))
	case "send-to":
		fd, to := must(unix.Socket(unix.AF_UNIX, unix.SOCK_DGRAM, 0)), &unix.SockaddrUnix{Name: address}
		must(0, unix.Sendto(fd, []byte("hello"), 0, to))
		must(unix.SendmsgN(fd, []byte("hello"), nil, to, 0))
	case "talk":
		listener := must(net.Listen(network, address))
		if strings.HasSuffix(address, ":0") {
			address = listener.Addr().String()
		}
		connection := must(net.Dial(network, address))
		must(connection.Write([]byte("heard ")))
		connection.Close()
		must(io.Copy(os.Stdout, must(listener.Accept())))
	case "share":
		memory := must(unix.SysvShmAttach(must(unix.SysvShmGet(must(strconv.Atoi(address)), 0, 0)), 0, 0))
		memory[0]++
		fmt.Print(memory[0], " ")
	}
	fmt.Print("ok")
}

func acting(t *testing.T, dir string, words ...string) string {
	t.Helper()
	out, err := confined(t, dir, must(os.Executable())+" act "+strings.Join(words, " "), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestNothingIsSentOutside(t *testing.T) {
	dir, abstract := t.TempDir(), fmt.Sprint("@swrun-test-", rand.Int())
	for _, c := range [][3]string{
		{"send", "tcp", "127.0.0.1:0"}, {"send", "udp", "127.0.0.1:0"}, {"send", "unix", dir + "/s"},
		{"send", "unix", abstract}, {"send", "unixgram", dir + "/d"}, {"send-to", "unixgram", dir + "/t"},
	} {
		var address net.Addr
		var receive func(deadline time.Time) error
		if c[1] == "udp" || c[1] == "unixgram" {
			socket := must(net.ListenPacket(c[1], c[2]))
			defer socket.Close()
			address, receive = socket.LocalAddr(), func(deadline time.Time) error {
				must(0, socket.SetDeadline(deadline))
				_, _, err := socket.ReadFrom(make([]byte, 8))
				return err
			}
		} else {
			socket := must(net.Listen(c[1], c[2]))
			defer socket.Close()
			address, receive = socket.Addr(), func(deadline time.Time) error {
				must(0, socket.(interface{ SetDeadline(time.Time) error }).SetDeadline(deadline))
				_, err := socket.Accept()
				return err
			}
		}
		out := acting(t, dir, c[0], c[1], address.String())
		err := receive(time.Now().Add(50 * time.Millisecond))
		if out != "ok" || !errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("%v printed %q, and the listener got %v", c, out, err)
		}
	}
}

func TestItsOwnSocketsWorkAndTakeNoName(t *testing.T) {
	dir, abstract := t.TempDir(), fmt.Sprint("@swrun-test-", rand.Int())
	port, name := must(net.Listen("tcp", "127.0.0.1:0")), must(net.Listen("unix", abstract))
	defer port.Close()
	defer name.Close()
	for _, c := range [][2]string{
		{"unix", "mine.sock"}, {"unix", abstract}, {"tcp", port.Addr().String()}, {"tcp", "127.0.0.1:0"},
	} {
		if out := acting(t, dir, "talk", c[0], c[1]); out != "heard ok" {
			t.Errorf("%v: %s", c, out)
		}
	}
	if left := must(os.ReadDir(dir)); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}

func TestSignalsReachOnlyItsOwnProcesses(t *testing.T) {
	runtime.LockOSThread() // a tracer waits for all children of its thread, so it gets another
	defer runtime.UnlockOSThread()
	stranger := exec.Command("sleep", "100")
	stranger.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	must(0, stranger.Start())
	script := fmt.Sprintf(`kill %d && kill -TERM -%[1]d && echo sent; sleep 100 & kill -9 $!; wait $! 2>&-; echo $?`,
		stranger.Process.Pid)
	var out string
	var err error
	var tracer sync.WaitGroup
	tracer.Go(func() { out, err = confined(t, t.TempDir(), script, t.TempDir()) })
	tracer.Wait()
	must(0, stranger.Process.Kill())
	if end := stranger.Wait(); err != nil || out != "sent\n137\n" || !strings.Contains(end.Error(), "killed") {
		t.Errorf("error %v, output %q, and the stranger's end: %v", err, out, end)
	}
}

func TestSharedMemoryIsItsOwn(t *testing.T) {
	key := 1 + rand.N(1<<30)
	id := must(unix.SysvShmGet(key, 64, unix.IPC_CREAT|unix.IPC_EXCL|0o600))
	defer func() { must(unix.SysvShmCtl(id, unix.IPC_RMID, nil)) }()
	memory := must(unix.SysvShmAttach(id, 0, 0))
	if out := acting(t, t.TempDir(), "share", "-", strconv.Itoa(key)); out != "1 ok" || memory[0] != 0 {
		t.Errorf("it printed %q, and left %d outside", out, memory[0])
	}
}

func TestListingAFolderAgainCopiesNothing(t *testing.T) {
	store := t.TempDir()
	out, err := confined(t, t.TempDir(), `for i in $(seq 50); do : > $i; set -- *; done; echo $#`, store)
	if entries := len(must(filepath.Glob(store + "/*/*"))); err != nil || out != "50\n" || entries > 50 {
		t.Errorf("error %v, output %q, and %d entries in stand-ins", err, out, entries)
	}
}
