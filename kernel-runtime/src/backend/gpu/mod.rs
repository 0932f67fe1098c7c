//! Runs kernels on NVIDIA and AMD GPUs. Everything that differs between them is in `vendor`.
//!
//! Each stream, and each host thread on each GPU, has a [`Queue`]. A buffer's [`Memory`] remembers which
//! queues use it, so that a launch pays for ordering only when a buffer changes queue.

mod code;
mod context;
mod fault;
mod lease;
mod mailbox;
mod memory;
mod order;
mod point;
mod pool;
mod printing;
mod queue;
mod transfer;
mod usage;

pub(crate) use code::Code;
pub(crate) use context::{Context, devices};
pub(crate) use lease::Lease;
pub(crate) use memory::Memory;
pub(crate) use point::Point;
pub(crate) use queue::Queue;

use crate::launch::{Arguments, Geometry, MAX_BLOCK_BYTES, Piece, refuse};
use crate::link::LaunchTag;
use crate::{Error, Kernel, Result, Stream};
use code::Loaded;

/// Most parameter blocks fit in this, and clearing the largest would double a launch's cost.
const SMALL_BLOCK_BYTES: usize = 128;

impl Context {
    #[inline]
    pub fn launch(
        &'static self,
        kernel: Kernel,
        geometry: Geometry,
        arguments: &Arguments<'_>,
        stream: Option<&Stream>,
    ) -> Result<()> {
        self.check()?;
        let loaded = self.load(kernel)?;
        let most = loaded.function.max_threads_per_block();
        if geometry.block_threads() > most.into() {
            return Err(self.too_few_registers(kernel, geometry, most));
        }
        self.gpu.allow_shared_bytes(&loaded.function, geometry.shared_bytes).map_err(|error| {
            self.failed(&format!("give kernel `{}` its shared memory", kernel.name()), &error)
        })?;
        self.with_queue(stream, |queue| {
            if arguments.block_bytes() <= SMALL_BLOCK_BYTES {
                enqueue::<SMALL_BLOCK_BYTES>(queue, loaded, geometry, arguments)
            } else {
                enqueue::<MAX_BLOCK_BYTES>(queue, loaded, geometry, arguments)
            }
        })
    }

    #[cold]
    fn too_few_registers(&self, kernel: Kernel, geometry: Geometry, most: u32) -> Error {
        let threads = geometry.block_threads();
        refuse(
            kernel,
            format_args!(
                "its block has {threads} threads, but it uses so many registers that the largest \
                 block that fits on {self} has {most}"
            ),
        )
    }
}

#[inline(never)]
fn enqueue<const ROOM: usize>(
    queue: &'static Queue,
    loaded: &Loaded,
    geometry: Geometry,
    arguments: &Arguments<'_>,
) -> Result<()> {
    let mut room = [0; ROOM];
    let block = &mut room[..arguments.block_bytes()];
    for &(offset, piece) in arguments.pieces() {
        match piece {
            Piece::Value(value) => value.encode(&mut block[offset..]),
            Piece::Buffer(span, access, len) => {
                queue.claim(span, access)?;
                put(block, offset, &[span.address(), len as u64]);
            }
        }
    }
    let sequence = queue.next_sequence();
    let tag = LaunchTag { sink: queue.sink(), kernel: loaded.number, sequence };
    put(block, block.len() - size_of::<LaunchTag>(), &tag);
    let launch = |stream: &crate::vendor::Stream| {
        // SAFETY: the function, the queue and the buffers are of one GPU, and the block is laid
        // out as the kernel's parameters. Each buffer has been claimed for this work.
        unsafe {
            stream.launch(
                &loaded.function,
                geometry.grid,
                geometry.block,
                geometry.shared_bytes,
                block,
            )
        }
    };
    queue.submit("launch a kernel", |stream| match loaded.printer {
        None => launch(stream),
        Some(name) => {
            queue.context.printing(stream, tag.sink, format_args!("kernel `{name}`"), launch)
        }
    })
}

#[inline]
fn put<T: bytemuck::Pod>(block: &mut [u8], offset: usize, value: &T) {
    block[offset..][..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(value));
}
