#include "thermostat.h"

static const char* skip_spaces(const char* text) {
  while (*text == ' ' || *text == '\t') ++text;
  return text;
}

static const char* read_number(const char* text, int* number) {
  text = skip_spaces(text);
  const int sign = *text == '-' ? -1 : 1;
  if (sign < 0) ++text;
  for (*number = 0; *text >= '0' && *text <= '9' && *number < 3000; ++text) {
    *number = *number * 10 + (*text - '0');
  }
  *number *= sign;
  return text;
}

static char* put_text(char* out, const char* text) {
  while (*text) *out++ = *text++;
  return out;
}

static char* put_tenths(char* out, int tenths) {
  char digits[12];
  int count = 0;
  if (tenths < 0) {
    *out++ = '-';
    tenths = -tenths;
  }
  do {
    digits[count++] = (char)('0' + tenths % 10);
    tenths /= 10;
  } while (tenths > 0 || count < 2);
  while (count > 0) {
    if (count == 1) *out++ = '.';
    *out++ = digits[--count];
  }
  return out;
}

static int median(const struct thermostat* state) {
  int16_t sorted[history_length] = {0};
  const int count = state->readings < history_length ? state->readings : history_length;
  for (int i = 0; i < count; ++i) {
    int j = i;
    for (; j > 0 && sorted[j - 1] > state->history[i]; --j) sorted[j] = sorted[j - 1];
    sorted[j] = state->history[i];
  }
  return sorted[count / 2];
}

static int wanted(const struct thermostat* state) {
  int tenths = 160;
  int latest = -1;
  for (int i = 0; i < slots; ++i) {
    const struct slot* slot = &state->schedule[i];
    if (slot->tenths != 0 && slot->minute <= state->minute && slot->minute > latest) {
      latest = slot->minute;
      tenths = slot->tenths;
    }
  }
  return tenths;
}

static void control(struct thermostat* state) {
  const int error = wanted(state) - median(state);
  state->integral += error;
  if (state->integral > 500) state->integral = 500;
  if (state->integral < -500) state->integral = -500;
  const int demand = 8 * error + state->integral / 4;
  if (demand > 20) state->heating = 1;
  if (demand < -20) state->heating = 0;
}

static unsigned checksum(const char* text, size_t length) {
  unsigned crc = 0xffff;
  for (size_t i = 0; i < length; ++i) {
    crc ^= (unsigned char)text[i];
    for (int bit = 0; bit < 8; ++bit) crc = crc & 1 ? (crc >> 1) ^ 0xa001 : crc >> 1;
  }
  return crc;
}

size_t obey(struct thermostat* state, const char* line, char* answer) {
  char* out = answer;
  int first, second, third;
  line = skip_spaces(line);
  const char command = *line;
  read_number(read_number(read_number(line + (command != 0), &first), &second), &third);
  switch (command) {
    case 'c':
      state->minute = (uint16_t)((unsigned)(first * 60 + second) % 1440);
      out = put_text(out, "clock set");
      break;
    case 'p':
      if (first < 0 || first >= slots || second < 0 || second > 23) {
        out = put_text(out, "no such slot or hour");
        break;
      }
      state->schedule[first] = (struct slot){(uint16_t)(second * 60), (int16_t)third};
      out = put_tenths(put_text(out, "planned "), third);
      break;
    case 'r':
      state->history[state->readings++ % history_length] = (int16_t)first;
      control(state);
      out = put_text(out, state->heating ? "heating" : "idle");
      break;
    case 's':
      out = put_tenths(put_text(out, "now "), median(state));
      out = put_tenths(put_text(out, ", wanted "), wanted(state));
      break;
    case 'z':
      for (int i = 0; i < slots; ++i) state->schedule[i].tenths = 0;
      out = put_text(out, "cleared");
      break;
    default:
      out = put_text(out, "unknown command");
  }
  const unsigned crc = checksum(answer, (size_t)(out - answer));
  out = put_text(out, " *");
  for (int shift = 12; shift >= 0; shift -= 4) *out++ = "0123456789abcdef"[crc >> shift & 15];
  return (size_t)(out - answer);
}
