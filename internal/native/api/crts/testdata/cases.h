/* A test program is a table of kernels, and its first argument names one. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(condition) ((condition) ? (void)0 : (printf("%s:%d: not %s\n", __FILE__, __LINE__, #condition), exit(1)))
#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

enum { CPES = 64, N = 64 };

/* in[i][j] is N * i + j, and out starts as zeros. */
extern long in[CPES][N], out[6 * CPES][N];
