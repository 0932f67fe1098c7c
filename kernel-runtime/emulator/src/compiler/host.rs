//! Runs the host's C++ compiler, with a cache on disk.

use std::ffi::OsString;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs, io};

const COMMON: &str = "-pipe -fPIC -fvisibility=hidden -fno-exceptions -fno-rtti -fsigned-char \
    -ffp-contract=off -fno-omit-frame-pointer -U_FORTIFY_SOURCE";

/// Optimising would take longer than the kernels run. `support.cpp` stands in for UBSan's library.
/// The checks are all of `undefined` that GCC and Clang share and that need no type information.
const KERNEL: &str = "-O0 -shared -nostdlib -nostdinc -Werror=narrowing -Wno-attributes \
    -Wno-unknown-pragmas -fsanitize=alignment,bool,bounds,builtin,enum,float-cast-overflow \
    -fsanitize=integer-divide-by-zero,nonnull-attribute,null,pointer-overflow,return,shift \
    -fsanitize=signed-integer-overflow,unreachable,vla-bound";

const SUPPORT: &str = concat!(
    include_str!("../../cpp/emulator.hpp"),
    include_str!("../../cpp/math.hpp"),
    include_str!("../../cpp/cooperation.hpp"),
    include_str!("../../cpp/scheduler.cpp"),
    include_str!("../../cpp/support.cpp"),
);

/// It lies in Cargo's target folder, so `cargo clean` empties it.
pub(crate) fn cache_folder() -> io::Result<PathBuf> {
    let chosen = env::var_os("KERNEL_EMULATOR_CACHE");
    let folder = chosen.map_or_else(|| Path::new(env!("OUT_DIR")).join("cache-1"), PathBuf::from);
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// Builds a shared object. An error is the compiler's log.
pub(super) fn build(source: &str, flags: &[String]) -> Result<Vec<u8>, String> {
    static SUPPORT_OBJECT: LazyLock<io::Result<PathBuf>> =
        LazyLock::new(|| compile(SUPPORT, &["-std=c++17", "-O1", "-c"].map(OsString::from)));
    let support = SUPPORT_OBJECT.as_ref().map_err(io::Error::to_string)?;
    let flags = KERNEL.split(' ').chain(flags.iter().map(String::as_str)).map(OsString::from);
    let arguments: Vec<_> = flags.chain([support.into(), "-lm".into(), "-lgcc".into()]).collect();
    compile(source, &arguments).and_then(fs::read).map_err(|error| error.to_string())
}

fn compile(source: &str, arguments: &[OsString]) -> io::Result<PathBuf> {
    let compiler = env::var_os("CXX").unwrap_or_else(|| "c++".into());
    let [low, high] = [0, 1].map(|salt| {
        let mut hasher = DefaultHasher::new();
        (salt, &compiler, COMMON, arguments, source).hash(&mut hasher);
        hasher.finish()
    });
    let folder = cache_folder()?;
    let entry = folder.join(format!("{high:016x}{low:016x}.o"));
    if entry.exists() {
        return Ok(entry);
    }
    // An entry appears by renaming, so other processes never see half of one.
    let scratch = tempfile::tempdir_in(folder)?;
    let (input, output) = (scratch.path().join("unit.cpp"), scratch.path().join("unit.o"));
    fs::write(&input, source)?;
    let mut command = Command::new(&compiler);
    command.args(COMMON.split(' ')).arg(input).args(arguments).arg("-o").arg(&output);
    let ran = command.output().map_err(|error| {
        io::Error::other(format!("cannot run {compiler:?}: {error}; install it, or set CXX"))
    })?;
    if !ran.status.success() {
        return Err(io::Error::other(String::from_utf8_lossy(&ran.stderr)));
    }
    fs::rename(output, &entry)?;
    Ok(entry)
}
