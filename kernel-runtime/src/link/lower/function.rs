//! Whole functions.

use super::{Body, Lowered, Value, continues};
use crate::link::describe::{Callee, Function, Kind};
use crate::link::linker::Caller;
use crate::link::template::{self, Template};
use crate::link::types::Type;

/// How deep calls may nest.
const DEEPEST_CALL: usize = 256;

/// A function that has been emitted.
#[derive(Clone)]
pub(in crate::link) struct Instance {
    pub(super) symbol: String,
    pub(super) params: Vec<Type>,
    pub(super) result: Type,
    pub(super) panics: bool,
    pub(super) diverges: bool,
    pub(super) blames_caller: bool,
    pub(super) touches_memory: bool,
    pub(super) reads_atomics: bool,
    pub(super) has_barrier: bool,
}

impl Body<'_> {
    pub(super) fn parse(&self, function: &Function) -> Lowered<Template> {
        template::parse(function.text).map_or_else(
            || self.bug(&format!("this template is malformed:\n{}\n", function.text)),
            Ok,
        )
    }

    pub(super) fn instance(&mut self, callee: Callee, function: &Function) -> Lowered<Instance> {
        let here = Some(self.caller.location.unwrap_or(self.out.location));
        let caller = match function.kind {
            Kind::User { overflow_checks, track_caller } => {
                Caller { overflow_checks, location: here.filter(|_| track_caller) }
            }
            _ => Caller { location: here, ..self.caller },
        };
        let any_caller = Caller { location: None, ..caller };
        let known =
            [any_caller, caller].map(|caller| self.linker.instances.get(&(callee.id, caller)));
        if let Some(instance) = known.into_iter().flatten().next() {
            return Ok(instance.clone());
        }
        let template = self.parse(function)?;
        if self.linker.active.contains(&callee.id) {
            return self.error(format_args!(
                "`{}` calls itself, and GPU code cannot recurse: use a loop, with an array as the stack",
                template.name
            ));
        } else if self.linker.active.len() == DEEPEST_CALL {
            return self.error(format_args!("calls nest more than {DEEPEST_CALL} deep"));
        }
        self.linker.active.push(callee.id);
        let mut body = Body::new(self.linker, &function.holes, caller, template.location);
        let mut instance = body.lower_function(&template, None)?;
        let prologue = match &function.native {
            Some(native) => body.native_forms(native, &template, &mut instance)?,
            None => Vec::new(),
        };
        let qualifiers = match (function.kind, function.is_inlined) {
            (Kind::User { .. }, Some(false)) => "RS_NEVER_INLINE",
            // The vendors' compilers decide for the user's functions. Ours exist to be inlined.
            (Kind::User { .. }, None) => "static __device__ inline",
            _ => "RS_INLINE",
        };
        body.emit(&template, &instance, qualifiers, &prologue);
        self.linker.active.pop();
        let key = if instance.blames_caller { caller } else { any_caller };
        self.linker.instances.insert((callee.id, key), instance.clone());
        Ok(instance)
    }

    /// Lowers a body. A closure has the address of its captures as one more parameter.
    pub(super) fn lower_function(
        &mut self,
        template: &Template,
        closure: Option<&Type>,
    ) -> Lowered<Instance> {
        self.result = self.type_hole(template.result)?;
        let mut params = Vec::from_iter(closure.cloned().map(Type::reference));
        for param in &template.params {
            let Some(hole) = param.ty else { return self.bug("a parameter has no type") };
            let ty = self.type_hole(hole)?;
            let (_, place) = self.variable(Some(param.name), &ty);
            self.locals.insert(param.name, Value { stable: !param.mutable, ..place });
            params.push(ty);
        }
        let mut falls_through = continues(self.stmts(&template.body))?;
        if falls_through && self.result != Type::Unit {
            // rustc has seen that the end cannot be reached, by types that have no values.
            falls_through = continues(self.unreachable::<()>())?;
        }
        Ok(Instance {
            symbol: self.linker.symbol(template.name, 'f'),
            params,
            result: self.result.clone(),
            panics: self.panics,
            diverges: !falls_through && !self.returns,
            blames_caller: self.blames_caller && self.caller.location.is_some(),
            touches_memory: self.touches_memory,
            reads_atomics: self.atomic_reads.count > 0,
            has_barrier: self.barriers > 0,
        })
    }

    pub(super) fn emit(
        &mut self,
        template: &Template,
        instance: &Instance,
        qualifiers: &str,
        prologue: &[String],
    ) {
        let is_closure = instance.params.len() > template.params.len();
        let names = is_closure.then_some("captures").into_iter();
        let names = names.chain(template.params.iter().map(|param| param.name));
        let mut params = Vec::from_iter(instance.panics.then(|| "Panic& panic".to_owned()));
        params.extend(
            names.zip(&instance.params).map(|(name, ty)| format!("{} {name}", self.cpp(ty))),
        );
        let result = match &instance.result {
            Type::Unit | Type::Never => "void".into(),
            ty => self.cpp(ty),
        };
        let header = format!("{qualifiers} {result} {}({})", instance.symbol, params.join(", "));
        self.linker.definitions += &self.out.render(template.location, &header, prologue);
    }
}
