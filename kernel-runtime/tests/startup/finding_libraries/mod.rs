//! What a program does on machines whose GPU libraries are missing, odd or in odd places.

mod choosing;
mod machine;
mod package;
mod places;
mod real_libraries;
mod versions;
