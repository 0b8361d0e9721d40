/* What the MPE and the CPEs tell each other. */
enum { CPES = 64, LINE = 256, LARGEST = 128 << 10, LARGEST_RMA = LARGEST / 2 };

/* A CPE's lines for pointer chasing are four times its cache, so every lap misses. */
enum { LINES = 512 };

/* Timed loops repeat their body this often, so that the loop itself does not show. */
enum { UNROLLED = 16 };
#define TWICE(statement) statement; statement
#define UNROLL(statement) TWICE(TWICE(TWICE(TWICE(statement))))

/* Sets cycles to the mean of a statement, by the given clock. */
#define TIME(cycles, clock, repeats, statement)                      \
  do {                                                               \
    int trips = ((repeats) + UNROLLED - 1) / UNROLLED, left = trips; \
    unsigned long start = clock();                                   \
    do { UNROLL(statement); } while (--left);                        \
    cycles = (double)(clock() - start) / (trips * UNROLLED);         \
  } while (0)

enum wait { MISS, UNCACHED, REMOTE, ATOMIC, FLUSH, BARRIER, WAITS };

/* The case to run. Each kernel reads the fields that it needs. */
struct job {
  int repeats, cpes, bytes, put, offset, from, to, window, which;
  char *memory;
  long pitch; /* between the CPEs' parts of memory */
};

/* What each CPE measured, or 0. */
extern double results[CPES];
