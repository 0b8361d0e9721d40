double twice(double x) { return 2 * x; }

void smooth(double *to, const double *from, int n) {
  for (int j = 1; j < n; j++) // parallel:
    to[j] = from[j] + from[j - 1];
}
