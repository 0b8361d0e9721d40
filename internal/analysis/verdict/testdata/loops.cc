// Each loop's line ends in its verdict, and in its clauses or a part of its reason.
#include <algorithm>
#include <iostream>
#include <vector>

struct Field {
  int n;
  std::vector<double> values;
  double &at(int i, int j) { return values[i * n + j]; }
};

template <typename T> T sum_of(const std::vector<T> &all) {
  T sum = 0;
  for (size_t i = 0; i < all.size(); i++) sum += all[i]; // parallel: reduction(+:sum)
  return sum;
}

void add_up(const double *x, int n, double &total) {
  for (int i = 0; i < n; i++) total += x[i]; // parallel: reduction(+:total)
}

template <typename Trip> void each(int n, Trip trip) {
  for (int i = 1; i < n; i++) trip(i); // unproved: another instance
}

int main(int argc, char **) {
  int n = 19 + argc;
  Field f{n, std::vector<double>(n * n)};
  std::vector<double> x(n, 1.0), y(n);
  for (int i = 0; i < n; i++) y[i] = std::max(x[i], 0.5); // parallel:
  for (int i = 1; i < n; i++) y[i] += y[i - 1]; // carried: carries
  for (int i = 0; i < n; i++) // parallel:
    for (int j = 0; j < n; j++) f.at(i, j) = x[i] * y[j]; // parallel:
  add_up(x.data(), n, y[0]);
  each(n, [&](int i) { y[i] = i; });
  if (argc > 1) each(n, [&](int i) { y[i] += y[i - 1]; });
  double most = 0, least = 9;
  for (int i = 0; i < n; i++) most = std::max(most, 2 * y[i]); // parallel: reduction(max:most)
  for (int i = 0; i < n; i++) least = std::min(y[i], least); // parallel: reduction(min:least)
  for (int i = 0; i < n; i++) x[i] = most = std::max(most, y[i] * y[i]); // carried: most carries
  for (int i = 0; i < n; i++) y.at(i) = x.at(i) + least; // parallel:
  for (double &one : y) one *= 2; // carried: iterator
  for (int i = 0; i < 2; i++) std::cout << sum_of(f.values) << '\n'; // io:
}
