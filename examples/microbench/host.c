/* Measures an SW26010pro, and writes the CSV files that swrun calibrate reads. */
#include <crts.h>

#include "bench.h"
#include "chains.h"
#include "files.h"

extern void SLAVE_FUN(nothing)(), SLAVE_FUN(dma)(), SLAVE_FUN(ping_pong)(), SLAVE_FUN(rma_stream)(),
    SLAVE_FUN(wait_for)(), SLAVE_FUN(chain)();

#define EACH(variable, ...) \
  for (const int list[] = {__VA_ARGS__}, *at = list; at < list + sizeof list / sizeof *list && (variable = *at, 1); \
       at++)

/* Runs a kernel on the job, and gives the most cycles that any CPE measured. */
#define MEASURE(kernel) (athread_spawn(kernel, &job), athread_join(), slowest())

double results[CPES];
static struct job job;
static int effort = 1;

static unsigned long now(void) { return CRTS_time_cycle(); }

static double slowest(void) {
  double most = 0;
  for (int cpe = 0; cpe < CPES; cpe++) most = results[cpe] > most ? results[cpe] : most;
  return most;
}

static void dma_case(FILE *out) {
  job.repeats = effort * (job.bytes > 4096 ? 16 : 48);
  fprintf(out, "%s,%d,%d,%d,%.1f\n", job.put ? "put" : "get", job.cpes, job.bytes, job.offset, MEASURE(dma));
}

static void dma(void) {
  FILE *out = create("sw26010pro-dma.csv", "op,cpes,bytes,offset,cycles");
  job.pitch = LARGEST + 128;
  job.memory = or_fail(libc_aligned_malloc(CPES * job.pitch), "malloc");
  EACH(job.put, 0, 1) {
    job.offset = 0;
    EACH(job.cpes, 1, 64) EACH(job.bytes, 8, 64, 128, 256, 1024, 4096, 16384, 65536, LARGEST) dma_case(out);
    EACH(job.cpes, 2, 8) EACH(job.bytes, 128, 256, 4096, 65536, LARGEST) dma_case(out);
    EACH(job.cpes, 16) EACH(job.bytes, 8, 128) dma_case(out); /* the fewest that fill clusters */
    EACH(job.offset, 4, 64, 124) EACH(job.cpes, 1, 64) EACH(job.bytes, 64, 128, 256, 4096) dma_case(out);
  }
  libc_aligned_free(job.memory);
  finish(out);
}

static void rma(void) {
  FILE *out = create("sw26010pro-rma-latency.csv", "from,to,bytes,cycles");
  job.repeats = effort * 48;
  EACH(job.from, 0, 1) EACH(job.to, 1, 2, 7, 63) EACH(job.bytes, 8, 256, 4096)
    if (job.from != job.to) fprintf(out, "%d,%d,%d,%.1f\n", job.from, job.to, job.bytes, MEASURE(ping_pong));
  finish(out);

  out = create("sw26010pro-rma-bandwidth.csv", "bytes,window,bytes_per_cycle");
  job.repeats = effort * 16;
  EACH(job.bytes, 8, 64, 128, 256, 1024, 4096, 16384, 32768, LARGEST_RMA) EACH(job.window, 1, UNROLLED)
    fprintf(out, "%d,%d,%.5g\n", job.bytes, job.window, job.window * job.bytes / MEASURE(rma_stream));
  finish(out);
}

/* Links each CPE's lines into a ring, in an order that no prefetcher follows. */
static char *link_lines(char *memory) {
  for (long cpe = 0; cpe < CPES; cpe++)
    for (long line = 0; line < LINES; line++)
      *(char **)(memory + (cpe * LINES + line) * LINE) = memory + (cpe * LINES + (line * 37 + 1) % LINES) * LINE;
  return memory;
}

static void waits(void) {
  static const char *const names[WAITS] = {"miss", "uncached", "remote", "atomic", "flush", "barrier"};
  FILE *out = create("sw26010pro-latency.csv", "latency,cpes,cycles");
  job.pitch = LINES * LINE;
  job.repeats = effort * 128;
  char *cached = link_lines(or_fail(libc_aligned_malloc(CPES * job.pitch), "malloc"));
  char *uncached = link_lines(or_fail(libc_uncached_malloc(CPES * job.pitch), "malloc"));
  for (job.which = 0; job.which < WAITS; job.which++) {
    job.memory = job.which == UNCACHED ? uncached : cached;
    EACH(job.cpes, 1, 8, 32, 64)
    if (job.which != BARRIER || job.cpes == CPES)
      fprintf(out, "%s,%d,%.1f\n", names[job.which], job.cpes, MEASURE(wait_for));
  }
  double cycles;
  TIME(cycles, now, effort * 16, (athread_spawn(nothing, 0), athread_join()));
  fprintf(out, "spawn,%d,%.1f\n", CPES, cycles);
  finish(out);
}

static void instructions(void) {
  static const char *const names[INSTRUCTIONS] = {"int", "int_mul", "int_div", "load", "float", "div", "sqrt"};
  FILE *out = create("sw26010pro-instructions.csv", "core,instruction,cycles");
  job.repeats = effort * 16384;
  for (job.which = 0; job.which < INSTRUCTIONS; job.which++) {
    fprintf(out, "cpe,%s,%.2f\n", names[job.which], MEASURE(chain));
    fprintf(out, "mpe,%s,%.2f\n", names[job.which], time_chain(job.which, job.repeats, now));
  }
  finish(out);
}

int main(int argc, char **argv) {
  if (argc > 1) effort = atoi(argv[1]);
  if (argc > 2 || effort < 1 || effort > 10000) {
    fprintf(stderr, "usage: %s [EFFORT], from 1 to 10000\n", argv[0]);
    return 2;
  }
  CRTS_init();
  dma();
  rma();
  waits();
  instructions();
  puts("Next: swrun calibrate sw26010pro-*.csv -o mine.toml");
  return 0;
}
