#include <swrun.h>
#include <unistd.h>

int main(void) {
  sleep(100);
  for (int i = 0; i < 3; i++) {
    swrun_start();
    sleep(1);
    swrun_stop();
    sleep(10);
  }
}
