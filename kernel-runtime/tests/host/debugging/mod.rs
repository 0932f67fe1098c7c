//! Printing from kernels, and what profilers and debuggers are told about them.

mod child;
mod flooding;
mod formats;
mod line_tables;
mod ordering;
