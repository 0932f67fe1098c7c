//! Functions that have forms in the vendors' own languages.

use super::{Body, Instance};
use crate::description::Native;
use crate::ir::{Action, Extern, Intrinsic, Term};
use crate::listing::Listing;
use crate::template::Location;
use crate::types::Type;

impl Body<'_> {
    /// Starts the fallback with a statement that passes on to a form, if the GPU has one.
    pub(super) fn native_forms(&mut self, native: Native, at: Location, instance: &mut Instance) {
        (instance.diverges, instance.touches_memory, instance.cooperates) = (false, true, true);
        let symbol = self.context.symbol(native.name, 'x');
        let mut args = self.routine.params.iter().map(|&id| self.routine.term(id)).list();
        args.insert(0, Term::symbol(&symbol));
        let call = Term::intrinsic(Intrinsic::NativeForm, Type::Unit, args);
        self.routine.body.insert(0, Action::Effect(None, call).at(at));
        let (params, result) = (instance.params.clone(), instance.result.clone());
        let forms = Extern { symbol, location: at, params, result, native: Some(native) };
        self.context.unit.externs.push(forms);
    }
}
