//! The threads of a block: shared memory, barriers, reductions and scans.

mod barriers;
mod combining;
mod generic;
mod limits;
mod machine_code;
mod scheduling;
mod shared;
