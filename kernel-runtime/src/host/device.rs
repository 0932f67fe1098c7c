//! The choice of a device, from an ordered list of backends.

use crate::{Backend, Device, Error, ErrorKind, Result, Unavailable};
use kernel_support::setting;
use once_cell::sync::OnceCell;
use std::sync::Once;

const VARIABLE: &str = "GPU_KERNEL_BACKENDS";

impl Device {
    /// The first usable device in the order of `GPU_KERNEL_BACKENDS`, by default `cuda,hip,cpu`.
    /// The choice is made once in a process.
    ///
    /// # Errors
    /// If the variable holds an unknown name, or only backends that cannot be used.
    pub fn best() -> Result<Self> {
        static BEST: OnceCell<Result<Device>> = OnceCell::new();
        BEST.get_or_init(|| Self::select(&from_environment()?)).clone()
    }

    /// The first device of the first usable backend in the list.
    ///
    /// # Errors
    /// If none can be used. The message gives each one's reason, and the places tried.
    pub fn select(backends: &[Backend]) -> Result<Self> {
        first_usable(backends)
    }
}

fn from_environment() -> Result<Vec<Backend>> {
    match std::env::var_os(VARIABLE) {
        Some(list) => parse(&list.to_string_lossy()),
        None => Ok(vec![Backend::Cuda, Backend::Hip, Backend::Cpu]),
    }
}

fn parse(list: &str) -> Result<Vec<Backend>> {
    let is_separator = |c: char| matches!(c, ',' | ';' | ':') || c.is_whitespace();
    let names = list.split(is_separator).filter(|name| !name.is_empty());
    let backends = names.map(str::parse).collect::<Result<Vec<_>>>().map_err(|error| {
        Error::new(ErrorKind::InvalidSetting, format_args!("{VARIABLE} is {list:?}, but {error}"))
    })?;
    Ok(if backends.is_empty() { vec![Backend::Cpu] } else { backends })
}

fn first_usable(backends: &[Backend]) -> Result<Device> {
    let mut skipped = Vec::new();
    for backend in backends {
        match backend.devices() {
            Ok(mut devices) => {
                let device = devices.swap_remove(0);
                warn_of_idle_gpu(&skipped, &device);
                return Ok(device);
            }
            Err(unavailable) => skipped.push(unavailable),
        }
    }
    let mut reasons: Vec<String> = skipped.iter().map(ToString::to_string).collect();
    if reasons.is_empty() {
        reasons.push("the list of backends to select from is empty".into());
    }
    Err(Error::new(ErrorKind::Unavailable, reasons.join("\n")))
}

/// Having no GPU is normal. Having one and running elsewhere would be a silent slowdown.
fn warn_of_idle_gpu(skipped: &[Unavailable], chosen: &Device) {
    static WARNED: Once = Once::new();
    if let Some(why) = skipped.iter().find(|why| why.found_gpu()) {
        WARNED.call_once(|| setting::warn(&format!("running kernels on {chosen}, because {why}")));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Backend::{Cpu, Cuda, Hip};

    #[test]
    fn lists_work_as_people_type_them() {
        assert_eq!(parse(" CUDA, Cpu,").unwrap(), [Cuda, Cpu]);
        assert_eq!(parse("rocm;cuda cpu").unwrap(), [Hip, Cuda, Cpu]);
    }

    #[test]
    fn an_empty_list_means_the_cpu() {
        assert_eq!(parse("").unwrap(), [Cpu]);
        assert_eq!(parse(" , ").unwrap(), [Cpu]);
    }

    #[test]
    fn a_misspelt_name_is_refused_with_the_right_ones() {
        let message = parse("cpu,cdua").unwrap_err().to_string();
        for part in [VARIABLE, "`cdua`", "cuda", "hip", "cpu"] {
            assert!(message.contains(part), "no {part:?} in: {message}");
        }
    }
}
