//! A small map that only grows, so that reading it takes no lock.

use once_cell::race::OnceBox;

pub(crate) struct AppendMap<K, V>(OnceBox<Entry<K, V>>);

struct Entry<K, V> {
    key: K,
    value: V,
    rest: AppendMap<K, V>,
}

impl<K: Copy + PartialEq, V> AppendMap<K, V> {
    pub const fn new() -> Self {
        Self(OnceBox::new())
    }

    /// Racing threads may each call `make`, but all get the same value.
    #[inline]
    pub fn get_or_insert(&self, key: K, make: impl Fn() -> V) -> &V {
        let mut map = self;
        loop {
            let entry =
                map.0.get_or_init(|| Box::new(Entry { key, value: make(), rest: Self::new() }));
            if entry.key == key {
                return &entry.value;
            }
            map = &entry.rest;
        }
    }
}
