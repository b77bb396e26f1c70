/** What each command says of one function. Values and blocks are spelled as in the text. */
export interface Facts {
  check: { blocks: number; instructions: number };
}
