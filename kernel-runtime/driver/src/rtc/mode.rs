//! The choices that one kernel makes for its compiler.
//!
//! They travel as the first line of the source, so that the text alone decides what it compiles to.

use kernel_support::setting;

const PREFIX: &str = "// mode:";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mode {
    pub fuse: bool,
    pub fast_math: bool,
    /// Whether the source may use all that the vendor's language has built in.
    pub whole_language: bool,
    pub debug_info: DebugInfo,
}

/// What compiled code tells profilers and debuggers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DebugInfo {
    None,
    #[default]
    Lines,
    /// Variables too, in code that is not optimised.
    Full,
}

impl DebugInfo {
    const VARIABLE: &str = "GPU_KERNEL_DEBUG_INFO";

    /// It takes the words of Cargo's `debug` setting too. The `Err` is a whole message.
    pub fn from_environment() -> Result<Self, String> {
        let Some(text) = setting::text(Self::VARIABLE) else { return Ok(Self::Lines) };
        match (&text.to_lowercase().replace(['_', ' '], "-")[..], setting::switch(&text)) {
            (_, Some(false)) => Ok(Self::None),
            ("lines" | "line" | "line-tables-only" | "line-directives-only", _) => Ok(Self::Lines),
            ("full" | "limited" | "2", _) | (_, Some(true)) => Ok(Self::Full),
            _ => Err(format!(
                "{} is {text:?}: set it to `full`, `lines` or `none`, or unset it",
                Self::VARIABLE
            )),
        }
    }

    fn word(self) -> &'static str {
        match self {
            Self::None => " no_debug_info",
            Self::Lines => "",
            Self::Full => " full_debug_info",
        }
    }
}

impl Mode {
    fn flags(&mut self) -> [(&'static str, &mut bool); 3] {
        let Self { fuse, fast_math, whole_language, .. } = self;
        [(" fuse", fuse), (" fast_math", fast_math), (" whole_language", whole_language)]
    }

    /// The line that a source starts with. The default mode needs none.
    pub fn line(mut self) -> String {
        let words: String =
            self.flags().into_iter().filter_map(|(word, is_set)| is_set.then_some(word)).collect();
        let words = words + self.debug_info.word();
        if words.is_empty() { words } else { format!("{PREFIX}{words}\n") }
    }

    pub(super) fn of(source: &str) -> Self {
        let words = source.strip_prefix(PREFIX).and_then(|rest| rest.lines().next()).unwrap_or("");
        let mut mode = Self::default();
        mode.flags().into_iter().for_each(|(word, is_set)| *is_set = words.contains(word));
        let named =
            [DebugInfo::None, DebugInfo::Full].into_iter().find(|it| words.contains(it.word()));
        mode.debug_info = named.unwrap_or_default();
        mode
    }
}
