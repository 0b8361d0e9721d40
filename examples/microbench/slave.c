/* The CPEs' side of the micro-benchmarks. */
#include <crts.h>

#include "bench.h"
#include "chains.h"

__uncached long counter;
__thread_local char buffer[LARGEST] __attribute__((aligned(128)));
__thread_local crts_rply_t sent, arrived;
__thread_local void *volatile beacon;

static unsigned long now(void) { return CRTS_stime_cycle(); }

/* Fetches the job, and starts all CPEs together. */
static struct job begin(struct job *in_memory) {
  struct job job;
  CRTS_dma_get(&job, in_memory, sizeof job);
  sent = arrived = 0;
  CRTS_ssync_array();
  return job;
}

/* The barrier keeps the put from disturbing those who still measure. */
static void end(double cycles) {
  CRTS_ssync_array();
  CRTS_dma_put(&results[CRTS_tid], &cycles, sizeof cycles);
}

void nothing(void *unused) { (void)unused; }

void dma(struct job *in_memory) {
  const struct job job = begin(in_memory);
  char *slot = job.memory + CRTS_tid * job.pitch + job.offset;
  double cycles = 0;
  if (CRTS_tid < job.cpes && job.put) TIME(cycles, now, job.repeats, CRTS_dma_put(slot, buffer, job.bytes));
  else if (CRTS_tid < job.cpes) TIME(cycles, now, job.repeats, CRTS_dma_get(buffer, slot, job.bytes));
  end(cycles);
}

#define SEND(to) CRTS_rma_iput(buffer, &sent, job.bytes, to, buffer + LARGEST_RMA, &arrived)

void ping_pong(struct job *in_memory) {
  const struct job job = begin(in_memory);
  double cycles = 0;
  int round = 0;
  if (CRTS_tid == job.from)
    TIME(cycles, now, job.repeats,
         (round++, SEND(job.to), CRTS_rma_wait_value(&sent, round), CRTS_rma_wait_value(&arrived, round)));
  else if (CRTS_tid == job.to)
    TIME(cycles, now, job.repeats,
         (round++, CRTS_rma_wait_value(&arrived, round), SEND(job.from), CRTS_rma_wait_value(&sent, round)));
  end(cycles / 2);
}

void rma_stream(struct job *in_memory) {
  const struct job job = begin(in_memory);
  double cycles = 0;
  int puts = 0;
  if (CRTS_tid == 0) /* the method includes the control of this loop */
    TIME(cycles, now, job.repeats, {
      int unsent = job.window;
      do SEND(1);
      while (--unsent);
      CRTS_rma_wait_value(&sent, puts += job.window);
    });
  else if (CRTS_tid == 1)
    CRTS_rma_wait_value(&arrived, (job.repeats + UNROLLED - 1) / UNROLLED * UNROLLED * job.window);
  end(cycles);
}

/* The address of one's own variable in another CPE's LDM. */
static void *remote(volatile void *own, int cpe) { return (void *)((uintptr_t)own | (uintptr_t)cpe << 20 | 1UL << 45); }

static double time_wait(const struct job job) {
  void **p = job.which == REMOTE ? remote(&beacon, CRTS_tid ^ 1) : job.memory + CRTS_tid * job.pitch;
  double cycles;
  switch (job.which) {
  case ATOMIC: TIME(cycles, now, job.repeats, atomic_inc1_l(&counter)); break;
  case FLUSH: TIME(cycles, now, job.repeats, flush_slave_cache()); break;
  case BARRIER: TIME(cycles, now, job.repeats, CRTS_ssync_array()); break;
  default: TIME(cycles, now, job.repeats, p = *p);
  }
  return p ? cycles : 0;
}

void wait_for(struct job *in_memory) {
  beacon = remote(&beacon, CRTS_tid);
  const struct job job = begin(in_memory);
  end(CRTS_tid < job.cpes ? time_wait(job) : 0);
}

void chain(struct job *in_memory) {
  const struct job job = begin(in_memory);
  end(CRTS_tid == 0 ? time_chain(job.which, job.repeats, now) : 0);
}
