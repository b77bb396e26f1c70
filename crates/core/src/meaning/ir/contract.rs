//! What attributes require of a value where it is passed or returned.

use irlens_ir::{Attribute, Function, Inst, Name, Value};

use super::CallSite;
use super::promises::promise_of;
use crate::flow::ControlFlow;
use crate::meaning::Promise;

#[derive(Default)]
pub(crate) struct Contract {
    pub promises: Vec<Promise>,
    /// It is undefined behaviour unless so many bytes from it on lie in its object.
    pub dereferenceable: u64,
    /// The same, unless it is null.
    pub dereferenceable_or_null: u64,
    /// The kinds of floating-point numbers that become poison, as `nofpclass` spells them.
    pub excluded_classes: Vec<Name>,
}

impl Contract {
    pub fn of<'a>(attributes: impl IntoIterator<Item = &'a Attribute>) -> Contract {
        let mut contract = Contract::default();
        for attribute in attributes {
            let bytes = match attribute.name.as_str() {
                "dereferenceable" => &mut contract.dereferenceable,
                "dereferenceable_or_null" => &mut contract.dereferenceable_or_null,
                name => {
                    contract.promises.extend(promise_of(attribute));
                    contract
                        .excluded_classes
                        .extend(attribute.text().filter(|_| name == "nofpclass").map(Name::from));
                    continue;
                }
            };
            *bytes = attribute.number().unwrap_or(0).max(*bytes);
            contract.promises.push(Promise::Defined);
        }
        contract
    }

    /// For what a function returns.
    pub fn of_result(function: &Function) -> Contract {
        Contract::of(function.signature.iter().flat_map(|signature| &signature.attributes.result))
    }

    pub fn of_argument(function: &Function, place: usize) -> Contract {
        Contract::of(function.signature.iter().flat_map(|signature| signature.attributes.parameter(place)))
    }

    /// For each operand bundle of an `assume`, what it says of which pointer; None for one of another kind.
    pub fn of_bundles(flow: &ControlFlow, inst: Inst) -> Vec<Option<(Value, Contract)>> {
        let function = flow.function();
        let is_assume =
            CallSite::of(flow, inst).and_then(|site| site.callee).is_some_and(|name| name == "llvm.assume");
        let bundles = function[inst].call().into_iter().flat_map(|call| &call.bundles);
        let read = |bundle: &irlens_ir::Bundle| {
            let operands = function
                .operands_of(inst)
                .get(bundle.operands.start as usize..bundle.operands.end as usize)?;
            let number = |place: usize| function.int_constant(operands.get(place)?.value()?)?.to_u64();
            let mut contract = Contract { promises: vec![Promise::Defined], ..Contract::default() };
            match (bundle.tag.as_str(), operands.len()) {
                ("nonnull", 1) => contract.promises.push(Promise::NonZero),
                ("align", 2) => {
                    contract.promises.push(Promise::Aligned(number(1).filter(|it| it.is_power_of_two())?))
                }
                ("dereferenceable", 2) => contract.dereferenceable = number(1).filter(|&bytes| bytes > 0)?,
                _ => return None,
            }
            Some((operands[0].value()?, contract)).filter(|_| is_assume)
        };
        bundles.map(read).collect()
    }
}
