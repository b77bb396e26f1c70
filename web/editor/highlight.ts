// Colours IR and MIR one line at a time, so the cost does not grow with the text.

import { RangeSetBuilder } from "@codemirror/state";
import { Decoration, type DecorationSet, type EditorView, ViewPlugin } from "@codemirror/view";

/** Past this column a line is data, not code to read. */
const LONGEST_LINE = 2000;

const NAME = String.raw`(?:[-\w.$]+|"[^"]*")`;

/** In order of precedence. Each name is the `tok-` class in editor.css. */
const PATTERNS = {
  comment: String.raw`;.*|^\s*#(?!\d|dbg_).*|/\*.*?\*/`,
  label: String.raw`^\s*bb\.\d[-\w.$]*|^${NAME}:(?=\s*(?:;|$))|%bb\.\d[-\w.$]*|(?<=\blabel )%${NAME}`,
  key: String.raw`^[\s-]*[A-Za-z][\w-]*:(?=\s|$)`,
  string: 'c?"[^"]*"?',
  local: `%${NAME}`,
  global: `@${NAME}`,
  register: String.raw`\$${NAME}`,
  metadata: String.raw`![-\w.$]*|#\w+`,
  type: String.raw`\b(?:[isp]\d+|ptr|void|half|bfloat|float|double|fp128|x86_fp80|ppc_fp128|label|token|metadata)\b`,
  number: String.raw`-?\b(?:0x[\dA-Za-z]+|\d+(?:\.\d+(?:e[-+]?\d+)?)?)\b|\b(?:true|false|null|undef|poison|zeroinitializer)\b`,
  keyword: String.raw`[A-Za-z_][-\w.]*`,
};

const KINDS = Object.keys(PATTERNS);
const TOKEN = new RegExp(`(${Object.values(PATTERNS).join(")|(")})`, "g");
const MARKS = new Map([...KINDS, "opcode"].map((kind) => [kind, Decoration.mark({ class: `tok-${kind}` })]));

/** Words that may stand where the opcode is expected. */
const BEFORE_OPCODE = new Set(
  `tail musttail notail frame-setup frame-destroy nsw nuw nusw exact disjoint nneg samesign inbounds nnan ninf
  nsz arcp contract afn reassoc nofpexcept nomerge unpredictable noconvergent`.split(/\s+/),
);

/** Where the opcode may start: after the results, or at the start of a line without any. */
function opcodeColumn(line: string): number {
  return /^[^=;"]*?[%$](?:"[^"]*"|[^=;"@])*? = /.exec(line)?.[0].length ?? 0;
}

function colour(view: EditorView): DecorationSet {
  const builder = new RangeSetBuilder<Decoration>();
  for (const block of view.viewportLineBlocks) {
    const line = view.state.doc.lineAt(block.from);
    const text = line.text.slice(0, LONGEST_LINE);
    let opcodeFrom = text.startsWith("define") ? 0 : opcodeColumn(text);
    for (const token of text.matchAll(TOKEN)) {
      let kind = KINDS.find((_, index) => token[index + 1] !== undefined) ?? "keyword";
      if (token.index >= opcodeFrom && !BEFORE_OPCODE.has(token[0])) {
        if (kind === "keyword") kind = "opcode";
        opcodeFrom = Number.POSITIVE_INFINITY;
      }
      const mark = MARKS.get(kind);
      if (mark) builder.add(line.from + token.index, line.from + token.index + token[0].length, mark);
    }
  }
  return builder.finish();
}

export const highlighting = ViewPlugin.define(
  (view) => ({
    decorations: colour(view),
    update(update) {
      if (update.docChanged || update.viewportChanged) this.decorations = colour(update.view);
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);
