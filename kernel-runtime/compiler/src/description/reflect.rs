//! Takes values apart and puts them together by their types' identities, with no trait bound.
//!
//! Generic code can name a constant such as `T::ONE`, or format a `T` in a panic, under bounds that
//! say nothing of GPUs.

use super::{Fact, Facts, Shape};
use crate::listing::Listing;
use std::alloc::Layout;
use std::any::TypeId;
use std::cell::RefCell;
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::Range;

/// A value with its type taken away. A reference is the value that it points to.
#[derive(Debug, PartialEq)]
pub enum Datum {
    /// A scalar.
    Bits(u128),
    /// A string.
    Text(String),
    /// The index of a variant and its fields, or zero and the elements of an array or slice.
    Parts(usize, Vec<Datum>),
    /// A constant or the target of its reference, and the bytes that the host has it in.
    At(Range<usize>, Box<Datum>),
}

impl Datum {
    pub fn at<T: ?Sized>(self, value: &T) -> Self {
        let start = std::ptr::from_ref(value).addr();
        Self::At(start..start + size_of_val(value), Box::new(self))
    }
}

/// rustc's layout of a type, and the code that takes its values apart and rebuilds them.
#[derive(Clone, Copy)]
pub struct Reflection {
    pub split: unsafe fn(*const u8, &Facts) -> Option<Datum>,
    pub join: unsafe fn(&Datum, &Joiner, *mut u8) -> Option<()>,
    pub layout: Layout,
    /// Where rustc puts each field, for a tuple or a user's struct.
    pub offsets: &'static [usize],
    /// Whether each field of a user's struct is `Copy`, whatever fills the struct's parameters.
    pub copyable: &'static [bool],
}

/// A borrowed value without its type, so that the code which reads it is compiled only once.
#[derive(Clone, Copy)]
pub struct Part<'a>(TypeId, *const u8, PhantomData<&'a ()>);

impl<'a> Part<'a> {
    /// Borrows `value`.
    pub fn of<T>(value: &'a T) -> Self {
        Self(typeid::of::<T>(), std::ptr::from_ref(value).cast(), PhantomData)
    }
}

impl Facts {
    /// `None` if the value holds something whose type nothing has described.
    pub fn read<T>(&self, value: &T) -> Option<Datum> {
        self.read_part(Part::of(value))
    }

    /// Reads the fields of the variant with this index.
    pub fn read_parts(&self, variant: usize, parts: &[Part<'_>]) -> Option<Datum> {
        let parts = parts.iter().map(|&part| self.read_part(part));
        Some(Datum::Parts(variant, parts.list_some()?))
    }

    /// Reads the `len` elements of an array or slice.
    pub fn read_elements<'a>(
        &self,
        len: usize,
        element: &dyn Fn(usize) -> Part<'a>,
    ) -> Option<Datum> {
        self.read_parts(0, &(0..len).map(element).list())
    }

    fn read_part(&self, Part(id, value, _): Part<'_>) -> Option<Datum> {
        // SAFETY: a part's identity is its value's own, and it borrows that value.
        unsafe { self.read_at(id, value) }
    }

    /// # Safety
    /// `value` points to a live value of the type `id`.
    unsafe fn read_at(&self, id: TypeId, value: *const u8) -> Option<Datum> {
        match self.get(id)? {
            // SAFETY: the reflection was made for the type `id`.
            Fact::Shaped(_, reflection) => unsafe { (reflection.split)(value, self) },
            Fact::Reference { to, .. } => {
                let Fact::Shaped(_, target) = self.get(*to)? else { return None };
                // SAFETY: only sized types have shapes, so the value is a thin reference to a `to`.
                let start = unsafe { *value.cast::<*const u8>() };
                // SAFETY: likewise.
                let datum = unsafe { self.read_at(*to, start) }?;
                Some(Datum::At(start.addr()..start.addr() + target.layout.size(), Box::new(datum)))
            }
            _ => None,
        }
    }

    /// Rebuilds a value.
    ///
    /// # Safety
    /// `then` keeps none of the value's references, which last only for the call.
    pub unsafe fn with_value<T, R>(&self, datum: &Datum, then: impl FnOnce(T) -> R) -> Option<R> {
        let joiner = Joiner { facts: self, storage: RefCell::default() };
        joiner.build(datum).map(then)
    }
}

/// Rebuilds values, and owns whatever their references point to.
pub struct Joiner<'a> {
    facts: &'a Facts,
    storage: RefCell<Vec<Vec<MaybeUninit<u8>>>>,
}

