//! The same bytes as elements of another type.

use super::DeviceSlice;
use super::slice::Words;
use crate::backend::Span;
use crate::{Error, ErrorKind, Lane, Result, Vector};
use bytemuck::Pod;
use std::alloc::Layout;
use std::any::type_name;

impl<T: Pod> DeviceSlice<T> {
    /// The same bytes as elements of `U`. Nothing is converted or copied.
    ///
    /// # Errors
    /// Unless the bytes make a whole number of `U`s, and start at a multiple of its alignment.
    /// A buffer starts at a multiple of 256 bytes on every backend.
    pub fn cast<U: Pod>(&self) -> Result<&DeviceSlice<U>> {
        // SAFETY: the same bytes are aligned `U`s, and any bytes suit both types.
        Ok(unsafe { self.words_as::<U>()?.shared() })
    }

    /// Like [`cast`](Self::cast), for writing.
    ///
    /// # Errors
    /// The same.
    pub fn cast_mut<U: Pod>(&mut self) -> Result<&mut DeviceSlice<U>> {
        // SAFETY: as above.
        Ok(unsafe { self.words_as::<U>()?.exclusive() })
    }

    /// A [`cast`](Self::cast) to [`Vector`]s of `N` elements, which a kernel's parameter can infer.
    ///
    /// # Errors
    /// Those of a cast.
    pub fn as_vectors<const N: usize>(&self) -> Result<&DeviceSlice<Vector<T, N>>>
    where
        T: Lane<N>,
    {
        self.cast()
    }

    /// Like [`as_vectors`](Self::as_vectors), for writing.
    ///
    /// # Errors
    /// Those of a cast.
    pub fn as_vectors_mut<const N: usize>(&mut self) -> Result<&mut DeviceSlice<Vector<T, N>>>
    where
        T: Lane<N>,
    {
        self.cast_mut()
    }

    fn words_as<U>(&self) -> Result<Words> {
        match count(self.span(), self.len(), size_of::<T>(), Layout::new::<U>()) {
            Ok(len) => Ok(self.words().part(0, len)),
            Err(why) => {
                let (len, from, to) = (self.len(), type_name::<T>(), type_name::<U>());
                let message = format!("cannot view {len} elements of `{from}` as `{to}`: {why}");
                Err(Error::new(ErrorKind::InvalidShape, message))
            }
        }
    }
}

/// How many values of the layout `to` the span holds, which is `len` values of `size` bytes.
fn count(span: Span<'_>, len: usize, size: usize, to: Layout) -> Result<usize, String> {
    let (bytes, align) = (span.bytes, to.align());
    let excess = span.address() % align as u64;
    if to.size() == 0 {
        if size == 0 { Ok(len) } else { Err("that type has no size".into()) }
    } else if !bytes.is_multiple_of(to.size()) {
        let mut padded = bytes.next_multiple_of(to.size());
        while !padded.is_multiple_of(size) {
            padded += to.size();
        }
        let (each, padded) = (to.size(), padded / size);
        Err(format!("{bytes} bytes are no multiple of {each}, so pad it to {padded} elements"))
    } else if bytes != 0 && excess != 0 {
        Err(format!("it starts {excess} bytes past a multiple of {align}, that type's alignment"))
    } else {
        Ok(bytes / to.size())
    }
}
