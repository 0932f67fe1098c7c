//! `ControlFlow`.

use crate::device_lib::library::traits::{Attempt, AttemptTwin};
use kernel_macros::gpu_library;
use std::ops::ControlFlow::{self, Break, Continue};

#[gpu_library(foreign)]
#[derive(PartialEq)]
enum ControlFlow<B, C> {
    Continue(C),
    Break(B),
}

#[gpu_library(ControlFlowTwins)]
impl<B, C> ControlFlow<B, C> {
    fn is_break(&self) -> bool {
        matches!(self, Break(_))
    }

    fn is_continue(&self) -> bool {
        matches!(self, Continue(_))
    }

    fn break_value(self) -> Option<B> {
        if let Break(value) = self { Some(value) } else { None }
    }

    fn continue_value(self) -> Option<C> {
        if let Continue(value) = self { Some(value) } else { None }
    }

    fn map_break<T, F: FnOnce(B) -> T>(self, f: F) -> ControlFlow<T, C> {
        match self {
            Continue(value) => Continue(value),
            Break(value) => Break(f(value)),
        }
    }

    fn map_continue<T, F: FnOnce(C) -> T>(self, f: F) -> ControlFlow<B, T> {
        match self {
            Continue(value) => Continue(f(value)),
            Break(value) => Break(value),
        }
    }
}

impl<B, C, D> Attempt<ControlFlow<B, D>> for ControlFlow<B, C> {
    type Output = C;
}

#[gpu_library]
impl<B, C, D> AttemptTwin<ControlFlow<B, D>> for ControlFlow<B, C> {
    fn branch(self) -> Result<C, ControlFlow<B, D>> {
        match self {
            Continue(value) => Ok(value),
            Break(value) => Err(Break(value)),
        }
    }
}
