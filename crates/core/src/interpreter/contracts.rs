//! What attributes and markers require, and what comes of breaking it.

use irlens_ir::{Inst, Int, Value};

use super::machine::{Frame, Machine};
use super::{Datum, End};
use crate::context::Context;
use crate::meaning::{CallSite, Contract, Promise, Term};

/// The value, with poison in each lane that breaks a promise.
pub(super) fn keeping(value: Datum, promises: &[Promise]) -> Result<Datum, End> {
    let is_kept = |int: &Int| promises.iter().all(|promise| promise.is_kept_by(int));
    let keep = |lane: &Datum| if lane.int().is_none_or(is_kept) { lane.clone() } else { Datum::Poison };
    let value = match &value {
        _ if promises.is_empty() => return Ok(value),
        Datum::Vector(lanes) => Datum::Vector(lanes.iter().map(keep).collect()),
        _ => keep(&value),
    };
    let is_undefined = promises.contains(&Promise::Defined) && value.has_poison();
    if is_undefined { Err(End::Undefined("poison in a `noundef` value")) } else { Ok(value) }
}

/// The object whose lifetime an instruction starts or ends, and whether it starts it.
pub(crate) fn lifetime_marker(cx: &Context, inst: Inst) -> Option<(Value, bool)> {
    let function = cx.function();
    let kind = function.callee_name(inst)?.strip_prefix("llvm.lifetime.")?;
    Some((function.call_arguments(inst).last()?.value()?, kind.starts_with("start")))
}

impl<'m> Machine<'m, '_> {
    /// The value as it arrives. Only a pointer that is bound to an object can be seen not to be dereferenceable.
    pub fn under(&self, contract: &Contract, value: Datum) -> Result<Datum, End> {
        let value = keeping(value, &contract.promises)?;
        if let Datum::Pointer(address, object) = &value {
            let bytes = contract.dereferenceable.max(if address.is_zero() {
                0
            } else {
                contract.dereferenceable_or_null
            });
            let (extent, first) = (self.memory.extent(*object), address.to_u64().unwrap_or(u64::MAX));
            if bytes > 0 && !(extent.contains(&first) && bytes <= extent.end - first) {
                return Err(End::Undefined("a pointer that is not `dereferenceable` as it says"));
            }
        }
        Ok(value)
    }

    /// A call's arguments as its callee gets them.
    pub fn passed(&self, frame: &Frame, site: &CallSite) -> Result<Vec<Datum>, End> {
        let arguments = (0..).map_while(|place| Some((place, site.argument(place)?)));
        arguments
            .map(|(place, value)| self.under(&Contract::of(site.parameter(place)), frame.get(value.into())))
            .collect()
    }

    /// Heeds a marker of a lifetime, or the bundles of an `assume`.
    pub fn heed_markers(&mut self, frame: &Frame, inst: Inst) -> Result<(), End> {
        if let Some((object, starts)) = lifetime_marker(frame.cx, inst)
            && let Datum::Pointer(_, start) = frame.get(Term::from(object))
        {
            self.memory.set_lifetime(start, starts);
        }
        let mut assumed = Contract::of_bundles(frame.cx, inst).into_iter().flatten();
        assumed.try_for_each(|(value, contract)| self.under(&contract, frame.get(value.into())).map(drop))
    }
}
