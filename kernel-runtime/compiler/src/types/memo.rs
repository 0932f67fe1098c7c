//! Remembers an answer for each struct. Working it out at each use would make the compiler's time
//! grow with the product of a struct's members and its uses.

use kernel_support::lock;
use rustc_hash::FxHashMap;
use std::any::TypeId;
use std::sync::Mutex;

/// The answers, and how much was known of the types when they were given.
#[derive(Default)]
pub(super) struct Memo<T>(Mutex<FxHashMap<TypeId, (usize, T)>>);

impl<T: Clone> Memo<T> {
    /// `known` counts what the answer can depend on, and only rises.
    pub fn get(&self, id: TypeId, known: usize, answer: impl FnOnce() -> T) -> T {
        let all = || lock(&self.0);
        let earlier = all().get(&id).filter(|it| it.0 == known).map(|it| it.1.clone());
        earlier.unwrap_or_else(|| {
            let answer = answer();
            all().insert(id, (known, answer.clone()));
            answer
        })
    }
}
