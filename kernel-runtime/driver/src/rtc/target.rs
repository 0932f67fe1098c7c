//! Picks, among the compilers that are installed, one that suits an architecture and a driver.

use super::{
    Arch, CompileError, Compiler, Format, Image, Mode, Output, Release, hiprtc, memo, nvrtc,
    program,
};
use crate::search::{COMPILER, Search};
use crate::sys::PerVendor;
use crate::{Unavailable, Vendor};
use kernel_support::digest::Digest;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

/// The compilers add these to the options that they are given.
const APPENDED: PerVendor<&[&str]> = PerVendor([
    &["NVRTC_APPEND_FLAGS"],
    &["HIPRTC_COMPILE_OPTIONS_APPEND", "HIPRTC_LINK_OPTIONS_APPEND"],
]);

/// A compiler, and what to ask of it.
pub struct Target {
    compiler: &'static Compiler,
    output: Output,
}

/// A vendor's compilers. The search goes on only when none of those known so far will do.
struct Installed {
    vendor: Vendor,
    known: Vec<&'static Compiler>,
    search: Search,
}

impl Installed {
    fn lock(vendor: Vendor) -> MutexGuard<'static, Self> {
        static INSTALLED: PerVendor<OnceLock<Mutex<Installed>>> =
            PerVendor([OnceLock::new(), OnceLock::new()]);
        let new = || Self { vendor, known: Vec::new(), search: Search::new(&COMPILER[vendor]) };
        let installed = INSTALLED[vendor].get_or_init(|| Mutex::new(new()));
        installed.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn get(&mut self, index: usize) -> Option<&'static Compiler> {
        while self.known.len() <= index {
            let candidate = self.search.next_candidate()?;
            let compiler = self.examine(&candidate);
            // The loader's choice is met again in its folder.
            let is_new = |new: &Compiler| self.known.iter().all(|old| old.identity != new.identity);
            self.known.extend(compiler.filter(is_new).map(|new| &*Box::leak(Box::new(new))));
        }
        Some(self.known[index])
    }

    fn examine(&mut self, candidate: &Path) -> Option<Compiler> {
        let key = memo::key(self.vendor, candidate);
        memo::recall(&key, self.vendor).or_else(|| {
            Compiler::open(self.vendor, self.search.open(candidate)?)
                .inspect(|compiler| memo::keep(&key, compiler))
                .inspect_err(|why| self.search.reject(candidate, why))
                .ok()
        })
    }
}

impl Target {
    /// The first compiler that gives machine code or, failing that, the first that gives PTX.
    /// `driver_version` is that of the CUDA driver that will load the code, if one will.
    pub fn find(arch: &Arch, driver_version: Option<i32>) -> Result<Self, Unavailable> {
        let vendor = arch.vendor();
        let mut installed = Installed::lock(vendor);
        let (mut fallback, mut complaints) = (None, Vec::new());
        for compiler in (0..).map_while(|index| installed.get(index)) {
            match compiler.output_for(arch, driver_version) {
                Ok(output @ Output::MachineCode(_)) => return Ok(Self { compiler, output }),
                Ok(output) => fallback = fallback.or(Some(Self { compiler, output })),
                Err(complaint) => complaints.push(complaint),
            }
        }
        let help = help(vendor, Some(arch), driver_version);
        fallback.ok_or_else(|| installed.search.failure(&complaints, &help))
    }

    /// The first compiler that gives this output, for no GPU in particular.
    pub fn for_output(output: &Output) -> Result<Self, Unavailable> {
        Ok(Self { output: output.clone(), ..Self::find(&output.arch(), None)? })
    }

    /// A line for each compiler that is installed, and for each library that only looks like one.
    pub fn describe_compilers(vendor: Vendor) -> Vec<String> {
        let mut installed = Installed::lock(vendor);
        // Copies of AMD's LLVM can clash in one process, so no more are loaded than need be.
        let most = PerVendor([usize::MAX, installed.known.len().max(1)])[vendor];
        let mut lines: Vec<_> =
            (0..most).map_while(|index| installed.get(index)).map(Compiler::describe).collect();
        lines.extend_from_slice(installed.search.rejections());
        if lines.is_empty() {
            let none = installed.search.failure(&[], &help(vendor, None, None));
            lines.push(format!("{}: {}", none.reason(), none.help()));
        }
        lines
    }

    pub fn format(&self) -> Format {
        let release = match &self.compiler.kind {
            Release::Nvrtc(nvrtc) => nvrtc.version,
            Release::Hiprtc(_) => nvrtc::Version(0, 0),
        };
        Format { output: self.output.clone(), release }
    }

    /// Such as `NVRTC 13.0`.
    pub fn title(&self) -> String {
        self.compiler.title()
    }

    /// Tells this compiler from any other. Like all but [`Self::compile`], it loads nothing.
    pub fn identity(&self) -> Digest {
        self.compiler.identity
    }

    pub fn options(&self, source: &str) -> Vec<String> {
        self.compiler.options(&self.output, source)
    }

    /// Stands for all that decides what a source compiles to, given its mode and its text's digest.
    pub fn key(&self, mode: Mode, text: Digest) -> Digest {
        let appended = APPENDED[self.compiler.vendor()].iter().map(std::env::var_os);
        let options = format!("{:?}", (self.options(&mode.line()), appended.collect::<Vec<_>>()));
        Digest::of(&[&self.identity().0, options.as_bytes(), &text.0])
    }

    /// `name` labels the program in the compiler's messages.
    pub fn compile(&self, source: &str, name: &str) -> Result<Image, CompileError> {
        program::compile(self.compiler, &self.output, source, name).map_err(|log| {
            let (compiler, arch) = (self.compiler.title(), &self.output);
            CompileError::Failed(format!("{compiler} could not compile `{name}` for {arch}: {log}"))
        })
    }
}

fn help(vendor: Vendor, arch: Option<&Arch>, driver_version: Option<i32>) -> String {
    match vendor {
        Vendor::Cuda => nvrtc::help(arch, driver_version),
        Vendor::Hip => hiprtc::help(arch),
    }
}
