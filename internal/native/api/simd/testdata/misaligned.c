#include <simd.h>
#include <slave.h>

__thread_local char odd[3];
__thread_local double row[256] __attribute__((aligned(64)));
__thread_local volatile int one = 1;

void check(char *which) {
  double local[9] = {0};
  doublev8 v = 1, sum = 0;
  int pitch = 8 + one, n = 20 * one;
  switch (*which) {
  case 'l':
    simd_load(sum, row + one); /* load */
    break;
  case 's':
    for (int i = 0; i < n; i++)
      simd_store(v, row + i * pitch); /* stream */
    break;
  case 'g':
    for (int i = 0; i < n; i++)
      sum += *(doublev8 *)(row + i / (n - 1) * 4); /* gather */
    break;
  case 'u':
    simd_loadu(sum, (float *)row + one); /* unaligned */
    break;
  case 'p':
    *(int *)((short *)row + one) = 1; /* pointer */
    break;
  case 'r':
    for (int j = 0; j < n; j++)
      for (int i = 0; i < pitch; i++)
        sum += ((double *)((int *)row + j * pitch))[i]; /* rows */
    break;
  default:
    memcpy(local, (char *)row + one, sizeof *local);
    ((struct __attribute__((packed)) { char tag; long value; } *)row)[one].value = n;
    for (int i = 0; i < n; i++) {
      simd_loadu(v, row + i * pitch);
      if (i % 8 == 0)
        simd_store(v, row + i * pitch);
    }
    simd_load(sum, local + one - 1);
  }
  simd_store(sum, row + 8 * odd[0]);
}
