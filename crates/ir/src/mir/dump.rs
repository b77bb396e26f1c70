//! The header of a `MachineFunction` dump, which says in its own words what MIR says in YAML.

use std::ops::Range;

use super::builder::Builder;
use super::operand::slot;
use crate::lines::{Line, lines};
use crate::paste::shape::{MACHINE_DUMP_START, is_machine_label};
use crate::{LiveIn, Role, Slot, StackObject};

pub(super) fn read(builder: &mut Builder) {
    let text = builder.text;
    let header: Vec<Line> = lines(text).take_while(|line| !is_machine_label(line.content)).collect();
    builder.read_body(header.last().map_or(0, |line| line.next)..text.len());

    let fixed_objects = header.iter().filter(|line| line.content.starts_with("fi#-")).count() as i64;
    for line in &header {
        if let Some(title) = line.content.strip_prefix(MACHINE_DUMP_START) {
            builder.properties(title.rsplit(':').next().unwrap_or_default());
        } else if let Some(object) = line.content.strip_prefix("fi#") {
            builder.machine.stack_objects.extend(frame_object(object, fixed_objects));
        } else if line.content.starts_with("%jump-table.") {
            builder.jump_table(line);
        } else if line.content.starts_with("Function Live Ins:") {
            builder.function_live_ins(line);
        }
    }
}

impl Builder<'_> {
    fn properties(&mut self, list: &str) {
        let has = |property| list.split(',').any(|listed| listed.trim_ascii() == property);
        self.claims_ssa = has("IsSSA");
        self.machine.has_left_ssa = has("NoPHIs") && !self.claims_ssa;
        self.machine.legalized = has("Legalized");
        self.machine.selected = has("Selected");
        self.machine.failed_isel = has("FailedISel");
    }

    /// `%jump-table.0: %bb.6 %bb.7`
    fn jump_table(&mut self, line: &Line) {
        let Some(Slot::JumpTable(number)) = line.content.split(':').next().and_then(slot) else { return };
        let blocks = words(line).filter(|(word, _)| word.starts_with("%bb."));
        let targets =
            blocks.filter_map(|(_, range)| self.mention_block(range.into(), Role::Aside).ok()).collect();
        self.machine.jump_tables.push((number, targets));
    }

    /// `Function Live Ins: $rdi in %10, $esi`
    fn function_live_ins(&mut self, line: &Line) {
        for (word, range) in words(line) {
            if let Some(physical) = word.strip_prefix('$') {
                self.machine.live_ins.push(LiveIn { physical: physical.into(), virtual_register: None });
            } else if let (Some(register), Some(last)) =
                (self.mention_aside(range), self.machine.live_ins.last_mut())
            {
                last.virtual_register = Some(register);
            }
        }
    }
}

fn words<'a>(line: &Line<'a>) -> impl Iterator<Item = (&'a str, Range<usize>)> {
    line.content.split([' ', ',']).scan(line.content_start(), |start, word| {
        let range = *start..*start + word.len();
        *start = range.end + 1;
        Some((word, range))
    })
}

/// `-1: size=4, align=16, fixed, at location [SP+8]`. Operands count fixed objects from the lowest index.
fn frame_object(line: &str, fixed_objects: i64) -> Option<StackObject> {
    let (index, description) = line.split_once(':').filter(|(_, rest)| rest.trim_ascii() != "dead")?;
    let slot = match index.parse::<i64>().ok()? {
        index @ 0.. => Slot::Stack(index.try_into().ok()?),
        index => Slot::FixedStack((index + fixed_objects).try_into().ok()?),
    };
    let field = |name: &str| description.split_once(name)?.1.split([',', ']']).next();
    Some(StackObject {
        slot,
        name: None,
        offset: field("[SP").and_then(|offset| offset.parse().ok()).unwrap_or(0),
        local_offset: None,
        size: field("size=").and_then(|size| size.parse().ok()),
        align: field("align=").and_then(|align| align.parse().ok()),
        // A dump does not say, so the least is assumed.
        spill_slot: false,
    })
}
