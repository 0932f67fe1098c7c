//! Whole functions.

use super::context::Caller;
use super::{Body, Lowered, Value, continues};
use crate::description::{Callee, Function, FunctionKind};
use crate::ir::{Inlining, Routine, RoutineId};
use crate::listing::Listing;
use crate::template::{self, Template};
use crate::types::Type;

/// How deep calls may nest.
const DEEPEST_CALL: usize = 256;

/// A function that has been lowered.
#[derive(Clone)]
pub(crate) struct Instance {
    pub(super) routine: RoutineId,
    pub(super) params: Vec<Type>,
    pub(super) result: Type,
    pub(super) diverges: bool,
    pub(super) blames_caller: bool,
    pub(super) touches_memory: bool,
    pub(super) reads_atomics: bool,
    pub(super) has_barrier: bool,
    pub(super) cooperates: bool,
}

impl Body<'_> {
    pub(super) fn parse(&self, function: &Function) -> Lowered<&'static Template> {
        let malformed = || self.bug(&format!("this template is malformed:\n{}\n", function.text));
        template::parse(function.text).map_or_else(malformed, Ok)
    }

    pub(super) fn instance(&mut self, callee: Callee, function: &Function) -> Lowered<Instance> {
        let here = Some(self.blamed());
        let caller = match function.kind {
            FunctionKind::User { overflow_checks, track_caller } => {
                Caller { overflow_checks, location: here.filter(|_| track_caller) }
            }
            _ => Caller { location: here, ..self.caller },
        };
        let any_caller = Caller { location: None, ..caller };
        let known = |caller| self.context.instances.get(&(callee.id, caller));
        if let Some(instance) = known(any_caller).or_else(|| known(caller)) {
            return Ok(instance.clone());
        }
        let template = self.parse(function)?;
        if self.context.active.contains(&callee.id) {
            return self.error(format_args!(
                "`{}` calls itself, and GPU code cannot recurse: use a loop, with an array as the stack",
                template.name
            ));
        } else if self.context.active.len() == DEEPEST_CALL {
            return self.error(format_args!("calls nest more than {DEEPEST_CALL} deep"));
        }
        self.context.active.push(callee.id);
        let mut body = Body::new(self.context, function, caller, template.location);
        let mut instance = body.lower_function(template, None)?;
        if let Some(native) = function.native {
            body.native_forms(native, template.location, &mut instance);
        }
        let inlining = match (function.kind, function.is_inlined) {
            (_, is_inlined) if function.native.is_some() => Inlining::Native { is_inlined },
            (FunctionKind::User { .. }, Some(false)) => Inlining::Never,
            (FunctionKind::User { .. }, Some(true)) => Inlining::Forced,
            (FunctionKind::User { .. }, None) => Inlining::Free,
            // Our own functions exist to be inlined.
            _ => Inlining::Always,
        };
        let instance = body.finish(template, instance, inlining);
        self.context.active.pop();
        let key = if instance.blames_caller { caller } else { any_caller };
        self.context.instances.insert((callee.id, key), instance.clone());
        Ok(instance)
    }

    /// Lowers a body. A closure has the address of its captures as one more parameter.
    pub(super) fn lower_function(
        &mut self,
        template: &Template,
        closure: Option<&Type>,
    ) -> Lowered<Instance> {
        self.routine.result = self.type_hole(template.result)?;
        let mut params = closure.cloned().map(Type::reference).into_iter().list();
        if let Some(captures) = params.first() {
            let (id, _) = self.variable(Some("captures"), captures);
            self.routine.params.push(id);
        }
        for param in &template.params {
            let Some(hole) = param.ty else { return self.bug("a parameter has no type") };
            let ty = self.type_hole(hole)?;
            let (id, place) = self.variable(Some(param.name), &ty);
            self.routine.params.push(id);
            self.locals.insert(param.name, Value { stable: !param.mutable, ..place });
            params.push(ty);
        }
        let mut falls_through = continues(self.stmts(&template.body))?;
        if falls_through && self.routine.result != Type::Unit {
            // rustc has seen that the end cannot be reached, by types that have no values.
            falls_through = continues(self.unreachable::<()>())?;
        }
        Ok(Instance {
            routine: 0,
            params,
            result: self.routine.result.clone(),
            diverges: !falls_through && !self.returns,
            blames_caller: self.blames_caller && self.caller.location.is_some(),
            touches_memory: self.touches_memory,
            reads_atomics: self.atomic_reads.count > 0,
            has_barrier: self.barriers > 0,
            cooperates: self.collectives > 0,
        })
    }

    /// Adds the routine to the program.
    pub(super) fn finish(
        self,
        template: &Template,
        instance: Instance,
        inlining: Inlining,
    ) -> Instance {
        let symbol = self.context.symbol(template.name, 'f');
        let location = template.location;
        self.context.unit.routines.push(Routine { symbol, location, inlining, ..self.routine });
        Instance { routine: self.context.unit.routines.len() - 1, ..instance }
    }
}
