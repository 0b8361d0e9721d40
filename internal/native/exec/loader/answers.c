//go:build linux && (amd64 || arm64)

// Answers that are known beforehand, so that a fiber need not switch back for them.
#include "loader.h"

enum { ANSWER_WORDS = sizeof ((struct swrun_answer *)0)->trace / sizeof(uint64_t) };

static const struct swrun_answer *next, *end;

// The program's swrun_trace, and what it held when the fiber was resumed.
static struct cursor {
  uint64_t *next, *limit;
} *cursor, start;

size_t swrun_resume_answering(struct swrun_context *context, struct swrun_self *self, uint64_t trace,
                              const struct swrun_start *call, const struct swrun_answer *answers, size_t count) {
  if (call) swrun_prepare(context, call);
  next = answers;
  end = answers + count;
  cursor = (struct cursor *)trace;
  start = *cursor;
  swrun_resume(context, self, true);
  size_t given = next - answers;
  next = end = NULL;
  return given;
}

bool swrun_answer_at_once(struct swrun_context *context) {
  if (next == end || context->slack_open || cursor->next != start.next + next->words) return false;
  uint64_t differs = (context->name ^ next->name) | (context->caller ^ next->caller) |
                     (context->caller_sp ^ next->caller_sp);
  const volatile uint64_t *args = (uint64_t *)context->args; // word by word, as they have just been stored
  differs |= args[0] | args[1] | args[2] | args[3] | args[4] | args[5] | args[6] | args[7];
  for (uint64_t i = 0; i < next->words; i++) differs |= start.next[i] ^ next->trace[i];
  if (differs) return false;
  for (volatile uint64_t *word = start.next; word < start.next + ANSWER_WORDS; word++) *word = 0; // memset is slower
  *cursor = start;
  context->result = next++->result;
  return true;
}
