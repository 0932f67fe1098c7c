//! A small map that only grows, so that reading it takes no lock.

use once_cell::race::OnceBox;

pub(crate) struct AppendMap<K, V>(OnceBox<Entry<K, V>>);

struct Entry<K, V> {
    key: K,
    value: V,
    rest: AppendMap<K, V>,
}

impl<K, V> Default for AppendMap<K, V> {
    fn default() -> Self {
        Self(OnceBox::new())
    }
}

impl<K: Copy + PartialEq, V> AppendMap<K, V> {
    pub const fn new() -> Self {
        Self(OnceBox::new())
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (K, &V)> {
        let entries = std::iter::successors(self.0.get(), |entry| entry.rest.0.get());
        entries.map(|entry| (entry.key, &entry.value))
    }

    #[inline]
    pub fn get(&self, key: K) -> Option<&V> {
        let mut entry = self.0.get()?;
        while entry.key != key {
            entry = entry.rest.0.get()?;
        }
        Some(&entry.value)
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
