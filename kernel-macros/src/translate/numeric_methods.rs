//! The inherent methods of numbers. Rust prefers them to a trait's methods of the same name, and a
//! probe must too. The library checks its twins against these lists.

/// Each class of number, and the methods that every type in it has.
pub const CLASSES: &[(&str, &str)] =
    &[("Float", FLOAT), ("Integer", INTEGER), ("Signed", SIGNED), ("Unsigned", UNSIGNED)];

pub fn of(class: &str) -> &'static str {
    CLASSES.iter().find(|(name, _)| *name == class).map_or("", |(_, methods)| methods)
}

const FLOAT: &str = "abs sqrt min max";

const INTEGER: &str = "wrapping_add wrapping_mul";

const SIGNED: &str = "abs";

const UNSIGNED: &str = "is_power_of_two";
