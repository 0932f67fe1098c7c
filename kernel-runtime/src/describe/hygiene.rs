//! Asks rustc which local a name means, where `macro_rules!` or a glob may have given it another meaning.

/// The number that stands for one of the locals.
#[diagnostic::on_unimplemented(
    message = "GPU code takes this name for that of a local",
    label = "Rust finds an item of this name",
    note = "rename the local, or write the item's path as `self::name`"
)]
pub trait LocalNumber {
    /// The number itself.
    fn get(self) -> usize;
}

#[diagnostic::do_not_recommend]
impl LocalNumber for usize {
    fn get(self) -> usize {
        self
    }
}
