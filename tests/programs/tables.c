// A hash table, a heap and matrices: loads through structures, and stores that may alias them.
int printf(const char *, ...);
#define KEEP static __attribute__((noinline))

struct slot { unsigned key; short count; char used; };
struct table { struct slot *slots; unsigned mask, size, probes; };
struct heap { long *items; int size; };

KEEP struct slot *find(struct table *table, unsigned key) {
  unsigned at = key * 2654435761u >> 16 & table->mask;
  while (table->slots[at].used && table->slots[at].key != key) {
    table->probes++;
    at = (at + 1) & table->mask;
  }
  return &table->slots[at];
}

KEEP void count(struct table *table, unsigned key) {
  struct slot *slot = find(table, key);
  if (!slot->used) {
    slot->used = 1;
    slot->key = key;
    slot->count = 0;
    table->size++;
  }
  slot->count++;
  if (slot->count > 100) slot->count = 100;
}

KEEP void push(struct heap *heap, long item) {
  int at = heap->size++;
  for (; at > 0 && heap->items[(at - 1) / 2] > item; at = (at - 1) / 2) heap->items[at] = heap->items[(at - 1) / 2];
  heap->items[at] = item;
}

KEEP long pop(struct heap *heap) {
  long least = heap->items[0], last = heap->items[--heap->size];
  int at = 0;
  while (2 * at + 1 < heap->size) {
    int child = 2 * at + 1;
    if (child + 1 < heap->size && heap->items[child + 1] < heap->items[child]) child++;
    if (heap->items[child] >= last) break;
    heap->items[at] = heap->items[child];
    at = child;
  }
  heap->items[at] = last;
  return least;
}

KEEP void multiply(unsigned *restrict out, const unsigned *left, const unsigned *right, int size) {
  for (int row = 0; row < size; row++)
    for (int column = 0; column < size; column++) {
      out[row * size + column] = 0;
      for (int k = 0; k < size; k++) out[row * size + column] += left[row * size + k] * right[k * size + column];
    }
}

KEEP void sort(unsigned *first, unsigned *end) {
  for (unsigned *next = first + 1; next != end; next++)
    for (unsigned *at = next; at != first && at[-1] > at[0]; at--) {
      unsigned held = at[0];
      at[0] = at[-1];
      at[-1] = held;
    }
}

int main(void) {
  static struct slot slots[512];
  static long items[512];
  static unsigned grid[144], square[144];
  struct table table = {slots, 511, 0, 0};
  struct heap heap = {items, 0};
  for (unsigned n = 0; n < 2000; n++) count(&table, n * n % 311);
  for (int at = 511; at >= 0; at--)
    if (slots[at].used) push(&heap, (long)slots[at].count * slots[at].key);
  for (int at = 0; at < 144 && heap.size > 0; at++) grid[at] = pop(&heap);
  multiply(square, grid, grid, 12);
  sort(square, square + 144);
  printf("%u %u %u\n", table.size, table.probes, square[72]);
  return 0;
}