impl Joiner<'_> {
    /// `None` if the datum is no valid `T`.
    pub fn build<T>(&self, datum: &Datum) -> Option<T> {
        let mut value = MaybeUninit::<T>::uninit();
        // SAFETY: the room is for a `T`, and has been filled when the call succeeds.
        unsafe {
            self.build_at(typeid::of::<T>(), datum, value.as_mut_ptr().cast())?;
            Some(value.assume_init())
        }
    }

    /// # Safety
    /// `room` is valid for a write of the type `id`.
    unsafe fn build_at(&self, id: TypeId, datum: &Datum, room: *mut u8) -> Option<()> {
        match self.facts.get(id)? {
            Fact::Shaped(shape, reflection) => {
                let stored = self.storage.borrow().len();
                // SAFETY: the reflection was made for the type `id`.
                let built = unsafe { (reflection.join)(datum, self, room) };
                // A user's `Display` impl may keep a `&'static` field, so what that points to stays.
                if matches!(shape, Shape::Record(record) if !record.finite) {
                    std::mem::forget(self.storage.borrow_mut().split_off(stored));
                }
                built
            }
            // SAFETY: a cell or an atomic has the layout of what it holds.
            Fact::Cell(content) => unsafe { self.build_at(*content, datum, room) },
            Fact::Reference { to, .. } => {
                let (element, parts) = match (self.facts.get(*to)?, datum) {
                    (Fact::Slice(element), Datum::Parts(_, parts)) => (*element, &parts[..]),
                    _ => (*to, std::slice::from_ref(datum)),
                };
                let layout = self.layout(element)?;
                let size = layout.size().checked_mul(parts.len())?;
                let start = self.allocate(Layout::from_size_align(size, layout.align()).ok()?);
                for (index, part) in parts.iter().enumerate() {
                    // SAFETY: there is room for that many elements.
                    unsafe { self.build_at(element, part, start.add(index * layout.size()))? };
                }
                // SAFETY: `id` is a reference to `to`, and all that it points to has been built.
                unsafe { self.point(*to, start, parts.len(), room) }
            }
            Fact::Pointer(to) => {
                let Datum::Bits(bits) = *datum else { return None };
                let address = std::ptr::without_provenance_mut(bits as usize);
                // SAFETY: `id` is a raw pointer to `to`.
                unsafe { self.point(*to, address, (bits >> 64) as usize, room) }
            }
            _ => None,
        }
    }

    /// `None` for a type that has no size, or is not known to have one.
    fn layout(&self, id: TypeId) -> Option<Layout> {
        match self.facts.get(id)? {
            Fact::Shaped(_, reflection) => Some(reflection.layout),
            Fact::Cell(content) => self.layout(*content),
            Fact::Reference { to, .. } | Fact::Pointer(to) => match self.facts.get(*to)? {
                Fact::Slice(_) => Some(Layout::new::<*mut [u8]>()),
                _ => self.layout(*to).map(|_| Layout::new::<*mut u8>()),
            },
            _ => None,
        }
    }

    /// Writes a pointer to `to`, with `len` if that is a slice.
    ///
    /// # Safety
    /// `room` is valid for a write of such a pointer.
    unsafe fn point(&self, to: TypeId, start: *mut u8, len: usize, room: *mut u8) -> Option<()> {
        if let Fact::Slice(_) = self.facts.get(to)? {
            // SAFETY: pointers to all slices have one layout.
            unsafe {
                room.cast::<*mut [u8]>().write(std::ptr::slice_from_raw_parts_mut(start, len))
            };
        } else {
            self.layout(to)?;
            // SAFETY: `to` has a size, so the pointer is thin.
            unsafe { room.cast::<*mut u8>().write(start) };
        }
        Some(())
    }

    fn allocate(&self, layout: Layout) -> *mut u8 {
        let mut bytes = vec![MaybeUninit::uninit(); layout.size() + layout.align()];
        let start = bytes.as_mut_ptr().cast::<u8>();
        self.storage.borrow_mut().push(bytes);
        start.wrapping_add(start.align_offset(layout.align()))
    }

    /// Stores `values` until the message has been formatted.
    ///
    /// # Safety
    /// The result must not outlive the joiner.
    pub unsafe fn keep<'any, T>(&self, values: Vec<T>) -> &'any [T] {
        let (start, len) = (self.allocate(Layout::for_value(&*values)).cast::<T>(), values.len());
        for (index, value) in values.into_iter().enumerate() {
            // SAFETY: there is room for `len` values.
            unsafe { start.add(index).write(value) };
        }
        // SAFETY: all `len` values were just written.
        unsafe { std::slice::from_raw_parts(start, len) }
    }
}
