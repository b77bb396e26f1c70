//! What attributes and metadata promise of arguments and results.

use irlens_ir::Int;
use irlens_ir::{Attribute, AttributeArgument, Inst, InstData, Value};
use smallvec::SmallVec;

use super::{CallSite, Lowering};
use crate::meaning::promise::{Promise, numbers_in};
use crate::meaning::{Op, Term};

impl Lowering<'_> {
    pub(super) fn promise_arguments(&mut self) {
        let Some(signature) = &self.function.signature else { return };
        for (index, &argument) in self.function.arguments.iter().enumerate() {
            self.promise_attributes(argument, signature.attributes.parameter(index));
        }
    }

    pub(super) fn promise_result(&mut self, inst: Inst) {
        let data = &self.function[inst];
        let Some(result) = data.result() else { return };
        if let Some(site) = CallSite::new(self.module, self.function, inst) {
            self.promise_attributes(result, site.result_attributes());
        }
        if self.function.callee_name(inst).is_some_and(|name| name.starts_with("llvm.vscale."))
            && let Some(range) = self.vscale_range(self.builder.shape(result.into()).width)
        {
            self.builder.promise(result.into(), Promise::Within(vec![range]));
        }
        for attachment in &data.attachments {
            let promise = match attachment.kind.as_str() {
                "range" => Promise::from_range_metadata(self.module, &attachment.node),
                "align" => numbers_in(self.module, &attachment.node)
                    .and_then(|numbers| numbers.first()?.to_u64())
                    .map(Promise::Aligned),
                "nonnull" => Some(Promise::NonZero),
                "noundef" => Some(Promise::Defined),
                _ => None,
            };
            if let Some(promise) = promise {
                self.builder.promise(result.into(), promise);
            }
        }
    }

    /// With no greatest value, or a 0 for it, there is no limit.
    fn vscale_range(&self, width: u32) -> Option<(Int, Int)> {
        let attribute = self
            .module
            .find_attribute(&self.function.signature.as_ref()?.attributes.function, "vscale_range")?;
        let (least, most) = match attribute.text().and_then(|text| text.split_once(',')) {
            Some((least, most)) => (least.trim().parse().ok()?, most.trim().parse().ok()?),
            None => (attribute.number()?, attribute.number()?),
        };
        let fits = |number: u64| number.checked_ilog2().is_some_and(|highest| highest < width);
        fits(least).then(|| {
            (Int::new(width, least), Int::new(width, if fits(most) { most.wrapping_add(1) } else { 0 }))
        })
    }

    fn promise_attributes<'a>(&mut self, value: Value, attributes: impl IntoIterator<Item = &'a Attribute>) {
        attributes.into_iter().filter_map(promise_of).for_each(|it| self.builder.promise(value.into(), it));
    }

    /// A call's arguments as the callee gets them. One that breaks its attributes arrives as poison, though
    /// the value is not poison elsewhere, so it gets a copy to carry the promise.
    pub(super) fn as_passed(&mut self, call: Inst, args: &[Term]) -> SmallVec<[Term; 4]> {
        let mut passed = SmallVec::from_slice(args);
        for (index, promise) in argument_promises(&self.function[call]).filter(|it| it.0 < args.len()) {
            passed[index] = self.builder.term(Op::Copy, self.builder.shape(args[index]), &[passed[index]]);
            self.builder.promise(passed[index], promise);
        }
        passed
    }

    pub(super) fn may_poison_arguments(&self, call: Inst) -> bool {
        argument_promises(&self.function[call]).next().is_some()
    }
}

/// The promises that make an argument poison where they are broken, each with the argument's place.
fn argument_promises(call: &InstData) -> impl Iterator<Item = (usize, Promise)> {
    let lists = call.call().into_iter().flat_map(|call| call.attributes.parameters.iter().enumerate());
    let promises =
        lists.flat_map(|(index, list)| list.iter().filter_map(promise_of).map(move |it| (index, it)));
    promises.filter(|(_, promise)| *promise != Promise::Defined)
}

pub(super) fn promise_of(attribute: &Attribute) -> Option<Promise> {
    Some(match (attribute.name.as_str(), &attribute.argument) {
        ("range", AttributeArgument::Range(low, high)) => Promise::Within(vec![(low.clone(), high.clone())]),
        ("align", AttributeArgument::Number(align)) => Promise::Aligned(*align),
        ("nonnull", _) => Promise::NonZero,
        ("noundef", _) => Promise::Defined,
        _ => return None,
    })
}
