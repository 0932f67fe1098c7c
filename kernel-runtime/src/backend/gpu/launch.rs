//! Lays a launch's arguments out as a GPU takes them, and queues it.

use super::recent::Likeness;
use super::select::Selection;
use super::{Context, Queue};
use crate::Result;
use crate::backend::{Arguments, MAX_BLOCK_BYTES, Piece, UncheckedLaunch, WORD};
use kernel_compiler::abi::{Geometry, LaunchTag};
use kernel_driver::{DriverError, Stream};

/// Most parameter blocks fit in this, and clearing the largest would double a launch's cost.
const SMALL_BLOCK_BYTES: usize = 128;

impl Context {
    #[inline(always)]
    pub fn launch(&'static self, launch: &UncheckedLaunch<'_>) -> Result<()> {
        if launch.arguments.block_bytes() <= SMALL_BLOCK_BYTES {
            self.enqueue::<{ SMALL_BLOCK_BYTES / WORD }>(launch)
        } else {
            self.enqueue::<{ MAX_BLOCK_BYTES / WORD }>(launch)
        }
    }

    #[inline(never)]
    fn enqueue<const WORDS: usize>(&'static self, launch: &UncheckedLaunch<'_>) -> Result<()> {
        let mut room = [0; WORDS];
        let block = &mut room[..launch.arguments.block_bytes() / WORD];
        launch.arguments.encode(block);
        let Some(selection) = Likeness::new(self, launch.kernel, launch.sizes, block).recall()
        else {
            return self.enqueue_unlike(launch, block);
        };
        self.with_queue(
            launch.stream,
            #[inline(always)]
            |queue| submit(queue, &selection, launch.arguments, block),
        )
    }

    /// For a launch that is like no recent one.
    #[cold]
    fn enqueue_unlike(
        &'static self,
        launch: &UncheckedLaunch<'_>,
        block: &mut [u64],
    ) -> Result<()> {
        let UncheckedLaunch { kernel, device, sizes, arguments, stream } = *launch;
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

#[inline]
pub(crate) fn set_tag(block: &mut [u64], tag: LaunchTag) {
    let start = block.len() - size_of::<LaunchTag>() / WORD;
    block[start..].copy_from_slice(bytemuck::cast_slice(&[tag]));
}
