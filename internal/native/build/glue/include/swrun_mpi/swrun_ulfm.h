/* The calls and errors of user-level failure mitigation (ULFM), which swrun serves with any MPI. */
#if !defined SWRUN_ULFM_H && defined MPI_VERSION /* with no MPI installed, mpi.h is empty */
#define SWRUN_ULFM_H

#if !defined MPIX_ERR_PROC_FAILED && defined MPI_ERR_PROC_FAILED
#define MPIX_ERR_PROC_FAILED MPI_ERR_PROC_FAILED
#define MPIX_ERR_PROC_FAILED_PENDING MPI_ERR_PROC_FAILED_PENDING
#define MPIX_ERR_REVOKED MPI_ERR_REVOKED
#elif !defined MPIX_ERR_PROC_FAILED /* classes that the library can name */
#define MPIX_ERR_PROC_FAILED MPI_ERR_OTHER
#define MPIX_ERR_PROC_FAILED_PENDING MPI_ERR_PENDING
#define MPIX_ERR_REVOKED MPI_ERR_COMM
#endif

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)
int MPIX_Comm_get_failed(MPI_Comm, MPI_Group *);
int MPIX_Comm_ack_failed(MPI_Comm, int, int *);
int MPIX_Comm_failure_ack(MPI_Comm);
int MPIX_Comm_failure_get_acked(MPI_Comm, MPI_Group *);
int MPIX_Comm_agree(MPI_Comm, int *);
int MPIX_Comm_shrink(MPI_Comm, MPI_Comm *);
int MPIX_Comm_revoke(MPI_Comm);
int MPIX_Comm_is_revoked(MPI_Comm, int *);
#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
