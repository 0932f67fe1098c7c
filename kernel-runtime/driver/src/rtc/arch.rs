//! The names of GPU architectures.

use std::fmt;
use std::str::FromStr;

use super::CompileError;
use crate::Vendor;

/// An instruction set. Whether a compiler knows it is another matter.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Arch {
    /// NVIDIA's `sm_90` or, with a variant, `sm_90a`.
    Sm { number: u32, variant: Option<char> },
    /// AMD's `gfx90a`.
    Gfx(String),
}

impl Arch {
    /// Code that is compiled without the features in `gfx90a:sramecc+:xnack-` runs under any.
    pub(crate) fn gfx(target: &str) -> Self {
        Self::Gfx(target.split(':').next().unwrap_or_default().to_owned())
    }

    pub fn vendor(&self) -> Vendor {
        match self {
            Self::Sm { .. } => Vendor::Cuda,
            Self::Gfx(_) => Vendor::Hip,
        }
    }

    fn sm(text: &str) -> Option<Self> {
        let text = text.strip_prefix("sm").unwrap_or(text).trim_start_matches(['_', '-', ' ']);
        let variant = text.chars().next_back().filter(|last| matches!(last, 'a' | 'f'));
        let digits = &text[..text.len() - usize::from(variant.is_some())];
        let number = match digits.split_once('.') {
            Some((major, minor)) if minor.len() == 1 => format!("{major}{minor}").parse(),
            _ => digits.parse(),
        };
        Some(Self::Sm { number: number.ok().filter(|&number| number >= 10)?, variant })
    }
}

/// Reads `sm_90`, `SM90`, `9.0`, `sm_90a`, `gfx90a` or `gfx90a:xnack-`.
impl FromStr for Arch {
    type Err = CompileError;

    fn from_str(typed: &str) -> Result<Self, CompileError> {
        let text = typed.trim().to_ascii_lowercase();
        let arch = if text.starts_with("gfx") { Some(Self::gfx(&text)) } else { Self::sm(&text) };
        arch.ok_or_else(|| CompileError::UnknownArch(typed.to_owned()))
    }
}

impl fmt::Display for Arch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sm { number, variant: None } => write!(f, "sm_{number}"),
            Self::Sm { number, variant: Some(variant) } => write!(f, "sm_{number}{variant}"),
            Self::Gfx(name) => f.write_str(name),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn architectures_are_read_as_people_type_them() {
        for (typed, meant) in [
            ("sm_90", "sm_90"),
            (" SM90 ", "sm_90"),
            ("sm-120", "sm_120"),
            ("8.6", "sm_86"),
            ("89", "sm_89"),
            ("9.0a", "sm_90a"),
            ("sm_100f", "sm_100f"),
            ("GFX90A", "gfx90a"),
            ("gfx942:sramecc+:xnack-", "gfx942"),
        ] {
            assert_eq!(typed.parse::<Arch>().unwrap().to_string(), meant);
        }
    }

    #[test]
    fn anything_else_is_refused_by_name() {
        for typed in ["", "sm_", "9", "H100", "sm_90 -G", "sm_9é", "9.10", "sm_99999999999"] {
            let message = typed.parse::<Arch>().unwrap_err().to_string();
            assert!(message.starts_with(&format!("`{typed}` is not")), "{message}");
        }
    }
}
