//! Memory on a device.

use crate::backend::{Engine, cpu, gpu};
use crate::{Device, Error, ErrorKind, Lane, Result, Vector};
use bytemuck::Pod;
use std::alloc::Layout;
use std::any::type_name;
use std::fmt;
use std::marker::PhantomData;

/// An array of `T` on one device, made by [`Device::upload`] or [`Device::zeros`].
///
/// Any thread may use or drop it. Dropping it waits for the kernels that use it.
#[repr(transparent)]
pub struct Buffer<T> {
    pub(crate) storage: Storage,
    element: PhantomData<T>,
}

/// A buffer, without its type.
pub(crate) struct Storage {
    pub device: Device,
    /// The size in bytes, where an empty element counts as one. It holds for any view of them.
    extent: usize,
    pub memory: Memory,
}

pub(crate) enum Memory {
    Cpu(cpu::Memory),
    Gpu(gpu::Memory),
}

impl Storage {
    #[inline]
    pub fn on_gpu(&self) -> &gpu::Memory {
        match &self.memory {
            Memory::Gpu(memory) => memory,
            Memory::Cpu(_) => unreachable!("a launch's buffers are on its device"),
        }
    }
}

impl<T> Buffer<T> {
    /// The number of elements.
    pub fn len(&self) -> usize {
        self.storage.extent / size_of::<T>().max(1)
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The device that holds the elements.
    pub fn device(&self) -> Device {
        self.storage.device.clone()
    }
}

impl<T: Pod> Buffer<T> {
    /// Allocates `len` elements, which are zero unless `contents` holds their bytes.
    pub(crate) fn new(device: &Device, len: usize, contents: Option<&[u8]>) -> Result<Self> {
        let too_large = || out_of_memory::<T>(len, device);
        let layout = Layout::array::<T>(len).map_err(|_| too_large())?;
        let memory = match &device.0.engine {
            Engine::Cpu => cpu::Memory::new(layout, contents).map(Memory::Cpu),
            Engine::Gpu(context) => {
                gpu::Memory::new(context, layout.size(), contents)?.map(Memory::Gpu)
            }
        };
        let memory = memory.ok_or_else(too_large)?;
        let storage = Storage { device: device.clone(), extent: layout.size().max(len), memory };
        Ok(Self { storage, element: PhantomData })
    }

    /// Waits for the kernels that write the buffer, and copies it to the host.
    ///
    /// # Errors
    /// Like [`Device::synchronize`], it reports a panic in any kernel that this thread launched on
    /// the device. It also fails while another thread has yet to receive a panic that may have
    /// left this buffer half written.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        let mut values = bytemuck::allocation::try_zeroed_vec::<T>(self.len())
            .map_err(|()| out_of_memory::<T>(self.len(), &"the host"))?;
        let bytes = bytemuck::cast_slice_mut(&mut values);
        match &self.storage.memory {
            Memory::Cpu(memory) => bytes.copy_from_slice(memory.bytes()),
            Memory::Gpu(memory) => memory.read(bytes)?,
        }
        Ok(values)
    }
}

impl<T> Buffer<T> {
    /// The same memory as [`Vector`]s of `N` elements, for a kernel that takes those.
    ///
    /// # Errors
    /// Unless `N` divides the length, and the memory is aligned to the size of a vector.
    pub fn as_vectors<const N: usize>(&self) -> Result<&Buffer<Vector<T, N>>>
    where
        T: Lane<N>,
    {
        self.check_vectors(N)?;
        // SAFETY: every buffer is just its storage, which was seen to suit the vectors.
        Ok(unsafe { &*std::ptr::from_ref(self).cast() })
    }

    /// Like [`as_vectors`](Self::as_vectors), for a kernel's output.
    ///
    /// # Errors
    /// The same.
    pub fn as_vectors_mut<const N: usize>(&mut self) -> Result<&mut Buffer<Vector<T, N>>>
    where
        T: Lane<N>,
    {
        self.check_vectors(N)?;
        // SAFETY: as above, and any storage of such vectors suits their lanes.
        Ok(unsafe { &mut *std::ptr::from_mut(self).cast() })
    }

    fn check_vectors(&self, lanes: usize) -> Result<()> {
        let address = match &self.storage.memory {
            Memory::Cpu(memory) => memory.bytes().as_ptr().addr() as u64,
            Memory::Gpu(memory) => memory.address(),
        };
        let (len, bytes) = (self.len(), lanes * size_of::<T>());
        let why = if !len.is_multiple_of(lanes) {
            format!("pad it to {} elements", len.next_multiple_of(lanes))
        } else if !address.is_multiple_of(bytes as u64) {
            format!("its memory is not aligned to {bytes} bytes")
        } else {
            return Ok(());
        };
        let message =
            format!("cannot view a buffer of {len} elements as vectors of {lanes}: {why}");
        Err(Error::new(ErrorKind::InvalidShape, message))
    }
}

fn out_of_memory<T>(len: usize, place: &dyn fmt::Display) -> Error {
    let (element, bytes) = (type_name::<T>(), len as u128 * size_of::<T>() as u128);
    Error::new(
        ErrorKind::OutOfMemory,
        format_args!(
            "out of memory: {place} has no room for {len} elements of `{element}` ({bytes} bytes)"
        ),
    )
}

impl<T> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Buffer<{}> of {} on {}", type_name::<T>(), self.len(), self.storage.device)
    }
}
