//! What a kernel asks of a device, which is known without lowering anything.

use super::Reached;
use crate::abi::SHARED_ALIGN;
use crate::description::{Function, Input, Need};
use kernel_support::record::{Reader, Writer};
use rustc_hash::{FxHashMap, FxHashSet};
use std::any::TypeId;

/// The sum of the needs of every function that a kernel reaches.
#[derive(Default)]
pub struct Needs {
    /// Whether its threads may wait for each other, or share memory.
    pub cooperates: bool,
    /// Whether it has a `println!` or one of its kin.
    pub prints: bool,
    /// The size of its arrays of fixed length. The dynamic one comes after them.
    pub static_shared_bytes: usize,
    /// How many of its arrays the launch is to size.
    pub dynamic_shared_arrays: usize,
    pub without_fallback: Vec<NativeOnly>,
}

/// A function that has no body in Rust, so that only some GPUs can run it.
pub struct NativeOnly {
    pub name: String,
    /// The oldest `sm` number that it has a form for, if it has one for NVIDIA.
    pub min_sm: Option<u32>,
    pub has_hip: bool,
}

/// A kernel's needs while they are gathered, with the site of each shared array.
#[derive(Default)]
pub struct Tally {
    pub needs: Needs,
    /// Where each array of fixed length starts.
    pub shared_offsets: FxHashMap<TypeId, usize>,
    dynamic_sites: FxHashSet<TypeId>,
}

impl Needs {
    pub fn of(input: &Input) -> Self {
        Reached::by(input).tally.needs
    }

    pub fn write(&self, to: &mut Writer) {
        let Self { cooperates, prints, static_shared_bytes, dynamic_shared_arrays, .. } = *self;
        to.number(cooperates.into()).number(prints.into());
        to.number(static_shared_bytes as u64).number(dynamic_shared_arrays as u64);
        to.list(&self.without_fallback, |NativeOnly { name, min_sm, has_hip }, to| {
            to.text(name).number(min_sm.map_or(u64::MAX, u64::from)).number((*has_hip).into());
        });
    }

    pub fn read(from: &mut Reader) -> Option<Self> {
        Some(Self {
            cooperates: from.flag()?,
            prints: from.flag()?,
            static_shared_bytes: from.number()?,
            dynamic_shared_arrays: from.number()?,
            without_fallback: from.list(|from| {
                let (name, min_sm) = (from.text()?.into(), from.number::<u64>()?.try_into().ok());
                Some(NativeOnly { name, min_sm, has_hip: from.flag()? })
            })?,
        })
    }
}

impl Tally {
    pub(super) fn add(&mut self, function: &Function) {
        let Self { needs, shared_offsets, dynamic_sites } = self;
        if let Some(native) = function.native.filter(|native| !native.has_fallback) {
            let min_sm = (native.ptx.is_some() || native.cuda.is_some()).then_some(native.min_sm);
            let has_hip = native.hip.is_some();
            needs.without_fallback.push(NativeOnly { name: native.name.into(), min_sm, has_hip });
        }
        for &need in &function.needs {
            match need {
                Need::Cooperation => needs.cooperates = true,
                Need::Printing => needs.prints = true,
                Need::Shared { site, bytes, .. } => {
                    needs.cooperates = true;
                    shared_offsets.entry(site).or_insert_with(|| {
                        let start = needs.static_shared_bytes;
                        let padded = bytes.checked_next_multiple_of(SHARED_ALIGN);
                        needs.static_shared_bytes =
                            start.saturating_add(padded.unwrap_or(usize::MAX));
                        start
                    });
                }
                Need::DynamicShared { site } => {
                    needs.cooperates = true;
                    needs.dynamic_shared_arrays += usize::from(dynamic_sites.insert(site));
                }
            }
        }
    }
}
