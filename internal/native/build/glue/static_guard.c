// The guards of C++'s local statics. A fiber can be suspended in an initialiser,
// and libstdc++ would then have the next one wait on the same host thread.
#include "call.h"

int __wrap___cxa_guard_acquire(char *guard) { return swrun_call("guard.acquire", guard); }
void __wrap___cxa_guard_release(char *guard) { swrun_call("guard.release", guard, 1); }
void __wrap___cxa_guard_abort(char *guard) { swrun_call("guard.release", guard, 0); }
