//! A block's shared arrays.
//!
//! An array is never freed, and only ever serves one `shared!`. So a reference that outlives its
//! block still leads to cells of the right type, and costs no more than wrong values.

use super::board;
use crate::DeviceCell;
use crate::executor::checked;
use bytemuck::Pod;
use kernel_support::lock;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::alloc::{self, Layout};
use std::any::TypeId;
use std::cell::RefCell;
use std::panic::Location;
use std::ptr::NonNull;
use std::sync::Mutex;

/// What an array starts as in each block. It is no zero, so that a test shows a forgotten write.
const UNWRITTEN: u8 = 0xff;

/// An array starts a cache line, so that no vector of it spans two.
const LINE_BYTES: usize = 64;

/// A site, the type of its elements, and how many it has room for.
type Key = (TypeId, TypeId, usize);

struct Array {
    key: Key,
    start: NonNull<u8>,
}

// SAFETY: it leads to cells, which any thread may use.
unsafe impl Send for Array {}

static POOL: Mutex<FxHashMap<Key, Vec<Array>>> = Mutex::new(FxHashMap::with_hasher(FxBuildHasher));

/// The arrays that a block has reached so far.
#[derive(Default)]
pub(super) struct Arrays {
    in_use: RefCell<Vec<Array>>,
    /// Those of the blocks that ran here before.
    spare: RefCell<Vec<Array>>,
}

/// The first `len` cells of the running block's array for `site`, which has `room` for so many.
#[inline]
#[track_caller]
pub(crate) fn shared_array<T: Pod>(
    site: TypeId,
    len: usize,
    room: usize,
) -> &'static [DeviceCell<T>] {
    let key = (site, TypeId::of::<T>(), room);
    let cells = |start: NonNull<u8>| {
        // SAFETY: an array with this key holds `room` initialised cells of `T`, for ever.
        &(unsafe { NonNull::slice_from_raw_parts(start.cast::<DeviceCell<T>>(), room).as_ref() })
            [..len]
    };
    let caller = Location::caller();
    board::with(|board| {
        cells(board.arrays.find(key).unwrap_or_else(|| {
            let start = board.arrays.add(key, Layout::new::<T>());
            // SAFETY: the array has room, any bytes are elements, and it is this OS thread's alone.
            unsafe { start.cast::<T>().write_bytes(UNWRITTEN, len.min(room)) };
            checked::add_array(cells(start), caller);
            start
        }))
    })
}

impl Arrays {
    #[inline]
    fn find(&self, key: Key) -> Option<NonNull<u8>> {
        self.in_use.borrow().iter().find(|array| array.key == key).map(|array| array.start)
    }

    #[cold]
    fn add(&self, key: Key, element: Layout) -> NonNull<u8> {
        let mut spare = self.spare.borrow_mut();
        let array = match spare.iter().position(|array| array.key == key) {
            Some(index) => Some(spare.swap_remove(index)),
            None => lock(&POOL).get_mut(&key).and_then(Vec::pop),
        };
        let array = array.unwrap_or_else(|| Array { key, start: allocate(element, key.2) });
        self.in_use.borrow_mut().push_mut(array).start
    }

    /// Makes ready for another block.
    pub fn reset(&self) {
        self.spare.borrow_mut().append(&mut self.in_use.borrow_mut());
    }
}

fn allocate(element: Layout, room: usize) -> NonNull<u8> {
    let bytes = element.size().saturating_mul(room).max(1);
    let layout = Layout::from_size_align(bytes, element.align().max(LINE_BYTES))
        .expect("the launch has checked the size of shared memory");
    // SAFETY: the size is not zero.
    NonNull::new(unsafe { alloc::alloc_zeroed(layout) })
        .unwrap_or_else(|| alloc::handle_alloc_error(layout))
}

impl Drop for Arrays {
    fn drop(&mut self) {
        self.reset();
        for array in self.spare.get_mut().drain(..) {
            lock(&POOL).entry(array.key).or_default().push(array);
        }
    }
}
