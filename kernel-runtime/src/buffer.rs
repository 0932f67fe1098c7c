//! Memory on a device.

use crate::backend::{Engine, cpu, gpu};
use crate::{Device, Error, ErrorKind, Result};
use bytemuck::Pod;
use std::alloc::Layout;
use std::any::type_name;
use std::fmt;
use std::marker::PhantomData;

/// An array of `T` on one device, made by [`Device::upload`] or [`Device::zeros`].
///
/// Any thread may use or drop it. Dropping it waits for the kernels that use it.
pub struct Buffer<T> {
    pub(crate) storage: Storage,
    element: PhantomData<T>,
}

/// A buffer, without its type.
pub(crate) struct Storage {
    pub device: Device,
    pub len: usize,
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
        self.storage.len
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
        Ok(Self { storage: Storage { device: device.clone(), len, memory }, element: PhantomData })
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
