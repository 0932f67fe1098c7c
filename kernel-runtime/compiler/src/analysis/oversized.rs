//! Refuses a local that no GPU's thread can hold, before a vendor's compiler labours over it.
//!
//! Only that compiler knows which locals can share their room, so their sum is checked on loading.

use crate::Refusal;
use crate::abi::{LOCALS_HELP, MOST_LOCAL_BYTES};
use crate::ir::{Routine, RoutineId, each_stmt};
use crate::types::{Type, Types};

pub fn check(routines: &[(RoutineId, Routine)], types: &Types) -> Result<(), Refusal> {
    let mut found = Vec::new();
    for (_, routine) in routines {
        each_stmt(&routine.body, &mut |stmt| {
            let mut measure = |ty: &Type| {
                let bytes = types.size_and_align(ty).0;
                found.extend((bytes > MOST_LOCAL_BYTES).then_some((bytes, stmt.at)));
            };
            stmt.written().inspect(|&id| measure(&routine.variables[id].ty));
            // A parameter is only read, and so may be an array that the library filled.
            stmt.each_term(&mut |it| {
                if it.variable().is_some() && matches!(it.ty, Type::Array(..)) {
                    measure(&it.ty);
                }
            });
        });
    }
    // A line in the kernel's own file says more than one in the library.
    let own = routines.last().map(|(_, kernel)| kernel.location.file);
    let first = found.iter().find(|it| Some(it.1.file) == own).or(found.first());
    let Some((bytes, at)) = first else { return Ok(()) };
    Err(Refusal(format!(
        "the value at {}:{} takes {bytes} bytes, and no thread can hold more than \
         {MOST_LOCAL_BYTES}: {LOCALS_HELP}",
        at.file, at.line
    )))
}
