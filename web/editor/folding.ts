import { foldService } from "@codemirror/language";

/** The line that opens each kind of region, and the first line that is no longer part of it. */
const REGIONS = [
  { opens: /^\s*define\b/, closes: /^\s*(?:\}|define\b)/ },
  { opens: /^name:\s+\S/, closes: /^(?:\.\.\.|---)/ },
  { opens: /^--- \|/, closes: /^(?:\.\.\.|---)/ },
  { opens: /^# Machine code for function/, closes: /^# End machine code/ },
  { opens: /^\s*bb\.\d/, closes: /^\s*bb\.\d|^\S/ },
  { opens: /^\s*(?:[-\w.$]+|"[^"]*"):\s*(?:;|$)/, closes: /^\s*(?:[-\w.$]+|"[^"]*"):|^\s*\}/ },
];

/** Folds functions and blocks. */
export const folding = foldService.of(({ doc }, lineStart, lineEnd) => {
  const first = doc.lineAt(lineStart);
  const region = REGIONS.find(({ opens }) => opens.test(first.text));
  if (!region || first.number === doc.lines) return null;
  let offset = first.to;
  let to = first.to;
  for (const line of doc.iterLines(first.number + 1)) {
    if (region.closes.test(line)) break;
    offset += line.length + 1;
    if (line.trim() !== "") to = offset;
  }
  return to > lineEnd ? { from: lineEnd, to } : null;
});
