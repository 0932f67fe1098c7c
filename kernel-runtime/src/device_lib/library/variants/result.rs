//! `Result`.

use kernel_macros::gpu_library;
use std::fmt::Debug;
use std::ops::{Deref, DerefMut};

#[gpu_library(foreign)]
#[derive(PartialEq, PartialOrd, Ord)]
enum Result<T, E> {
    Ok(T),
    Err(E),
}

#[gpu_library(ResultTwins)]
impl<T, E> Result<T, E> {
    fn is_ok(&self) -> bool {
        matches!(self, Ok(_))
    }

    fn is_err(&self) -> bool {
        matches!(self, Err(_))
    }

    fn is_ok_and<F: FnOnce(T) -> bool>(self, test: F) -> bool {
        if let Ok(value) = self { test(value) } else { false }
    }

    fn is_err_and<F: FnOnce(E) -> bool>(self, test: F) -> bool {
        if let Err(error) = self { test(error) } else { false }
    }

    fn ok(self) -> Option<T> {
        if let Ok(value) = self { Some(value) } else { None }
    }

    fn err(self) -> Option<E> {
        if let Err(error) = self { Some(error) } else { None }
    }

    fn as_ref(&self) -> Result<&T, &E> {
        match self {
            Ok(value) => Ok(value),
            Err(error) => Err(error),
        }
    }

    fn as_mut(&mut self) -> Result<&mut T, &mut E> {
        match self {
            Ok(value) => Ok(value),
            Err(error) => Err(error),
        }
    }

    fn as_deref(&self) -> Result<&T::Target, &E>
    where
        T: Deref,
    {
        match self {
            Ok(value) => Ok(&**value),
            Err(error) => Err(error),
        }
    }

    fn as_deref_mut(&mut self) -> Result<&mut T::Target, &mut E>
    where
        T: DerefMut,
    {
        match self {
            Ok(value) => Ok(&mut **value),
            Err(error) => Err(error),
        }
    }

    fn map<U, F: FnOnce(T) -> U>(self, f: F) -> Result<U, E> {
        match self {
            Ok(value) => Ok(f(value)),
            Err(error) => Err(error),
        }
    }

    fn map_or<U, F: FnOnce(T) -> U>(self, default: U, f: F) -> U {
        if let Ok(value) = self { f(value) } else { default }
    }

    fn map_or_else<U, D: FnOnce(E) -> U, F: FnOnce(T) -> U>(self, default: D, f: F) -> U {
        match self {
            Ok(value) => f(value),
            Err(error) => default(error),
        }
    }

    fn map_err<F, O: FnOnce(E) -> F>(self, f: O) -> Result<T, F> {
        match self {
            Ok(value) => Ok(value),
            Err(error) => Err(f(error)),
        }
    }

    fn inspect<F: FnOnce(&T)>(self, f: F) -> Self {
        if let Ok(value) = &self {
            f(value);
        }
        self
    }

    fn inspect_err<F: FnOnce(&E)>(self, f: F) -> Self {
        if let Err(error) = &self {
            f(error);
        }
        self
    }

    fn expect(self, message: &str) -> T
    where
        E: Debug,
    {
        match self {
            Ok(value) => value,
            Err(error) => panic!("{message}: {error:?}"),
        }
    }

    fn unwrap(self) -> T
    where
        E: Debug,
    {
        match self {
            Ok(value) => value,
            Err(error) => panic!("called `Result::unwrap()` on an `Err` value: {error:?}"),
        }
    }

    fn expect_err(self, message: &str) -> E
    where
        T: Debug,
    {
        match self {
            Ok(value) => panic!("{message}: {value:?}"),
            Err(error) => error,
        }
    }

    fn unwrap_err(self) -> E
    where
        T: Debug,
    {
        match self {
            Ok(value) => panic!("called `Result::unwrap_err()` on an `Ok` value: {value:?}"),
            Err(error) => error,
        }
    }

    fn unwrap_or(self, default: T) -> T {
        if let Ok(value) = self { value } else { default }
    }

    fn unwrap_or_else<F: FnOnce(E) -> T>(self, default: F) -> T {
        match self {
            Ok(value) => value,
            Err(error) => default(error),
        }
    }

    fn unwrap_or_default(self) -> T
    where
        T: Default,
    {
        if let Ok(value) = self { value } else { T::default() }
    }

    unsafe fn unwrap_unchecked(self) -> T {
        self.ok().unwrap_unchecked()
    }

    unsafe fn unwrap_err_unchecked(self) -> E {
        self.err().unwrap_unchecked()
    }

    fn and<U>(self, other: Result<U, E>) -> Result<U, E> {
        if let Err(error) = self { Err(error) } else { other }
    }

    fn and_then<U, F: FnOnce(T) -> Result<U, E>>(self, f: F) -> Result<U, E> {
        match self {
            Ok(value) => f(value),
            Err(error) => Err(error),
        }
    }

    fn or<F>(self, other: Result<T, F>) -> Result<T, F> {
        if let Ok(value) = self { Ok(value) } else { other }
    }

    fn or_else<F, O: FnOnce(E) -> Result<T, F>>(self, f: O) -> Result<T, F> {
        match self {
            Ok(value) => Ok(value),
            Err(error) => f(error),
        }
    }
}
