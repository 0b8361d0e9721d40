// Each region shares one piece of scratch; the vector's parts are properly apart.
#include <cstdio>
#include <cstring>
#include <vector>

char buffer[100], name[100], text[100] = "a name of some length";
size_t length = 77;

int main() {
  std::vector<double> a(4096, 1);
  double last = 0;
#pragma omp target parallel for
  for (int i = 0; i < 4096; i++) {
    last = a[i] * 3; // scalar
    a[i] = last * last;
  }
#pragma omp target parallel
  std::memcpy(buffer, text, length); // copy
#pragma omp target parallel
  std::strcpy(name, text); // string
  std::printf("%g %s %s\n", a[7], buffer, name);
}
