//! The fields of the files that `kernel-runtime` writes: little-endian numbers, and counted bytes.

use crate::digest::Digest;
use std::hash::Hasher;

#[derive(Default)]
pub struct Writer(pub Vec<u8>);

impl Writer {
    pub fn number(&mut self, number: u64) -> &mut Self {
        self.0.extend_from_slice(&number.to_le_bytes());
        self
    }

    pub fn wide(&mut self, number: i128) -> &mut Self {
        self.0.extend_from_slice(&number.to_le_bytes());
        self
    }

    pub fn list<T>(&mut self, items: &[T], write: impl Fn(&T, &mut Self)) -> &mut Self {
        self.number(items.len() as u64);
        items.iter().for_each(|item| write(item, self));
        self
    }

    pub fn digest(&mut self, digest: Digest) -> &mut Self {
        self.0.extend_from_slice(&digest.0);
        self
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> &mut Self {
        self.number(bytes.len() as u64).0.extend_from_slice(bytes);
        self
    }

    pub fn text(&mut self, text: &str) -> &mut Self {
        self.bytes(text.as_bytes())
    }
}

/// What is left to read. Each method gives `None` if its field is not there.
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn number<T: TryFrom<u64>>(&mut self) -> Option<T> {
        u64::from_le_bytes(self.array()?).try_into().ok()
    }

    pub fn wide(&mut self) -> Option<i128> {
        self.array().map(i128::from_le_bytes)
    }

    pub fn flag(&mut self) -> Option<bool> {
        self.choice(&[false, true])
    }

    /// A number that is an index into `all`.
    pub fn choice<T: Copy>(&mut self, all: &[T]) -> Option<T> {
        all.get(self.number::<usize>()?).copied()
    }

    pub fn list<T>(&mut self, read: fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        for _ in 0..self.number::<usize>()? {
            items.push(read(self)?);
        }
        Some(items)
    }

    pub fn digest(&mut self) -> Option<Digest> {
        self.array().map(Digest)
    }

    pub fn bytes(&mut self) -> Option<&'a [u8]> {
        let len: usize = self.number()?;
        self.0.split_off(..len)
    }

    pub fn text(&mut self) -> Option<&'a str> {
        str::from_utf8(self.bytes()?).ok()
    }

    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        self.0.split_off(..N)?.try_into().ok()
    }
}

/// Gathers what a value hashes, for a key. That depends on the build, so it cannot be read back.
impl Hasher for Writer {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        u128::from_le_bytes(Digest::of(&[&self.0]).0) as u64
    }
}
