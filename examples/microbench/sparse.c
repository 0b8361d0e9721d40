/* Built with -O0, to measure what unoptimised code costs. */
void sparse_product(int rows, const int *offsets, const int *columns, const double *values, const double *x,
                    double *b) {
  for (int i = 0; i < rows; i++) {
    int first = offsets[i], length = offsets[i + 1] - offsets[i];
    double sum = 0;
    for (int e = 0; e < length; e++) sum += values[first + e] * x[columns[first + e]];
    b[i] = sum;
  }
}
