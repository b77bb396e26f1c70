// The editor as web/src/editor/ sees it. All else about the page is Rust.

import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { foldGutter, foldKeymap } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { openSearchPanel, search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, type Extension, Transaction } from "@codemirror/state";
import {
  drawSelection,
  EditorView,
  hoverTooltip,
  keymap,
  lineNumbers,
  type ViewUpdate,
} from "@codemirror/view";
import { annotationColumn, exposeAnnotations, type Render, setAnnotations } from "./annotations";
import { folding } from "./folding";
import { highlighting } from "./highlight";
import { type Mark, marks, setMarks } from "./marks";
import { type Edit, editsOf, lineAt, offsetsOf, type Position, positionOf, type Range } from "./positions";

type EditorEvent =
  | { kind: "edited"; edits: Edit[]; byUser: boolean }
  | { kind: "cursorMoved"; position: Position; byPointer: boolean }
  | { kind: "annotationClicked"; line: number; key: string | undefined }
  | { kind: "definitionAsked"; position: Position }
  | { kind: "usesAsked"; position: Position };

type Report = (event: EditorEvent) => void;
type Hover = (position: Position) => Promise<Node | undefined>;

interface Problem {
  range: Range;
  severity: "error" | "warning" | "info";
  message: string;
}

function reportChanges(update: ViewUpdate, report: Report): void {
  const from = (event: string) => update.transactions.some((transaction) => transaction.isUserEvent(event));
  if (update.docChanged) {
    const byUser = update.transactions.some((transaction) => transaction.annotation(Transaction.userEvent));
    report({ kind: "edited", edits: editsOf(update.startState.doc, update.changes), byUser });
  } else if (from("select")) {
    const position = positionOf(update.state.doc, update.state.selection.main.head);
    report({ kind: "cursorMoved", position, byPointer: from("select.pointer") });
  }
}

function navigation(report: Report): Extension {
  const ask = (
    kind: "definitionAsked" | "usesAsked",
    view: EditorView,
    at = view.state.selection.main.head,
  ) => {
    report({ kind, position: positionOf(view.state.doc, at) });
    return true;
  };
  return [
    keymap.of([
      { key: "F12", run: (view) => ask("definitionAsked", view), shift: (view) => ask("usesAsked", view) },
    ]),
    EditorView.domEventHandlers({
      mousedown(event, view) {
        const at = event.button === 0 && (event.ctrlKey || event.metaKey) ? view.posAtCoords(event) : null;
        return at !== null && ask("definitionAsked", view, at);
      },
      // A dropped file is opened by the page, not inserted where it fell.
      drop: (event) => Boolean(event.dataTransfer?.files.length),
    }),
  ];
}

function hoverHelp(hover: Hover): Extension {
  return hoverTooltip(
    async (view, offset, side) => {
      const content = await hover(positionOf(view.state.doc, side < 0 ? Math.max(offset - 1, 0) : offset));
      if (!content) return null;
      const dom = document.createElement("div");
      dom.className = "hover-help";
      dom.append(content);
      const word = view.state.wordAt(offset);
      return { pos: word?.from ?? offset, end: word?.to ?? offset, above: true, create: () => ({ dom }) };
    },
    { hideOnChange: true },
  );
}

export class Editor {
  private readonly view: EditorView;
  private readonly undoHistory = new Compartment();
  private readonly dimming = new Compartment();

  constructor(parent: Element, report: Report, hover: Hover) {
    const extensions = [
      lineNumbers(),
      foldGutter(),
      folding,
      highlighting,
      marks,
      annotationColumn((line, key) => report({ kind: "annotationClicked", line, key })),
      drawSelection(),
      search({ top: true }),
      hoverHelp(hover),
      navigation(report),
      this.undoHistory.of(history()),
      this.dimming.of([]),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap, ...foldKeymap]),
      EditorState.languageData.of(() => [{ commentTokens: { line: ";" }, wordChars: "%@$." }]),
      EditorView.contentAttributes.of({ "aria-label": "Source", tabindex: "0" }),
      EditorView.updateListener.of((update) => reportChanges(update, report)),
    ];
    this.view = new EditorView({ parent, extensions });
    exposeAnnotations(this.view);
  }

  private get doc() {
    return this.view.state.doc;
  }

  text(): string {
    return this.doc.toString();
  }

  lines(first: number, last: number): string {
    return this.doc.sliceString(lineAt(this.doc, first).from, lineAt(this.doc, last).to);
  }

  replaceText(text: string): void {
    this.view.dispatch({
      changes: { from: 0, to: this.doc.length, insert: text },
      selection: { anchor: 0 },
      scrollIntoView: true,
      annotations: isolateHistory.of("full"),
    });
  }

  replaceRanges(edits: Edit[]): void {
    const changes = edits.map((edit) => ({ ...offsetsOf(this.doc, edit), insert: edit.text }));
    this.view.dispatch({ changes, annotations: isolateHistory.of("full") });
  }

  forgetHistory(): void {
    this.view.dispatch({ effects: this.undoHistory.reconfigure([]) });
    this.view.dispatch({ effects: this.undoHistory.reconfigure(history()) });
  }

  setAnnotations(lines: Uint32Array, render: Render): void {
    this.view.dispatch({ effects: setAnnotations(this.doc, lines, render) });
  }

  setMarks(layer: string, marks: Mark[]): void {
    this.view.dispatch({ effects: setMarks(this.doc, layer, marks) });
  }

  setProblems(problems: Problem[]): void {
    const diagnostics = problems.map(({ range, ...rest }) => ({ ...offsetsOf(this.doc, range), ...rest }));
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  setDimmed(dimmed: boolean): void {
    const attributes = dimmed ? EditorView.editorAttributes.of({ class: "dimmed" }) : [];
    this.view.dispatch({ effects: this.dimming.reconfigure(attributes) });
  }

  scrollToLine(line: number, y: "nearest" | "start" | "center"): void {
    const yMargin = Math.min(3 * this.view.defaultLineHeight, this.view.scrollDOM.clientHeight / 4);
    this.view.dispatch({ effects: EditorView.scrollIntoView(lineAt(this.doc, line).from, { y, yMargin }) });
  }

  select(range: Range): void {
    const { from, to } = offsetsOf(this.doc, range);
    this.view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
  }

  openSearch(): void {
    openSearchPanel(this.view);
  }

  focus(): void {
    this.view.focus();
  }

  destroy(): void {
    this.view.destroy();
  }
}
