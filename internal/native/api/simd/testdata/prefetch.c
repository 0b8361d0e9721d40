enum { LENGTH = 1 << 20 };
float x[LENGTH];

int main(void) {
  float sum = 0;
  for (int i = 0; i < LENGTH; i++)
    sum += x[i];
  return sum != 0;
}
