//! What the methods of iterators and `Option`s do with their items.

#[derive(PartialEq)]
pub enum Property {
    /// It gives the same kind of iterator or `Option`.
    Keeps,
    /// It gives an `Option` of one item.
    Picks,
    /// It gives what its closure does.
    Yields,
    /// Its closure takes references to items.
    Lends,
    /// Its closure takes one item.
    Applies,
    /// Its closure takes some state, and then the item.
    Folds,
    /// Its last argument is not given the items.
    Counts,
    /// It does the same with copies as with references.
    Indifferent,
    /// It takes `&mut self` and a function, and is not `Peekable`'s own.
    Borrows,
    OfPeekable,
    /// It is an `Option`'s that is not followed, and takes `self`.
    Consumes,
}

pub fn properties(method: &str) -> &'static [Property] {
    use Property::*;
    match method {
        "rev" | "by_ref" | "peekable" | "fuse" | "cycle" | "clone" | "as_deref" => &[Keeps],
        "skip" | "take" | "step_by" | "or_else" => &[Keeps, Counts],
        "filter" | "skip_while" | "take_while" | "inspect" => &[Keeps, Lends, Applies],
        "next" | "next_back" | "last" | "min" | "max" | "reduce" => &[Picks],
        "nth" | "nth_back" => &[Picks, Counts],
        "min_by" | "max_by" => &[Picks, Lends],
        "min_by_key" | "max_by_key" => &[Picks, Lends, Applies],
        "find" | "rfind" => &[Picks, Lends, Applies, Borrows],
        "next_if" => &[Picks, Lends, Applies, OfPeekable],
        "is_sorted_by" => &[Lends, Indifferent],
        "map" | "for_each" | "filter_map" | "map_while" | "and_then" | "is_some_and"
        | "is_none_or" => &[Applies],
        "all" | "any" | "position" | "rposition" | "find_map" => &[Applies, Borrows],
        "map_or" | "map_or_else" => &[Applies, Yields],
        "fold" | "rfold" | "scan" => &[Folds, Yields],
        "try_fold" | "try_rfold" => &[Folds, Yields, Borrows],
        "count" | "len" | "size_hint" | "is_sorted" | "is_sorted_by_key" | "is_some"
        | "is_none" | "unwrap_or_default" => &[Indifferent],
        "try_for_each" => &[Indifferent, Yields, Borrows],
        "flat_map" => &[Indifferent, Yields],
        "unwrap_or_else" | "ok_or_else" => &[Yields, Consumes],
        "peek_mut" | "next_if_eq" | "next_if_map" | "next_if_map_mut" => &[OfPeekable],
        "ok_or" => &[Consumes],
        _ => &[],
    }
}
