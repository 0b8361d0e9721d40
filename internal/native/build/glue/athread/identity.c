// A CPE's numbers. The simulator fills them in, and finds them by name even in a stripped program.
#include "athread_glue.h"

#define IN_LDM __thread __attribute__((weak, section(".swrun_ldm"), tls_model("global-dynamic"), visibility("default")))

IN_LDM char _PEN, _ROW, _COL, _CGN;
IN_LDM int _MYID, _cache_size, _ldm_share_mode, _ldm_share_size;

LIBRARY int athread_get_id(int core) { return core < 0 ? _MYID : core; }
LIBRARY int athread_get_core(int id) { return id < 0 ? _PEN : id; }

LIBRARY int athread_get_id_(const int *core) { return athread_get_id(*core); }
LIBRARY int athread_get_core_(const int *id) { return athread_get_core(*id); }
LIBRARY int crts_smng_get_tid_(void) { return _PEN; }
LIBRARY int crts_smng_get_rid_(void) { return _ROW; }
LIBRARY int crts_smng_get_cid_(void) { return _COL; }
LIBRARY int crts_smng_get_cgn_(void) { return _CGN; }
SYNONYM(athread_get_tid_, crts_smng_get_tid_)
SYNONYM(athread_get_rid_, crts_smng_get_rid_)
SYNONYM(athread_get_cid_, crts_smng_get_cid_)
SYNONYM(athread_get_cgn_, crts_smng_get_cgn_)
