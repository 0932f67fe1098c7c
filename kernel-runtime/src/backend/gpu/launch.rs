//! Lays a launch's arguments out as a GPU takes them, and queues it.

use super::Context;
use crate::Result;
use crate::launch::{Arguments, MAX_BLOCK_BYTES, Piece, Request};
use crate::link::LaunchTag;

const WORD: usize = size_of::<u64>();
/// Most parameter blocks fit in this, and clearing the largest would double a launch's cost.
const SMALL_BLOCK_BYTES: usize = 128;

impl Context {
    #[inline]
    pub fn launch(&'static self, request: &Request<'_>) -> Result<()> {
        if request.arguments.block_bytes() <= SMALL_BLOCK_BYTES {
            self.enqueue::<{ SMALL_BLOCK_BYTES / WORD }>(request)
        } else {
            self.enqueue::<{ MAX_BLOCK_BYTES / WORD }>(request)
        }
    }

    #[inline(never)]
    fn enqueue<const WORDS: usize>(&'static self, request: &Request<'_>) -> Result<()> {
        let Request { kernel, ref geometry, arguments, stream, .. } = *request;
        let mut room = [0; WORDS];
        let block = &mut room[..arguments.block_bytes() / WORD];
        encode(arguments, block);
        let loaded = self.select(kernel, geometry, block)?;
        self.with_queue(stream, |queue| {
            arguments.buffers().try_for_each(|(span, access)| queue.claim(span, access))?;
            let (sink, sequence) = (queue.sink(), queue.next_sequence());
            set_tag(block, LaunchTag { sink, kernel: loaded.number, sequence });
            let launch = |stream: &crate::vendor::Stream| {
                // SAFETY: the function, the queue and the buffers are of one GPU, the function was
                // selected for this launch, and each buffer has been claimed for this work.
                unsafe {
                    stream.launch(
                        &loaded.function,
                        geometry.grid,
                        geometry.block,
                        geometry.shared_bytes,
                        bytemuck::cast_slice(block),
                    )
                }
            };
            queue.submit("launch a kernel", |stream| match loaded.printer {
                None => launch(stream),
                Some(name) => self.printing(stream, sink, format_args!("kernel `{name}`"), launch),
            })
        })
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
                block[offset / WORD..][..2].copy_from_slice(&[span.address(), len as u64]);
            }
        }
    }
}

#[inline]
pub(crate) fn set_tag(block: &mut [u64], tag: LaunchTag) {
    let start = block.len() - size_of::<LaunchTag>() / WORD;
    block[start..].copy_from_slice(bytemuck::cast_slice(&[tag]));
}
