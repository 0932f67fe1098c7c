//! One run of a compiler. Errors here are the compiler's own text.

use std::ffi::{CString, c_char, c_int};
use std::ptr;

use super::stand_ins::StandIns;
use super::{Compiler, Image, Output, hiprtc};
use crate::Vendor;
use crate::sys::compiler::{CompilerApi, RawProgram};
use crate::sys::{Call, text_at, text_in};

type GetSize = unsafe fn(&CompilerApi, RawProgram, *mut usize) -> Call;
type GetBytes = unsafe fn(&CompilerApi, RawProgram, *mut c_char) -> Call;

struct Program<'a> {
    api: &'a CompilerApi,
    raw: RawProgram,
}

pub(super) fn compile(
    compiler: &Compiler,
    output: &Output,
    source: &str,
    name: &str,
) -> Result<Image, String> {
    let (api, name, mut stand_ins) = (compiler.api()?, file_name(name), StandIns::default());
    let options = compiler.options(output, source);
    let program = match compiler.vendor() {
        // The slash keeps the working folder out of the path.
        Vendor::Cuda => {
            Program::compiled(api, &stand_ins.put_into(source), &format!("/{name}"), &options)?
        }
        Vendor::Hip => Program::compiled(api, source, &name, &options).or_else(|log| {
            let options = hiprtc::options_for_older(options, &log).ok_or(log)?;
            Program::compiled(api, source, &name, &options)
        })?,
    };
    let ptx = program.read(CompilerApi::ptx_size, CompilerApi::ptx);
    let mut code = match output {
        Output::MachineCode(_) => program.read(CompilerApi::code_size, CompilerApi::code)?,
        // Its size counts the NUL that the driver looks for.
        Output::Ptx(_) => ptx.clone()?,
    };
    stand_ins.take_out_of(&mut code);
    Ok(Image { code, ptx: text_in(&ptx.unwrap_or_default()), log: program.log() })
}

impl<'a> Program<'a> {
    fn compiled(
        api: &'a CompilerApi,
        source: &str,
        name: &str,
        options: &[String],
    ) -> Result<Self, String> {
        let (source, name) = (c_string(source)?, c_string(name)?);
        let (mut raw, none) = (0, ptr::null());
        // SAFETY: both strings end in a NUL, and there are no headers.
        check(api, unsafe {
            api.create_program(&mut raw, source.as_ptr(), name.as_ptr(), 0, none, none)
        })?;
        let program = Self { api, raw };
        program.compile(options).map(|()| program)
    }

    fn compile(&self, options: &[String]) -> Result<(), String> {
        let options: Vec<_> =
            options.iter().map(|text| c_string(text)).collect::<Result<_, _>>()?;
        let pointers: Vec<_> = options.iter().map(|option| option.as_ptr()).collect();
        // SAFETY: the program is alive, and there are that many strings, each ending in a NUL.
        let call =
            unsafe { self.api.compile(self.raw, pointers.len() as c_int, pointers.as_ptr()) };
        check(self.api, call)
            .map_err(|error| format!("{error}\n{}", self.log()).trim_end().to_owned())
    }

    fn log(&self) -> String {
        text_in(&self.read(CompilerApi::log_size, CompilerApi::log).unwrap_or_default())
    }

    fn read(&self, get_size: GetSize, get_bytes: GetBytes) -> Result<Vec<u8>, String> {
        let mut size = 0;
        // SAFETY: the program is alive, and the pointer is to a live integer.
        check(self.api, unsafe { get_size(self.api, self.raw, &mut size) })?;
        // One byte spare, since hipRTC's size of a log leaves out the NUL.
        let mut bytes = vec![0_u8; size + 1];
        // SAFETY: the buffer has the room that the compiler asked for.
        check(self.api, unsafe { get_bytes(self.api, self.raw, bytes.as_mut_ptr().cast()) })?;
        bytes.truncate(size);
        Ok(bytes)
    }
}

impl Drop for Program<'_> {
    fn drop(&mut self) {
        // SAFETY: this value owns the program.
        let mut destroy = || unsafe { self.api.destroy_program(&mut self.raw) }.succeeded();
        // Nobody can hear of a failure, so it gets a second try.
        let _ = destroy() || destroy();
    }
}

fn check(api: &CompilerApi, call: Call) -> Result<(), String> {
    match call.returned {
        Some(0) => Ok(()),
        Some(status) => {
            // SAFETY: it takes any status, and returns a static string.
            let name = unsafe { api.error_name(status).returned.and_then(|name| text_at(name)) };
            Err(name.unwrap_or_else(|| format!("error {status}")))
        }
        None => Err(format!("the library has no {}", call.symbol)),
    }
}

fn c_string(text: &str) -> Result<CString, String> {
    CString::new(text).map_err(|error| format!("there is a NUL at byte {}", error.nul_position()))
}

/// hipRTC writes the source to a file of this name and puts the name on a command line.
fn file_name(name: &str) -> String {
    let plain = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' });
    format!("kernel_{}.cu", plain.take(64).collect::<String>())
}
