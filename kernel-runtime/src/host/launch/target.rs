//! Where a launch runs.

use crate::backend::{Arguments, refuse};
use crate::{Device, Error, Kernel, Result, Stream};

/// The device and the stream that a launch names, if any.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Target<'a> {
    pub device: Option<Device>,
    pub stream: Option<&'a Stream>,
}

impl From<&Device> for Target<'_> {
    fn from(device: &Device) -> Self {
        Self { device: Some(device.clone()), stream: None }
    }
}

impl<'a> From<&'a Stream> for Target<'a> {
    fn from(stream: &'a Stream) -> Self {
        Self { device: None, stream: Some(stream) }
    }
}

impl Target<'_> {
    /// The one device of the target and the buffers, or the best if there is none.
    #[inline]
    pub(super) fn choose_device(
        &self,
        kernel: Kernel,
        arguments: &Arguments<'_>,
    ) -> Result<Device> {
        let mut chosen = self.device.as_ref();
        if let Some(stream) = self.stream {
            let device = *chosen.get_or_insert(&stream.device);
            if *device != stream.device {
                return Err(other_stream(kernel, device, stream));
            }
        }
        for (span, _) in arguments.buffers() {
            let (first, here) = (*chosen.get_or_insert(&span.storage.device), &span.storage.device);
            if first != here {
                return Err(self.other_buffer(kernel, first, here));
            }
        }
        chosen.cloned().map_or_else(Device::best, Ok)
    }

    #[cold]
    fn other_buffer(&self, kernel: Kernel, first: &Device, other: &Device) -> Error {
        let subject = match self {
            Self { stream: Some(_), .. } => "its stream is",
            Self { device: Some(_), .. } => "it is launched",
            _ => "one buffer is",
        };
        refuse(
            kernel,
            format_args!(
                "{subject} on {first}, but it was given a buffer on {other}: \
                 put all its buffers on the device that runs it"
            ),
        )
    }
}

#[cold]
fn other_stream(kernel: Kernel, device: &Device, stream: &Stream) -> Error {
    let why = format!("it is launched on {device}, but with a {stream:?}: leave `device` out");
    refuse(kernel, why)
}
