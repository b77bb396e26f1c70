//! What attributes and metadata promise of arguments and results.

use irlens_ir::{Attribute, AttributeArgument, Inst, Value};

use super::Lowering;
use crate::meaning::promise::{Promise, numbers_in};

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
        if let Some(call) = data.call() {
            self.promise_attributes(result, &call.attributes.result);
            let callee =
                self.function.callee_name(inst).and_then(|name| self.module.global(name)?.signature());
            if let Some(signature) = callee.filter(|signature| signature.ty == call.ty) {
                self.promise_attributes(result, &signature.attributes.result);
            }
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

    fn promise_attributes(&mut self, value: Value, attributes: &[Attribute]) {
        for attribute in attributes {
            let promise = match (attribute.name.as_str(), &attribute.argument) {
                ("range", AttributeArgument::Range(low, high)) => {
                    Promise::Within(vec![(low.clone(), high.clone())])
                }
                ("align", AttributeArgument::Number(align)) => Promise::Aligned(*align),
                ("nonnull", _) => Promise::NonZero,
                ("noundef", _) => Promise::Defined,
                _ => continue,
            };
            self.builder.promise(value.into(), promise);
        }
    }
}
