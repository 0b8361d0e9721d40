package install

import (
	"strings"
	"testing"
)

const (
	debian12 = "ID=debian\nVERSION_CODENAME=bookworm\n"
	ubuntu20 = "ID=ubuntu\nID_LIKE=debian\nVERSION_CODENAME=focal\n"
	ubuntu22 = "ID=ubuntu\nID_LIKE=debian\nVERSION_CODENAME=jammy\n"
	ubuntu24 = "ID=ubuntu\nID_LIKE=debian\nVERSION_CODENAME=noble\n"
	mint21   = "ID=linuxmint\nID_LIKE=\"ubuntu debian\"\nVERSION_CODENAME=vera\nUBUNTU_CODENAME=jammy\n"
	fedora   = "ID=fedora\nVERSION_CODENAME=\"\"\n"
	rocky    = "ID=\"rocky\"\nID_LIKE=\"rhel centos fedora\"\n"

	apt      = "sudo apt-get install "
	twelve   = apt + "gcc-12 g++-12 gfortran-12 gcc-12-plugin-dev"
	dnf      = "sudo dnf install gcc gcc-c++ gcc-gfortran gcc-plugin-devel"
	newConda = "micromamba create -p ~/gcc -c conda-forge gcc gxx gfortran gmp && export SWRUN_GCC=~/gcc/bin/gcc"
)

func TestTheFirstCommandSuitsTheSystem(t *testing.T) {
	for _, c := range []struct {
		System
		need Need
		want string
	}{
		{System{Release: debian12}, Compilers, apt + "gcc g++ gfortran gcc-12-plugin-dev"},
		{System{Release: ubuntu22}, Compilers, twelve},
		{System{Release: ubuntu22, GCC: "/usr/bin/gcc", Major: 11}, Compilers, twelve},
		{System{Release: mint21, GCC: "/usr/bin/gcc", Major: 11}, Compilers, twelve},
		{System{Release: ubuntu22, GCC: "/usr/bin/gcc", Major: 11, Chosen: true}, Compilers,
			twelve + " && export SWRUN_GCC=/usr/bin/gcc-12"},
		{System{Release: ubuntu24}, Compilers, apt + "gcc g++ gfortran gcc-13-plugin-dev"},
		{System{Release: ubuntu24, GCC: "/usr/bin/gcc-12", Major: 12, Chosen: true}, Compilers, twelve},
		{System{Release: debian12, GCC: "/opt/gcc/bin/gcc", Major: 14}, Compilers,
			apt + "gcc g++ gfortran gcc-12-plugin-dev"},
		{System{Release: "ID=debian\n"}, Compilers,
			apt + "gcc g++ gfortran && " + apt + "gcc-$(gcc -dumpversion)-plugin-dev"},
		{System{Release: ubuntu20, GCC: "/usr/bin/gcc", Major: 9}, Compilers, newConda},
		{System{Release: fedora, GCC: "/usr/bin/gcc", Major: 15}, Compilers, dnf},
		{System{Release: fedora, GCC: "/opt/bin/gcc", Major: 9}, Compilers, dnf + " && export SWRUN_GCC=/usr/bin/gcc"},
		{System{Release: rocky}, Compilers, newConda},
		{System{}, Compilers, newConda},
		{System{Release: debian12, Conda: "conda", GCC: "/e/bin/gcc", Major: 14, Prefix: "/e"}, Compilers,
			"conda install -p /e -c conda-forge gxx=14 gfortran=14 gmp"},
		{System{Release: ubuntu22}, MPI, apt + "openmpi-bin libopenmpi-dev"},
		{System{Release: rocky}, MPI,
			"sudo dnf install openmpi-devel && export SWRUN_MPICC=/usr/lib64/openmpi/bin/mpicc"},
		{System{Release: fedora}, Debugger, "sudo dnf install gdb"},
	} {
		_, got, _ := strings.Cut(strings.Split(c.Hint(c.need), "\n")[1], ":")
		if strings.TrimSpace(got) != c.want {
			t.Errorf("%+v:\n got %s\nwant %s", c.System, got, c.want)
		}
	}
}
