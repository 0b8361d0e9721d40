package mpi

import (
	"os"
	"strconv"
	"strings"
)

// Place is a process's rank, and how many there are.
type Place struct{ Rank, Ranks int }

// Launched returns the place that mpiexec or srun has given this process, if one has.
func Launched() (Place, bool) {
	for _, names := range [][2]string{
		{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"}, {"PMI_RANK", "PMI_SIZE"},
		{"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
	} {
		rank, rankErr := strconv.Atoi(os.Getenv(names[0]))
		ranks, ranksErr := strconv.Atoi(os.Getenv(names[1]))
		if rankErr == nil && ranksErr == nil {
			return Place{rank, ranks}, true
		}
	}
	return Place{Ranks: 1}, false
}

// Settings of Open MPI and MPICH, each of which ignores the other's.
var (
	// everywhere keeps the library away from swrun's signals and memory.
	everywhere = strings.Fields("UCX_ERROR_SIGNALS= UCX_DEBUG_SIGNO=0 UCX_MEM_EVENTS=no UCX_LOG_LEVEL=error " +
		"OMPI_MCA_memory=^patcher")
	// oneHost is for a job that swrun starts: any number of ranks, as any user, through shared
	// memory and loopback alone.
	oneHost = strings.Fields(`
		OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_orte_execute_quiet=1
		OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
		OMPI_MCA_hwloc_base_binding_policy=none PRTE_MCA_hwloc_default_binding_policy=none
		OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_plm=isolated OMPI_MCA_oob_tcp_if_include=lo
		OMPI_MCA_pml=ob1 OMPI_MCA_btl=^tcp,openib,ofi,uct,usnic OMPI_MCA_osc=^ucx
		OMPI_MCA_btl_vader_single_copy_mechanism=none
		HYDRA_LAUNCHER=fork HYDRA_IFACE=lo UCX_TLS=self,sm FI_TCP_IFACE=lo FI_SOCKETS_IFACE=lo`)
)

// Environment returns the settings for a job's processes that the user has not made. For
// a job that swrun starts, scratch is a folder for the library's own files; otherwise it is "".
func Environment(scratch string) (settings []string) {
	wanted := everywhere
	if scratch != "" {
		wanted = append(append([]string{"OMPI_MCA_orte_tmpdir_base=" + scratch}, everywhere...), oneHost...)
	}
	for _, setting := range wanted {
		name, _, _ := strings.Cut(setting, "=")
		if _, set := os.LookupEnv(name); !set {
			settings = append(settings, setting)
		}
	}
	return settings
}
