//! Lists each backend with its libraries and devices, and says how to mend those that cannot be used.

use std::io::Write;

fn main() -> std::io::Result<()> {
    writeln!(std::io::stdout(), "{}", kernel_runtime::doctor())
}
