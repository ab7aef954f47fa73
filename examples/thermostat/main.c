// Plays a morning to the thermostat.
#include <stdio.h>

#include "thermostat.h"

int main(void) {
  static const char* const lines[] = {"p 0 6 205", "p 1 9 170", "p 7 1 1", "c 6 30", "r 181",
                                      "r -12",     "r 187",     "s",       "c 9 5",  "r 240",
                                      "r 236",     "r 231",     "r 229",   "s",      "z",
                                      "s",         "?"};
  static struct thermostat state;
  for (size_t i = 0; i < sizeof lines / sizeof *lines; ++i) {
    char answer[64];
    const size_t length = obey(&state, lines[i], answer);
    printf("%-10s %.*s\n", lines[i], (int)length, answer);
  }
  return 0;
}
