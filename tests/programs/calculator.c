// A parser and a stack machine for arithmetic: switches, recursion and short-circuit conditions.
int printf(const char *, ...);
#define KEEP static __attribute__((noinline))

enum operation { NUMBER, ADD, SUBTRACT, MULTIPLY, DIVIDE, NEGATE, END };
struct code { unsigned char operation; int number; };
struct parser { const char *text; struct code *out; int errors; };

KEEP void sum(struct parser *parser);

static void emit(struct parser *parser, enum operation operation, int number) {
  parser->out->operation = operation;
  parser->out->number = number;
  parser->out++;
}

static char peek(struct parser *parser) {
  while (*parser->text == ' ' || *parser->text == '\t') parser->text++;
  return *parser->text;
}

KEEP void factor(struct parser *parser) {
  char first = peek(parser);
  if (first >= '0' && first <= '9') {
    int number = 0;
    while (*parser->text >= '0' && *parser->text <= '9') number = number * 10 + (*parser->text++ - '0');
    emit(parser, NUMBER, number);
  } else if (first == '-') {
    parser->text++;
    factor(parser);
    emit(parser, NEGATE, 0);
  } else if (first == '(') {
    parser->text++;
    sum(parser);
    if (peek(parser) == ')') parser->text++;
    else parser->errors++;
  } else {
    parser->errors++;
  }
}

KEEP void product(struct parser *parser) {
  factor(parser);
  for (char sign; (sign = peek(parser)) == '*' || sign == '/';) {
    parser->text++;
    factor(parser);
    emit(parser, sign == '*' ? MULTIPLY : DIVIDE, 0);
  }
}

KEEP void sum(struct parser *parser) {
  product(parser);
  for (char sign; (sign = peek(parser)) == '+' || sign == '-';) {
    parser->text++;
    product(parser);
    emit(parser, sign == '+' ? ADD : SUBTRACT, 0);
  }
}

KEEP int evaluate(const struct code *code) {
  int stack[32], top = -1;
  for (;; code++) switch (code->operation) {
    case NUMBER: stack[++top] = code->number; break;
    case ADD: top--, stack[top] += stack[top + 1]; break;
    case SUBTRACT: top--, stack[top] -= stack[top + 1]; break;
    case MULTIPLY: top--, stack[top] *= stack[top + 1]; break;
    case DIVIDE: top--, stack[top] = stack[top + 1] ? stack[top] / stack[top + 1] : 0; break;
    case NEGATE: stack[top] = -stack[top]; break;
    default: return top == 0 ? stack[0] : code->operation;
  }
}

int main(void) {
  static const char *const lines[] = {"1 + 2 * 3", "-(40 - 2) / 19", "((7)) * (8 - -9) - 100 / 0", "2 *"};
  for (int line = 0; line < 4; line++) {
    struct code code[64];
    struct parser parser = {lines[line], code, 0};
    sum(&parser);
    emit(&parser, END, 0);
    printf("%d\n", parser.errors ? -1 : evaluate(code));
  }
  return 0;
}
