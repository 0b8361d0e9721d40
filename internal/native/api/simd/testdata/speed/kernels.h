/* Kernels on square matrices, each from x and y into z. */
enum { SIDE = 1024, CPES = 64 };

extern double x[SIDE][SIDE], y[SIDE][SIDE], z[SIDE][SIDE];
