/* Calls of the SW26010pro that swrun does not serve. They compile, and end a run that reaches them. */
#ifndef SWRUN_CRTS_REFUSED_H
#define SWRUN_CRTS_REFUSED_H

#define SWRUN_REGISTER(name) swrun_refuse(name, "it does not model the machine's control registers")
#define SWRUN_UNCLEAR(name, what) swrun_refuse(name, "the vendor's manuals do not say " what)

#define RFPCR(...) SWRUN_REGISTER("RFPCR")
#define RFPCR0(...) SWRUN_REGISTER("RFPCR0")
#define RFPCR1(...) SWRUN_REGISTER("RFPCR1")
#define WFPCR(...) SWRUN_REGISTER("WFPCR")
#define SPEIO_REG_ADDR(...) ((unsigned long *)SWRUN_REGISTER("SPEIO_REG_ADDR"))
#define SPEIO_READ_REG(...) SWRUN_REGISTER("SPEIO_READ_REG")
#define SPEIO_WRITE_REG(...) SWRUN_REGISTER("SPEIO_WRITE_REG")
#define SPEIO_LDM_ADDR(...) \
  ((unsigned long *)swrun_refuse("SPEIO_LDM_ADDR", "offsets in LDM are not the vendor's here; use h2ldm"))
#define athread_get_slave_fd() ((int)SWRUN_REGISTER("athread_get_slave_fd"))
#define SLAVE_MAP_SPE_IO 0

#define CRTS_ssig_host(...) ((int)SWRUN_UNCLEAR("CRTS_ssig_host", "whether it waits for the MPE's handler"))
#define CRTS_sio_fwrite(...) SWRUN_UNCLEAR("CRTS_sio_fwrite", "in what order it writes, or whether it appends")
#define athread_res_init(...) ((int)SWRUN_UNCLEAR("athread_res_init", "what it does"))
#define athread_init_resource(...) ((int)SWRUN_UNCLEAR("athread_init_resource", "what it does"))

#endif
