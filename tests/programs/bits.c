// Masks, shifts, narrow integers and short loops: code in which many bits are known.
int printf(const char *, ...);

unsigned pack(unsigned red, unsigned green, unsigned blue) {
  return (red & 0xf8) << 8 | (green & 0xfc) << 3 | (blue & 0xff) >> 3;
}

int clamp(int x, int scale) {
  int scaled = (signed char)x * (scale & 7);
  return scaled < -100 ? -100 : scaled > 100 ? 100 : scaled;
}

unsigned shuffle(unsigned state, unsigned rounds) {
  unsigned sum = 1;
  for (unsigned i = 0; i < (rounds & 15) * 4; i += 4) {
    state = state << 5 ^ state >> 3;
    sum ^= (state & 0x30) + (i << 8);
    if ((unsigned short)state < 1000) return (unsigned short)state >> 2;
  }
  return sum;
}

int main(void) {
  printf("%u\n", pack(200, 100, 50) + clamp(77, 3) + shuffle(0x12345678, 9));
  return 0;
}
