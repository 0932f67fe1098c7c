//! Plain loops in place of `collect`, `join`, `flat_map` and `for_each`.
//!
//! Every user compiles this crate with optimisation. The standard library's versions bring several
//! times as much code for each closure that they are given, and the crate has many.

pub(crate) trait Listing: Iterator + Sized {
    fn list(self) -> Vec<Self::Item> {
        let mut all = Vec::with_capacity(self.size_hint().0);
        for item in self {
            all.push(item);
        }
        all
    }

    /// It stops at the first error.
    fn list_ok<T, E>(self) -> Result<Vec<T>, E>
    where
        Self: Iterator<Item = Result<T, E>>,
    {
        let mut all = Vec::new();
        for item in self {
            all.push(item?);
        }
        Ok(all)
    }

    /// It stops at the first `None`.
    fn list_some<T>(self) -> Option<Vec<T>>
    where
        Self: Iterator<Item = Option<T>>,
    {
        let mut all = Vec::new();
        for item in self {
            all.push(item?);
        }
        Some(all)
    }

    fn each(self, mut visit: impl FnMut(Self::Item)) {
        for item in self {
            visit(item);
        }
    }

    fn joined(mut self, separator: &str) -> String
    where
        Self: Iterator<Item = String>,
    {
        let mut text = self.next().unwrap_or_default();
        for item in self {
            text = text + separator + &item;
        }
        text
    }

    /// The items of each item's `parts`.
    fn flat<P: IntoIterator>(
        mut self,
        parts: impl Fn(Self::Item) -> P,
    ) -> impl Iterator<Item = P::Item> {
        let mut current: Option<P::IntoIter> = None;
        std::iter::from_fn(move || {
            loop {
                if let Some(current) = &mut current
                    && let Some(part) = current.next()
                {
                    return Some(part);
                }
                current = Some(parts(self.next()?).into_iter());
            }
        })
    }
}

impl<I: Iterator> Listing for I {}
