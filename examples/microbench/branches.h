/* What a taken branch and a wrong guess cost. Both sides time them. */
enum core_case { BRANCH, MISPREDICT, VECTOR_DIV, VECTOR_SQRT, CORE_CASES };
enum { TOSSES = 8192 };

/* The cycles of a trip that holds two dependent integer instructions. */
static double time_branch(unsigned long (*clock)(void)) {
  volatile unsigned long whole = 1000003;
  unsigned long n = whole, a = whole, b = whole, start = clock();
  for (int trip = 0; trip < 8 * TOSSES; trip++) n = (n + a) ^ b;
  whole = n;
  return (double)(clock() - start) / (8 * TOSSES);
}

/* The store keeps the compiler from turning the branch into a select. */
__attribute__((noipa)) static void mark_heads(const char *tosses, char *marks) {
  for (int i = 0; i < TOSSES; i++)
    if (tosses[i]) marks[i] = 1;
}

/* Half of all random tosses are guessed wrong, and hardly any of sorted ones. */
static double time_mispredict(unsigned long (*clock)(void)) {
  char tosses[TOSSES], marks[TOSSES];
  unsigned long cycles[2], random = 1;
  for (int sorted = 0; sorted < 2; sorted++) {
    for (int i = 0; i < TOSSES; i++) {
      random = random * 6364136223846793005UL + 1;
      tosses[i] = sorted ? i < TOSSES / 2 : (int)(random >> 63);
      marks[i] = 0;
    }
    unsigned long start = clock();
    mark_heads(tosses, marks);
    cycles[sorted] = clock() - start;
  }
  double wrong = ((double)cycles[0] - cycles[1]) / (TOSSES / 2);
  return wrong > 0.5 ? wrong : 0.5;
}
