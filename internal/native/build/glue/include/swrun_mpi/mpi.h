/* The chip's MPI is an MPICH. This gives Open MPI what programs have come to expect of that. */
#ifndef SWRUN_MPI_H
#define SWRUN_MPI_H

#undef OMPI_OMIT_MPI1_COMPAT_DECLS
#define OMPI_OMIT_MPI1_COMPAT_DECLS 1
#include_next <mpi.h>
#include "swrun_ulfm.h"

#ifdef OPEN_MPI

/* Programs write sizeof(MPI_INT) for the size of an int. An array has that size, and still is the same pointer. */
struct ompi_datatype_t {
  int swrun_opaque;
};
#undef MPI_INT
#undef MPI_UNSIGNED
#undef MPI_FLOAT
#define SWRUN_MPI_WORD(type) (*(struct ompi_datatype_t(*)[1])(void *)&type)
#define MPI_INT SWRUN_MPI_WORD(ompi_mpi_int)
#define MPI_UNSIGNED SWRUN_MPI_WORD(ompi_mpi_unsigned)
#define MPI_FLOAT SWRUN_MPI_WORD(ompi_mpi_float)

/* What MPI 3 removed. */
#ifndef MPI_UB
#ifdef __cplusplus
extern "C" {
#endif
extern struct ompi_predefined_datatype_t ompi_mpi_lb, ompi_mpi_ub;
#ifdef __cplusplus
}
#endif
#define MPI_LB OMPI_PREDEFINED_GLOBAL(MPI_Datatype, ompi_mpi_lb)
#define MPI_UB OMPI_PREDEFINED_GLOBAL(MPI_Datatype, ompi_mpi_ub)
#endif

#define MPI_Handler_function MPI_Comm_errhandler_function
#define MPI_Address MPI_Get_address
#define MPI_Errhandler_create MPI_Comm_create_errhandler
#define MPI_Errhandler_get MPI_Comm_get_errhandler
#define MPI_Errhandler_set MPI_Comm_set_errhandler
#define MPI_Type_hindexed MPI_Type_create_hindexed
#define MPI_Type_hvector MPI_Type_create_hvector
#define MPI_Type_struct MPI_Type_create_struct

static __inline__ int MPI_Type_extent(MPI_Datatype __type, MPI_Aint *__extent) {
  MPI_Aint __lower;
  return MPI_Type_get_extent(__type, &__lower, __extent);
}

static __inline__ int MPI_Type_lb(MPI_Datatype __type, MPI_Aint *__lower) {
  MPI_Aint __extent;
  return MPI_Type_get_extent(__type, __lower, &__extent);
}

static __inline__ int MPI_Type_ub(MPI_Datatype __type, MPI_Aint *__upper) {
  MPI_Aint __lower = 0, __extent = 0;
  int __error = MPI_Type_get_extent(__type, &__lower, &__extent);
  *__upper = __lower + __extent;
  return __error;
}

#endif
#endif
