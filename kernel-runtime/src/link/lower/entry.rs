//! The kernel's entry point. Its parameters lie in the order in which a launch sends its pieces.

use super::{Body, Lowered, Stop};
use crate::kernel::Options;
use crate::launch::MAX_PARAMETER_ALIGN;
use crate::link::LinkError;
use crate::link::describe::{Fact, Function, Hole, Kind, Shape};
use crate::link::linker::{Caller, Linker};
use crate::link::types::{Type, Types, identifier};
use std::any::TypeId;

/// Emits a kernel after everything that it reaches, and returns its entry point's name.
pub(in crate::link) fn kernel(
    linker: &mut Linker,
    kernel: &Function,
    options: &Options,
) -> Result<String, LinkError> {
    let overflow_checks = matches!(kernel.kind, Kind::User { overflow_checks: true, .. });
    let caller = Caller { overflow_checks, location: None };
    let mut body = Body::new(linker, &kernel.holes, caller, Default::default());
    body.is_kernel = true;
    body.entry_point(kernel, &options.launch_bounds()).map_err(|stop| match stop {
        Stop::Error(error) => error,
        Stop::Diverges => LinkError("the kernel's signature has a type with no values".into()),
    })
}

impl Body<'_> {
    fn entry_point(&mut self, kernel: &Function, bounds: &str) -> Lowered<String> {
        let template = self.parse(kernel)?;
        self.out.location = template.location;
        // The block keeps `goto panicked` from skipping any initialisation.
        self.out.line("{");
        let instance = self.lower_function(&template, None)?;
        let mut signature = Signature::default();
        for param in &template.params {
            let Some(Hole::Type(ty)) = param.ty.map(|hole| self.hole(hole)) else {
                return self.bug("a parameter has no type");
            };
            let id = ty(&mut self.linker.types.facts);
            signature.parameter(&mut self.linker.types, param.name, id);
        }
        let Signature { mut params, mut prologue } = signature;
        params.push("rs_Launch launch".into());
        if instance.panics {
            prologue.push("Panic panic; panic.site = 0;".into());
            let Linker { polls, prints, .. } = *self.linker;
            prologue.extend((polls || prints).then(|| "panic.sink = launch.sink;".into()));
            prologue.extend(prints.then(|| "panic.kernel = launch.kernel;".into()));
            self.out.line("return;");
        }
        self.out.line("}");
        if instance.panics {
            self.out.location = template.location;
            self.out.line("panicked: rs_report(launch, panic);");
        }
        // The suffix keeps clear of C++'s keywords and of built-ins such as `max`.
        let entry = identifier(template.name) + "_kernel";
        let header = format!("extern \"C\" __global__ void {bounds}{entry}({})", params.join(", "));
        self.linker.definitions += &self.out.render(template.location, &header, &prologue);
        Ok(entry)
    }
}

/// The C++ parameters, and the statements that put the Rust parameters together from them.
#[derive(Default)]
struct Signature {
    params: Vec<String>,
    prologue: Vec<String>,
}

impl Signature {
    fn parameter(&mut self, types: &mut Types, name: &str, id: TypeId) {
        let ty = types.resolve(id);
        let cpp = types.cpp(&ty);
        if types.is_empty(&ty) || holds_slice(types, &ty) || is_over_aligned(types, &ty) {
            self.prologue.push(format!("{cpp} {name} = {{}};"));
            self.fill(types, name, id);
        } else {
            self.params.push(format!("{cpp} {name}"));
        }
    }

    /// Takes a struct apart, since only a parameter of its own can be `__restrict__`.
    fn fill(&mut self, types: &mut Types, place: &str, id: TypeId) {
        let (ty, name) = (types.resolve(id), place.replace('.', "_") + "_in");
        let cpp = types.cpp(&ty);
        if let Some(element) = slice_element(types, id) {
            let item = types.cpp(&types.resolve(element));
            let (element, pointer) = match types.facts.get(element) {
                Some(Fact::Cell(content)) => (*content, format!("{item}*")),
                // Nothing writes a buffer that a launch has borrowed for reading.
                _ => (element, format!("const {item}* __restrict__")),
            };
            self.params.push(format!("{pointer} {name}_ptr, usize {name}_len"));
            self.prologue.push(format!("{place} = {cpp}{{({item}*){name}_ptr, {name}_len}};"));
            self.assert_layout(types, element);
        } else if holds_slice(types, &ty) {
            if types.record(&ty).is_some_and(|record| record.tagged) {
                self.fill(types, &format!("{place}.tag"), TypeId::of::<u32>());
            }
            for (member, id) in fields(types, &ty) {
                self.fill(types, &format!("{place}.{member}"), id);
            }
        } else if types.is_empty(&ty) {
            // It has no member to fill, and a launch sends no bytes for it.
        } else if is_over_aligned(types, &ty) {
            self.params.push(format!("Array<u64, sizeof({cpp}) / 8> {name}"));
            self.prologue.push(format!("{place} = rs_transmute<{cpp}>({name});"));
        } else {
            self.params.push(format!("{cpp} {name}"));
            self.prologue.push(format!("{place} = {name};"));
        }
    }

    /// Has the C++ compiler confirm that it lays a buffer's elements out as rustc does.
    fn assert_layout(&mut self, types: &mut Types, id: TypeId) {
        let Some(Fact::Shaped(shape, reflection)) = types.facts.get(id) else { return };
        let (layout, offsets, ty) = (reflection.layout, reflection.offsets, types.resolve(id));
        let mut parts = match shape {
            Shape::Scalar(_) => return,
            _ if layout.size() == 0 => return,
            Shape::Array(element, _) => vec![*element],
            _ => Vec::new(),
        };
        let (cpp, size, align) = (types.cpp(&ty), layout.size(), layout.align());
        let mut test = format!("sizeof({cpp}) == {size} && alignof({cpp}) == {align}");
        for ((member, id), offset) in fields(types, &ty).into_iter().zip(offsets) {
            if !types.is_empty(&types.resolve(id)) {
                test += &format!(" && rs_offset_of({cpp}, {member}) == {offset}");
                parts.push(id);
            }
        }
        let assertion = format!("static_assert({test}, \"the layout is not rustc's\");");
        if !self.prologue.contains(&assertion) {
            self.prologue.push(assertion);
            parts.into_iter().for_each(|part| self.assert_layout(types, part));
        }
    }
}

fn slice_element(types: &Types, id: TypeId) -> Option<TypeId> {
    let Shape::SliceReference(slice) = types.facts.shape_of(id)? else { return None };
    if let Fact::Slice(element) = types.facts.get(*slice)? { Some(*element) } else { None }
}

/// The C++ name and the Rust type of each field of each variant.
fn fields(types: &Types, ty: &Type) -> Vec<(String, TypeId)> {
    let Some(record) = types.record(ty) else { return Vec::new() };
    let members = (0..record.variants.len()).flat_map(|variant| types.fields(record, variant));
    let written = record.variants.iter().flat_map(|variant| &variant.fields);
    members.zip(written).map(|(member, (_, id))| (member.name, *id)).collect()
}

fn holds_slice(types: &Types, ty: &Type) -> bool {
    types.contains(ty, &|part| matches!(part, Type::Ref(_)))
}

fn is_over_aligned(types: &Types, ty: &Type) -> bool {
    let test = |part: &Type| types.record(part).is_some_and(|r| r.align > MAX_PARAMETER_ALIGN);
    types.contains(ty, &test)
}
