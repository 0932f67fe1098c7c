//! Whole functions: helpers, and the kernel's entry point.

use super::{Body, Lowered, Stop, Value, continues};
use crate::link::LinkError;
use crate::link::describe::{Callee, Fact, Function, Hole, Kind, Shape};
use crate::link::linker::{Caller, Linker};
use crate::link::template::{self, Template};
use crate::link::types::{Type, identifier};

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
}

/// Emits a kernel after everything that it reaches, and returns its entry point's name.
pub(in crate::link) fn kernel(linker: &mut Linker, kernel: &Function) -> Result<String, LinkError> {
    let overflow_checks = matches!(kernel.kind, Kind::User { overflow_checks: true, .. });
    let caller = Caller { overflow_checks, location: None };
    let mut body = Body::new(linker, &kernel.holes, caller, Default::default());
    body.is_kernel = true;
    body.entry_point(kernel).map_err(|stop| match stop {
        Stop::Error(error) => error,
        Stop::Diverges => LinkError("the kernel's signature has a type with no values".into()),
    })
}

impl Body<'_> {
    fn parse(&self, function: &Function) -> Lowered<Template> {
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
        let instance = body.lower_function(&template, None)?;
        // The vendors' compilers decide for the user's functions. Ours exist to be inlined.
        let is_users = matches!(function.kind, Kind::User { .. });
        body.emit(
            &template,
            &instance,
            if is_users { "static __device__ inline" } else { "RS_INLINE" },
            &[],
        );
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

    fn entry_point(&mut self, kernel: &Function) -> Lowered<String> {
        let template = self.parse(kernel)?;
        self.out.location = template.location;
        // The block keeps `goto panicked` from skipping any initialisation.
        self.out.line("{");
        let instance = self.lower_function(&template, None)?;
        let (mut params, mut prologue) = (Vec::new(), Vec::new());
        for (param, ty) in template.params.iter().zip(&instance.params) {
            let (name, cpp) = (param.name, self.cpp(ty));
            if let Type::Ref(slice) = ty
                && let Type::Slice(element) = &**slice
            {
                let item = self.cpp(element);
                let pointer = match param.ty.is_some_and(|hole| self.is_read_only(hole)) {
                    true => format!("const {item}* __restrict__"),
                    false => format!("{item}*"),
                };
                params.push(format!("{pointer} {name}_ptr, usize {name}_len"));
                prologue.push(format!("{cpp} {name} = {{({item}*){name}_ptr, {name}_len}};"));
                prologue.extend(self.layout_assertion(element));
            } else if self.linker.types.is_empty(ty) {
                prologue.push(format!("{cpp} {name} = {{}};"));
            } else {
                params.push(format!("{cpp} {name}"));
            }
        }
        params.push("rs_Launch launch".into());
        if instance.panics {
            prologue.push("Panic panic; panic.site = 0;".into());
            self.out.line("return;");
        }
        self.out.line("}");
        if instance.panics {
            self.out.location = template.location;
            self.out.line("panicked: rs_report(launch, panic);");
        }
        // The suffix keeps clear of C++'s keywords and of built-ins such as `max`.
        let entry = identifier(template.name) + "_kernel";
        let header = format!("extern \"C\" __global__ void {entry}({})", params.join(", "));
        self.linker.definitions += &self.out.render(template.location, &header, &prologue);
        Ok(entry)
    }

    /// Whether a parameter is a slice of plain elements, which nothing writes while the kernel runs.
    fn is_read_only(&mut self, hole: usize) -> bool {
        let Hole::Type(ty) = self.hole(hole) else { return false };
        let facts = &mut self.linker.types.facts;
        let id = ty(facts);
        let Some(Shape::SliceReference(slice)) = facts.shape_of(id) else { return false };
        let Some(Fact::Slice(element)) = facts.get(*slice) else { return false };
        !matches!(facts.get(*element), Some(Fact::Cell(_)))
    }

    /// Has the C++ compiler confirm that it lays a buffer's structs out as rustc does.
    fn layout_assertion(&mut self, element: &Type) -> Option<String> {
        let Type::Named(id) = element else {
            let Type::Array(inner, _) = element else { return None };
            return self.layout_assertion(inner);
        };
        let Fact::Shaped(_, reflection) = self.linker.types.facts.get(*id)? else { return None };
        let (size, align, ty) =
            (reflection.layout.size(), reflection.layout.align(), self.cpp(element));
        (size > 0).then(|| {
            format!(
                "static_assert(sizeof({ty}) == {size} && alignof({ty}) == {align}, \"layout\");"
            )
        })
    }
}
