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

    /// Whether the type with this `type_name` is defined inside it, and not inside another module
    /// with its path. A module's path leaves out the functions round it, and a type's name does not.
    pub(crate) fn surely_holds(self, ty: &str) -> bool {
        let Some((_, own_name)) = self.0.rsplit_once("::") else { return true };
        let (own_path, own_name) = (format!("{}::", self.0), format!("::{own_name}::"));
        // One that is defined in a trait's method starts with `<Type as Trait>`.
        let ty = ty.split('<').next().filter(|path| !path.is_empty()).unwrap_or(ty);
        let rest = ty.replace(own_path.as_str(), "::");
        rest != ty && rest.split_once(own_name.as_str()).is_none()
    }
}

/// Where a user's function is.
#[derive(Clone, Copy)]
pub(crate) struct Scope {
    pub module: Module,
    /// The name of a type that is defined beside it.
    pub neighbour: &'static str,
}
