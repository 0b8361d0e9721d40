// The memory that GCC asks for behind task reductions, scans and conditional
// lastprivates. Its own code does the arithmetic.
#include <stdlib.h>
#include <string.h>

#include "omp_glue.h"

// GCC's description of a construct's task reductions.
struct reductions {
  uintptr_t count, bytes_per_thread;
  uintptr_t start; // it holds the alignment until the memory is allocated
  uintptr_t allocator;
  struct reductions *outer;
  uintptr_t unused, end;
  struct variable {
    uintptr_t original, offset, unused;
  } variables[];
};

enum { ALIGNMENT = 64 };

static void *zeroed(size_t bytes, size_t alignment) {
  void *memory = aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
  if (!memory) abort();
  return memset(memory, 0, bytes);
}

static void place(struct reductions *r, void *memory, int threads) {
  r->start = (uintptr_t)memory;
  r->end = r->start + threads * r->bytes_per_thread;
}

static void push(struct reductions *r) {
  r->outer = (struct reductions *)THREAD_REDUCTIONS;
  THREAD_REDUCTIONS = (uintptr_t)r;
}

void swrun_allocate_reductions(uintptr_t *reductions, int threads) {
  struct reductions *r = (struct reductions *)reductions;
  place(r, zeroed(threads * r->bytes_per_thread, r->start), threads);
}

void GOMP_taskgroup_reduction_register(uintptr_t *reductions) {
  swrun_allocate_reductions(reductions, team_size());
  push((struct reductions *)reductions);
}

void GOMP_taskgroup_reduction_unregister(struct reductions *r) {
  if (THREAD_REDUCTIONS == (uintptr_t)r) THREAD_REDUCTIONS = (uintptr_t)r->outer;
  free((void *)r->start);
}

// An address is either the original variable's, or that of some thread's copy.
static struct variable *find(struct reductions *r, uintptr_t address) {
  bool is_copy = r->start <= address && address < r->end;
  for (struct variable *v = r->variables; v < r->variables + r->count; v++)
    if (is_copy ? v->offset == (address - r->start) % r->bytes_per_thread : v->original == address) return v;
  return NULL;
}

// Turns each address into that of the thread's copy, and appends the first few originals.
void GOMP_task_reduction_remap(size_t count, size_t originals, uintptr_t *addresses) {
  int thread = thread_number();
  for (size_t i = 0; i < count; i++) {
    struct reductions *r = (struct reductions *)THREAD_REDUCTIONS;
    struct variable *v = NULL;
    for (; r; r = r->outer) {
      v = find(r, addresses[i]);
      if (v) break;
    }
    if (!v) swrun_call("omp.no-reduction");
    addresses[i] = r->start + thread * r->bytes_per_thread + v->offset;
    if (i < originals) addresses[count + i] = v->original;
  }
}

static void *zeroed_for_team(size_t bytes, size_t alignment) {
  bool first = thread_number() == 0;
  return (void *)swrun_call("omp.broadcast", first, first ? zeroed(bytes, alignment) : NULL);
}

// A loop's memory comes after the number of threads that have left it. *memory holds its size at first.
void swrun_share_scratch(uintptr_t *reductions, void **memory) {
  struct reductions *r = (struct reductions *)reductions;
  if (r) {
    place(r, zeroed_for_team(team_size() * r->bytes_per_thread, r->start), team_size());
    push(r);
  }
  if (memory) {
    THREAD_LOOP_MEMORY = (uintptr_t)zeroed_for_team(ALIGNMENT + (uintptr_t)*memory, ALIGNMENT);
    *memory = (char *)THREAD_LOOP_MEMORY + ALIGNMENT;
  }
}

void swrun_leave_loop_memory(void) {
  int *left = (int *)THREAD_LOOP_MEMORY;
  THREAD_LOOP_MEMORY = 0;
  if (!left) return;
  int threads = team_size(); // other threads may run during this call
  ++*left;
  if (*left == threads) free(left);
}

void GOMP_scope_start(uintptr_t *reductions) { swrun_share_scratch(reductions, NULL); }

void GOMP_workshare_task_reduction_unregister(void) {
  struct reductions *r = (struct reductions *)THREAD_REDUCTIONS;
  THREAD_REDUCTIONS = (uintptr_t)r->outer;
  swrun_call("omp.barrier");
  if (thread_number() == 0) free((void *)r->start);
}
