//! `Option`.

use crate::device_lib::library::missing::missing_twins;
use crate::device_lib::library::slice::unchecked::{mutable, single};
use kernel_macros::gpu_library;
use std::ops::{Deref, DerefMut};

#[gpu_library(foreign)]
#[derive(PartialEq, PartialOrd, Ord, Default)]
enum Option<T> {
    #[default]
    None,
    Some(T),
}

missing_twins!(MissingOptionTwins for [T] Option<T> {
    (self: std::pin::Pin<&Self>): as_pin_ref_on_gpu;
    (self: std::pin::Pin<&mut Self>): as_pin_mut_on_gpu;
});

#[gpu_library(OptionTwins)]
impl<T> Option<T> {
    fn is_some(&self) -> bool {
        matches!(self, Some(_))
    }

    fn is_none(&self) -> bool {
        matches!(self, None)
    }

    fn is_some_and(self, test: impl FnOnce(T) -> bool) -> bool {
        if let Some(value) = self { test(value) } else { false }
    }

    fn is_none_or(self, test: impl FnOnce(T) -> bool) -> bool {
        if let Some(value) = self { test(value) } else { true }
    }

    fn as_ref(&self) -> Option<&T> {
        if let Some(value) = self { Some(value) } else { None }
    }

    fn as_mut(&mut self) -> Option<&mut T> {
        if let Some(value) = self { Some(value) } else { None }
    }

    fn as_deref(&self) -> Option<&T::Target>
    where
        T: Deref,
    {
        if let Some(value) = self { Some(&**value) } else { None }
    }

    fn as_deref_mut(&mut self) -> Option<&mut T::Target>
    where
        T: DerefMut,
    {
        if let Some(value) = self { Some(&mut **value) } else { None }
    }

    fn as_slice(&self) -> &[T] {
        if let Some(value) = self { single(value) } else { Default::default() }
    }

    fn as_mut_slice(&mut self) -> &mut [T] {
        mutable(self.as_slice())
    }

    fn expect(self, message: &str) -> T {
        if let Some(value) = self { value } else { panic!("{message}") }
    }

    fn unwrap(self) -> T {
        match self {
            Some(value) => value,
            None => panic!("called `Option::unwrap()` on a `None` value"),
        }
    }

    fn unwrap_or(self, default: T) -> T {
        if let Some(value) = self { value } else { default }
    }

    fn unwrap_or_else<F: FnOnce() -> T>(self, default: F) -> T {
        if let Some(value) = self { value } else { default() }
    }

    fn unwrap_or_default(self) -> T
    where
        T: Default,
    {
        if let Some(value) = self { value } else { T::default() }
    }

    unsafe fn unwrap_unchecked(self) -> T {
        if let Some(value) = self { value } else { std::hint::unreachable_unchecked() }
    }

    fn map<U, F: FnOnce(T) -> U>(self, f: F) -> Option<U> {
        if let Some(value) = self { Some(f(value)) } else { None }
    }

    fn inspect<F: FnOnce(&T)>(self, f: F) -> Self {
        if let Some(value) = &self {
            f(value);
        }
        self
    }

    fn map_or<U, F: FnOnce(T) -> U>(self, default: U, f: F) -> U {
        if let Some(value) = self { f(value) } else { default }
    }

    fn map_or_else<U, D: FnOnce() -> U, F: FnOnce(T) -> U>(self, default: D, f: F) -> U {
        if let Some(value) = self { f(value) } else { default() }
    }

    fn ok_or<E>(self, error: E) -> Result<T, E> {
        if let Some(value) = self { Ok(value) } else { Err(error) }
    }

    fn ok_or_else<E, F: FnOnce() -> E>(self, error: F) -> Result<T, E> {
        if let Some(value) = self { Ok(value) } else { Err(error()) }
    }

    fn and<U>(self, other: Option<U>) -> Option<U> {
        if let Some(_) = self { other } else { None }
    }

    fn and_then<U, F: FnOnce(T) -> Option<U>>(self, f: F) -> Option<U> {
        if let Some(value) = self { f(value) } else { None }
    }

    fn filter<P: FnOnce(&T) -> bool>(self, keep: P) -> Self {
        match self {
            Some(value) if keep(&value) => Some(value),
            _ => None,
        }
    }

    fn or(self, other: Self) -> Self {
        if let None = self { other } else { self }
    }

    fn or_else<F: FnOnce() -> Self>(self, other: F) -> Self {
        if let None = self { other() } else { self }
    }

    fn xor(self, other: Self) -> Self {
        match self {
            None => other,
            _ if other.is_none() => self,
            _ => None,
        }
    }

    fn insert(&mut self, value: T) -> &mut T {
        // SAFETY: it has just been set.
        *self = Some(value);
        unsafe { self.as_mut().unwrap_unchecked() }
    }

    fn get_or_insert(&mut self, value: T) -> &mut T {
        if let Some(present) = self { present } else { self.insert(value) }
    }

    fn get_or_insert_default(&mut self) -> &mut T
    where
        T: Default,
    {
        if let Some(present) = self { present } else { self.insert(T::default()) }
    }

    fn get_or_insert_with<F: FnOnce() -> T>(&mut self, make: F) -> &mut T {
        if let Some(present) = self { present } else { self.insert(make()) }
    }

    fn take(&mut self) -> Self {
        std::mem::replace(self, None)
    }

    fn take_if<P: FnOnce(&mut T) -> bool>(&mut self, test: P) -> Self {
        if self.as_mut().is_some_and(test) { self.take() } else { None }
    }

    fn replace(&mut self, value: T) -> Self {
        std::mem::replace(self, Some(value))
    }

    fn zip<U>(self, other: Option<U>) -> Option<(T, U)> {
        if let (Some(a), Some(b)) = (self, other) { Some((a, b)) } else { None }
    }
}
