//! A buffer or a shared array, with a history for each scalar that has been touched.

use super::access::Site;
use super::history::History;
use kernel_support::lock;
use std::ops::Range;
use std::sync::Mutex;

const PAGE_LEN: usize = 512;
/// About 50 MB are kept between launches, since fresh pages cost more than checking them does.
const MAX_POOLED_PAGES: usize = 4200;

type Page = Box<[History; PAGE_LEN]>;

static POOL: Mutex<Vec<Page>> = Mutex::new(Vec::new());

#[derive(Clone, Copy)]
pub(super) enum Name {
    /// One of a parameter's outputs, numbered from 0.
    Buffer {
        parameter: &'static str,
        number: usize,
    },
    Shared(Site),
}

pub(super) struct Region {
    pub name: Name,
    pub addresses: Range<usize>,
    pub element_bytes: usize,
    /// By the logarithm of a scalar's size, so that no room goes to the bytes within one.
    pages: [Vec<Option<Page>>; 4],
}

impl Region {
    pub fn new<T>(name: Name, elements: *const [T]) -> Self {
        let (start, element_bytes) = (elements.addr(), size_of::<T>());
        let addresses = start..start + elements.len() * element_bytes;
        Self { name, addresses, element_bytes, pages: Default::default() }
    }

    #[inline(always)]
    pub fn history(&mut self, address: usize, bytes: usize) -> &mut History {
        let (pages, index) = self.locate(address, bytes);
        let number = index / PAGE_LEN;
        if pages.len() <= number {
            pages.resize(number + 1, None);
        }
        &mut pages[number].get_or_insert_with(empty_page)[index % PAGE_LEN]
    }

    /// The same, unless it would take a new page.
    #[inline(always)]
    pub fn existing_history(&mut self, address: usize, bytes: usize) -> Option<&mut History> {
        let (pages, index) = self.locate(address, bytes);
        Some(&mut pages.get_mut(index / PAGE_LEN)?.as_mut()?[index % PAGE_LEN])
    }

    #[inline(always)]
    fn locate(&mut self, address: usize, bytes: usize) -> (&mut Vec<Option<Page>>, usize) {
        let size_log2 = bytes.trailing_zeros() as usize % self.pages.len();
        (&mut self.pages[size_log2], (address - self.addresses.start) >> size_log2)
    }
}

#[cold]
fn empty_page() -> Page {
    let Some(mut page) = lock(&POOL).pop() else { return Box::new([History::EMPTY; PAGE_LEN]) };
    page.fill(History::EMPTY);
    page
}

impl Drop for Region {
    fn drop(&mut self) {
        let mut pool = lock(&POOL);
        let room = MAX_POOLED_PAGES - pool.len();
        pool.extend(self.pages.iter_mut().flatten().filter_map(Option::take).take(room));
    }
}
