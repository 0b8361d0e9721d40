// Every CPE is suspended in a static's initialiser, and in a catch block.
#include <cstdio>
#include <omp.h>
#include <unistd.h>

#pragma omp declare target
int made;

struct Table {
  int value;
  Table() : value(++made + 1) { usleep(1000); }
};

int lookup() {
  static Table table;
  return table.value;
}

int rethrown(int id) {
  try {
    try {
      throw id;
    } catch (int) {
      usleep(1000 + id);
      throw;
    }
  } catch (int caught) {
    return caught;
  }
}
#pragma omp end declare target

int main() {
  int sum = 0, right = 0;
#pragma omp target parallel reduction(+ : sum, right) map(sum, right)
  {
    sum += lookup();
    right += rethrown(omp_get_thread_num()) == omp_get_thread_num();
  }
  std::printf("%d %d %d\n", made, sum, right);
}
