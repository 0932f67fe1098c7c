//! Which code can see a private item. A lookup passes over one that it cannot see, so the same words
//! can mean one thing in one module, and another in the next.

/// A module, as `module_path!` gives it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Module(pub &'static str);

impl Module {
    /// Its ancestor whose path has this many words.
    #[must_use]
    pub fn at_depth(self, depth: usize) -> Self {
        let end = self.0.match_indices("::").nth(depth.saturating_sub(1));
        end.map_or(self, |(end, _)| Self(&self.0[..end]))
    }

    /// Its ancestor this many levels up.
    #[must_use]
    pub fn above(self, levels: usize) -> Self {
        self.at_depth(self.0.split("::").count().saturating_sub(levels))
    }

    pub(crate) fn root(self) -> Self {
        self.at_depth(1)
    }

    /// Whether it is `outer`, or lies inside that.
    pub(crate) fn is_within(self, outer: Self) -> bool {
        self.0.strip_prefix(outer.0).is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
    }
}
