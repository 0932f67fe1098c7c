//! The kernel's `__global__` function.

use super::spelling::Spelling;
use super::{Writer, without_last_return};
use crate::description::{Fact, Options, Shape};
use crate::listing::Listing;
use std::any::TypeId;

impl Writer<'_, '_> {
    pub(super) fn kernel(&mut self, options: &Options, block: Option<[u32; 3]>, has_panic: bool) {
        let (at, routine, unit) = (self.routine.location, self.routine, self.unit);
        let (mut params, mut assertions) = (String::new(), Vec::new());
        for (&id, buffer) in routine.params.iter().zip(&unit.buffers) {
            let (cpp, name) = (self.spelling.of(&routine.variables[id].ty), self.name(id));
            buffer.iter().each(|it| assert_layout(self.spelling, it.element, &mut assertions));
            params += &match buffer.as_ref().is_some_and(|it| it.is_read_only) {
                true => format!("const {cpp} __restrict__ {name}, "),
                false => format!("{cpp} {name}, "),
            };
        }
        let threads = block.map(|[x, y, z]| (x * y * z) as usize);
        let bounds = match (options.max_threads.map(usize::from).or(threads), options.min_blocks) {
            (Some(threads), Some(blocks)) => format!("__launch_bounds__({threads}, {blocks}) "),
            (Some(threads), None) => format!("__launch_bounds__({threads}) "),
            (None, _) => String::new(),
        };
        let start = format!("extern \"C\" __global__ void {bounds}{}", unit.entry);
        self.page.line(at, &format!("{start}({params}rs_Launch launch) {{"));
        assertions.iter().each(|assertion| self.page.line(at, assertion));
        if !has_panic {
            self.stmts(without_last_return(&routine.body));
            return self.page.line(at, "}");
        }
        self.page.line(at, "Panic panic; panic.site = 0;");
        if self.polls || self.unit.prints {
            self.page.line(at, "panic.launch = launch;");
        }
        // The block keeps `goto panicked` from skipping any initialisation.
        self.page.line(at, "{");
        self.stmts(without_last_return(&routine.body));
        let end = ["return;", "}", "panicked: rs_report(launch, panic);", "}"];
        end.iter().each(|line| self.page.line(at, line));
    }
}

/// Has the C++ compiler confirm that it lays a buffer's element out as rustc does.
fn assert_layout(spelling: &mut Spelling<'_>, id: TypeId, assertions: &mut Vec<String>) {
    let types = spelling.types;
    let Some(Fact::Shaped(shape, reflection)) = types.facts.get(id) else { return };
    let (layout, offsets, ty) = (reflection.layout, reflection.offsets, types.resolve(id));
    let mut parts = match shape {
        Shape::Scalar(_) => return,
        _ if layout.size() == 0 => return,
        Shape::Array(element, _) => vec![*element],
        _ => Vec::new(),
    };
    let (cpp, size, align) = (spelling.of(&ty), layout.size(), layout.align());
    let mut test = format!("sizeof({cpp}) == {size} && alignof({cpp}) == {align}");
    if let Some(record) = types.record(&ty) {
        let members = types.members_and_gaps(&ty);
        let fields = members[record.tagged.into()..].iter().zip(record.field_types());
        for ((member, id), offset) in fields.zip(offsets) {
            if !types.is_empty(&member.ty) {
                test += &format!(" && rs_offset_of({cpp}, {}) == {offset}", member.name);
                parts.push(id);
            }
        }
    }
    let assertion = format!("static_assert({test}, \"the layout is not rustc's\");");
    if !assertions.contains(&assertion) {
        assertions.push(assertion);
        parts.into_iter().each(|part| assert_layout(spelling, part, assertions));
    }
}
