// A thermostat that takes commands as lines of text. It needs no C library.
#ifndef THERMOSTAT_H
#define THERMOSTAT_H

#include <stddef.h>
#include <stdint.h>

enum { slots = 6, history_length = 16 };

struct slot {
  uint16_t minute;
  int16_t tenths;
};

struct thermostat {
  struct slot schedule[slots];
  int16_t history[history_length];
  uint16_t minute;
  uint8_t readings;
  uint8_t heating;
  int32_t integral;
};

// Writes the answer to one command, of at most 64 characters, and returns its length.
size_t obey(struct thermostat* state, const char* line, char* answer);

#endif
