//go:build linux && (amd64 || arm64)

// What swrun debug's script for gdb reads, and where it stops. Go fills the texts.
#include "mistakes.h"

char swrun_places[SWRUN_PLACES][SWRUN_PLACE_BYTES];
char swrun_finding[SWRUN_FINDING_BYTES];

__attribute__((noipa)) void swrun_stop_at_finding(void) { swrun_finding[0] = 0; }

__attribute__((noipa)) void swrun_stop_at_mistake(uint64_t description) { (void)description; }
