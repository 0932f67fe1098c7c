//! Checks that are proved away, those that must stay, and the edges between the two.

mod audit_on_emulator;
mod carried;
mod edges;
mod gathers;
mod idioms;
mod large_values;
mod machine_code;
mod ranges;
mod remaining;
mod scale;
mod wide_enums;
