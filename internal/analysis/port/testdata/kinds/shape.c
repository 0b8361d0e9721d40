#include <math.h>

double shape(double x) { return exp(-x * 1e-4) + sqrt(x); }
