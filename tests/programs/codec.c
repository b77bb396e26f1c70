// Checksums and small encodings: shifts, masks and counted loops.
int printf(const char *, ...);
typedef unsigned char byte;
#define KEEP static __attribute__((noinline))

static unsigned crc_table[256];

KEEP void make_crc_table(void) {
  for (unsigned index = 0; index < 256; index++) {
    unsigned crc = index;
    for (int bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xEDB88320u ^ crc >> 1 : crc >> 1;
    crc_table[index] = crc;
  }
}

KEEP unsigned crc32(const byte *data, int length) {
  unsigned crc = ~0u;
  for (int at = 0; at < length; at++) crc = crc_table[(crc ^ data[at]) & 255] ^ crc >> 8;
  return ~crc;
}

KEEP int put_varint(byte *out, unsigned value) {
  int length = 0;
  for (; value > 127; value >>= 7) out[length++] = value | 128;
  out[length++] = value;
  return length;
}

KEEP unsigned get_varint(const byte **cursor) {
  unsigned value = 0;
  for (int shift = 0; shift < 35; shift += 7) {
    value |= (unsigned)(**cursor & 127) << shift;
    if (*(*cursor)++ < 128) break;
  }
  return value;
}

KEEP int put_utf8(byte *out, unsigned point) {
  if (point < 0x80) return out[0] = point, 1;
  if (point < 0x800) return out[0] = 0xC0 | point >> 6, out[1] = 0x80 | (point & 63), 2;
  out[0] = 0xE0 | (point >> 12 & 15);
  out[1] = 0x80 | (point >> 6 & 63);
  out[2] = 0x80 | (point & 63);
  return 3;
}

KEEP int run_lengths(byte *out, const byte *data, int length) {
  int written = 0;
  for (int at = 0; at < length;) {
    int run = 1;
    while (at + run < length && run < 255 && data[at + run] == data[at]) run++;
    out[written++] = run;
    out[written++] = data[at];
    at += run;
  }
  return written;
}

int main(void) {
  static byte plain[1024], packed[2048];
  int length = 0;
  make_crc_table();
  for (unsigned value = 1; value < 1u << 30; value *= 3) length += put_varint(plain + length, value);
  unsigned sum = 0;
  for (const byte *cursor = plain; cursor < plain + length;) sum += get_varint(&cursor);
  for (unsigned point = 5; point < 60000; point += 997) length += put_utf8(plain + length, point);
  printf("%u %u\n", sum, crc32(packed, run_lengths(packed, plain, length)));
  return 0;
}
