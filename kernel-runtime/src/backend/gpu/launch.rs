//! Lays a launch's arguments out as a GPU takes them, and queues it.

use super::recent::Likeness;
use super::select::Selection;
use super::{Context, Queue};
use crate::Result;
use crate::backend::{Arguments, MAX_BLOCK_BYTES, Order, Piece};
use kernel_compiler::abi::{Geometry, LaunchTag};
use kernel_driver::{DriverError, Stream};

const WORD: usize = size_of::<u64>();
/// Most parameter blocks fit in this, and clearing the largest would double a launch's cost.
const SMALL_BLOCK_BYTES: usize = 128;

impl Context {
    #[inline(always)]
    pub fn launch(&'static self, order: &Order<'_>) -> Result<()> {
        if order.arguments.block_bytes() <= SMALL_BLOCK_BYTES {
            self.enqueue::<{ SMALL_BLOCK_BYTES / WORD }>(order)
        } else {
            self.enqueue::<{ MAX_BLOCK_BYTES / WORD }>(order)
        }
    }

    #[inline(never)]
    fn enqueue<const WORDS: usize>(&'static self, order: &Order<'_>) -> Result<()> {
        let mut room = [0; WORDS];
        let block = &mut room[..order.arguments.block_bytes() / WORD];
        encode(order.arguments, block);
        let Some(selection) = Likeness::new(self, order.kernel, order.sizes, block).recall() else {
            return self.enqueue_unlike(order, block);
        };
        self.with_queue(
            order.stream,
            #[inline(always)]
            |queue| submit(queue, &selection, order.arguments, block),
        )
    }

    /// For a launch that is like no recent one.
    #[cold]
    fn enqueue_unlike(&'static self, order: &Order<'_>, block: &mut [u64]) -> Result<()> {
        let Order { kernel, device, sizes, arguments, stream } = *order;
        let Some(geometry) = sizes.fit(kernel, device)? else { return self.check() };
        let selection = Likeness::new(self, kernel, sizes, block)
            .renew(|demand| self.select_afresh(kernel, &geometry, block, demand))?;
        self.with_queue(stream, |queue| submit(queue, &selection, arguments, block))
    }
}

#[inline(always)]
fn submit(
    queue: &'static Queue,
    selection @ Selection { loaded, .. }: &Selection,
    arguments: &Arguments<'_>,
    block: &mut [u64],
) -> Result<()> {
    let room = queue.room(arguments.pieces().len())?;
    let suspects = if loaded.may_spin { queue.suspects(arguments)? } else { Some(0) };
    for (_, piece) in arguments.pieces() {
        if let Piece::Buffer(span, access, _) = piece {
            queue.claim(span, *access)?;
        }
    }
    // SAFETY: this has the turn, and has just claimed them.
    let sink = unsafe { room.enter(arguments.touches()) }.sink;
    let Some(suspects) = suspects else {
        queue.skip_sequence();
        return Ok(());
    };
    set_tag(block, LaunchTag { sink, suspects, kernel: loaded.number });
    let block = bytemuck::cast_slice(block);
    queue.submit(
        "launch a kernel",
        #[inline(always)]
        |stream| match loaded.printer {
            // SAFETY: the function, the queue and the buffers are of one GPU, the function was
            // selected for this launch, and each buffer has been claimed for this work.
            None => unsafe { selection.launch(stream, block) },
            Some(name) => {
                // SAFETY: as above.
                let launch = |stream: &Stream| unsafe { selection.launch(stream, block) };
                queue.context.printing(stream, sink, format_args!("kernel `{name}`"), launch)
            }
        },
    )
}

impl Selection {
    /// # Safety
    /// As for [`Stream::launch`].
    #[inline(always)]
    unsafe fn launch(&self, stream: &Stream, parameters: &[u8]) -> Result<(), DriverError> {
        let Geometry { grid, block, shared_bytes } = self.geometry;
        // SAFETY: the caller's promise.
        unsafe { stream.launch(&self.loaded.function, grid, block, shared_bytes, parameters) }
    }
}

/// A launch's parameter block, whose tag is still zero.
pub(crate) fn encoded(arguments: &Arguments<'_>) -> Vec<u64> {
    let mut block = Vec::new();
    encode_onto(arguments, &mut block);
    block
}

/// Appends the same to other blocks.
pub(super) fn encode_onto(arguments: &Arguments<'_>, blocks: &mut Vec<u64>) {
    let start = blocks.len();
    blocks.resize(start + arguments.block_bytes() / WORD, 0);
    encode(arguments, &mut blocks[start..]);
}

/// `block` is all zero, and has the arguments' size.
#[inline(always)]
fn encode(arguments: &Arguments<'_>, block: &mut [u64]) {
    for &(offset, piece) in arguments.pieces() {
        match piece {
            Piece::Value(value) => value.encode(&mut bytemuck::cast_slice_mut(block)[offset..]),
            Piece::Buffer(span, _, len) => {
                // An empty buffer has no memory, but a slice's pointer is aligned and never null.
                const DANGLING: u64 = 256;
                let address = span.address().max(DANGLING);
                block[offset / WORD..][..2].copy_from_slice(&[address, len as u64]);
            }
        }
    }
}

#[inline]
pub(crate) fn set_tag(block: &mut [u64], tag: LaunchTag) {
    let start = block.len() - size_of::<LaunchTag>() / WORD;
    block[start..].copy_from_slice(bytemuck::cast_slice(&[tag]));
}
