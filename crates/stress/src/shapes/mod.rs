//! Functions of about a given number of instructions, each stressing one way of being slow.

mod ir;
mod mir;

type Shape = fn(usize) -> String;

pub const SHAPES: &[(&str, Shape)] = &[
    ("straight line", ir::straight_line),
    ("stores between loads", ir::stores_between_loads),
    ("else-if ladder", ir::ladder),
    ("guarded stores", ir::guarded_stores),
    ("loops in a row", ir::loops_in_a_row),
    ("nested loops", ir::nested_loops),
    ("one large switch", ir::large_switch),
    ("stack slots", ir::stack_slots),
    ("diamonds, last to first", ir::diamonds_last_to_first),
    ("chained blocks", ir::chained_blocks),
    ("bare nested loops", ir::bare_nested_loops),
    ("irreducible cycles", ir::irreducible_cycles),
    ("pointer chain", ir::pointer_chain),
    ("assumes of one value", ir::assumes),
    ("one wide call", ir::wide_call),
    ("one long vector", ir::long_vector),
    ("ring of PHIs", ir::ring_of_phis),
    ("MIR: copies", mir::copies),
    ("MIR: flags across blocks", mir::flags_across_blocks),
    ("MIR: one wide PHI", mir::wide_phi),
    ("MIR: nested loops", mir::nested_loops),
    ("MIR: registers across calls", mir::registers_across_calls),
    ("MIR: stack objects", mir::stack_objects),
    ("MIR: one bundle", mir::bundle),
    ("MIR: one wide instruction", mir::wide_instruction),
    ("MIR: jump tables", mir::jump_tables),
    ("MIR: many registers", mir::many_registers),
];

fn repeat(count: usize, part: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|n| part(n, n + 1)).collect()
}
