// Each mistake is on the line that names it.
#include <swrun_tasks.h>

#include "check.h"

int x, y, terms[1000];

static void in_a_team(const char *mistake) {
  int local = 0;
  swrun_handle event = swrun_event("go");
  if (!strcmp(mistake, "missing_depend")) {
#pragma omp task depend(out : x)
    x = 1;
#pragma omp task depend(out : y)
    y = x; /* missing_depend */
  } else if (!strcmp(mistake, "missing_taskwait")) {
#pragma omp task shared(local)
    local = x + 1; /* missing_taskwait */
    for (int i = 0; i < 1000; i++) y += terms[i] * local;
  } else if (!strcmp(mistake, "cycle")) {
    swrun_attach(event);
#pragma omp task depend(out : x) /* cycle */
    x = 1;
    swrun_notify(event);
#pragma omp task depend(in : x)
    y = x;
  } else if (!strcmp(mistake, "never_fulfilled")) {
    omp_event_handle_t done;
#pragma omp task detach(done) /* never_fulfilled */
    x = 1;
  } else if (!strcmp(mistake, "bad_handle")) {
    swrun_graph_end(event); /* bad_handle */
  }
#pragma omp taskwait
}

int main(int argc, char **argv) {
  const char *mistake = argv[argc - 1];
  if (!strcmp(mistake, "left_at_exit")) {
    swrun_attach(swrun_event("go"));
#pragma omp target nowait /* left_at_exit */
    x = 1;
    return 0;
  }
  char copy[32];
  strcpy(copy, mistake);
#pragma omp target parallel
#pragma omp master
  in_a_team(copy);
}
