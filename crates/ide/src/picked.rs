//! Where the selection is defined and used.

use irlens_core::Function;
use irlens_core::inspect::{Focus, Place};
use irlens_core::source::{Location, Sources};
use irlens_core::view::{Piece, Rich};
use irlens_ir::{Named, Role};

use crate::navigate::inst_at;
use crate::page::{Picked, SourceFrame};

const MOST_USES: usize = 500;

pub(super) fn picked(function: &Function, focus: Focus, sources: &Sources) -> Picked {
    let model = function.model();
    let (named, definition) = match focus.place {
        Place::Value(value) => (Some(Named::Value(value)), model[value].span),
        Place::Block(block) => (Some(Named::Block(block)), model[block].span),
        Place::Inst(inst) => (None, model[inst].opcode_span),
    };
    let web = focus.place.value().map(|value| function.web_of(value, focus.at)).unwrap_or_default();
    let is_reached =
        |of: Named| Some(of) == named || matches!(of, Named::Value(value) if web.reached.contains(&value));
    let mut uses: Vec<_> =
        model.mentions.iter().filter(|it| it.role == Role::Use && is_reached(it.of)).collect();
    uses.dedup_by_key(|mention| mention.span);
    let uses = uses.into_iter();
    let reaching = web.reaching.iter().take(MOST_USES).map(|&value| {
        let place = Place::Value(value).inst(model).map_or(value.into(), Place::Inst);
        (function.range(model[value].span), Rich::from(function.piece(place)))
    });
    let listed = uses.clone().take(MOST_USES).map(|mention| {
        let user = inst_at(function, mention.span.start).map(|inst| function.piece(inst.into()));
        (function.range(mention.span), Rich::from(user.unwrap_or(Piece::code(model.source(mention.span)))))
    });
    let frame = |it: &Location| SourceFrame {
        file: it.file.into(),
        line: it.line,
        label: it.to_string(),
        function: it.function.into(),
        text: it.text(sources).map(|text| text.trim().into()),
    };
    Picked {
        name: function.piece(focus.place).into(),
        line: function.line(focus.place.span(model).start),
        block: model.block_name(focus.place.block(model)),
        definition: (!definition.is_empty()).then(|| function.range(definition)),
        reaching: reaching.collect(),
        has_history: function.pass().is_some() && focus.place.inst(model).is_some(),
        uses: listed.collect(),
        use_count: uses.count() as u32,
        other: focus.other.map(|other| function.range(model[other].span)),
        variable: focus
            .place
            .value()
            .and_then(|value| function.flow().debug_info().variables().remove(&value)),
        chain: focus.at.map_or(focus.place, Place::Inst).chain(function.flow()).iter().map(frame).collect(),
    }
}
