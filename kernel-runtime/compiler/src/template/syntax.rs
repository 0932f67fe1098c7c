//! The syntax tree of a template.

/// An index into a function's holes.
pub(crate) type HoleId = usize;

pub(crate) type Name = &'static str;

pub(crate) type Location = crate::Location<'static>;

pub(crate) struct Template {
    pub name: Name,
    pub location: Location,
    pub result: HoleId,
    pub params: Vec<Local>,
    pub body: Vec<Stmt>,
}

pub(crate) struct Local {
    pub name: Name,
    pub mutable: bool,
    /// `None` for `auto`.
    pub ty: Option<HoleId>,
    /// `$3& x`: a parameter whose type is written as a reference, so that its argument is reborrowed.
    pub is_reference: bool,
}

pub(crate) enum Stmt {
    /// `#line 7 "src/main.rs"`
    Line(Location),
    /// `const auto x = e;`, `$3 x;`
    Let(Local, Option<Expr>),
    /// `auto&& x = e;` names a place without reading it.
    Alias(Name, Expr),
    Expr(Expr),
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    /// `for (;;) {…}`
    Loop(Vec<Stmt>),
    For(ForLoop),
    Break,
    Continue,
    /// Always leaves an enclosing [`Stmt::Labelled`], so it never skips an initialisation.
    Goto(Name),
    /// `{…} label:;`
    Labelled(Vec<Stmt>, Name),
    Return(Expr),
}

/// `for (auto item : $into_iter $is_spent $next source) {…}`
pub(crate) struct ForLoop {
    pub item: Name,
    pub into_iter: HoleId,
    pub is_spent: HoleId,
    pub next: HoleId,
    pub source: Expr,
    pub body: Vec<Stmt>,
}

pub(crate) enum Expr {
    Local(Name),
    /// `$3?(x_1, x_2)`: the local that macro hygiene selects.
    Choice(HoleId, Vec<Expr>),
    /// Takes its type from the cast around it, or from the other side of a comparison.
    Number(&'static str),
    Bool(bool),
    /// `{}`
    Unit,
    /// `$3`
    Constant(HoleId),
    /// `($3)e`
    Cast(HoleId, Box<Expr>),
    /// `({ statements… value; })`
    Block(Vec<Stmt>, Box<Expr>),
    /// `(-@$3 e)`, `(!@$3 e)`: the hole is the impl to call if the operand is no scalar.
    Unary(&'static str, Option<HoleId>, Box<Expr>),
    /// `(a +@$3 b)`, and likewise comparisons, `&&`, `||`, `=` and `+=`.
    Binary(&'static str, Option<HoleId>, Box<Expr>, Box<Expr>),
    /// `(*e)`
    Deref(Box<Expr>),
    /// `(&e)`, `(&mutable e)`
    Borrow(PlaceUse, Box<Expr>),
    Field(Box<Expr>, Name),
    Index(Box<Indexing>),
    /// `$3(a, b)`
    Call(HoleId, Vec<Expr>),
    /// `a.$3(b)`: the first argument is dereferenced or borrowed until it fits.
    Method(HoleId, Vec<Expr>),
    /// `f.$call $3(a, b)`, where `f` is a closure. The hole says how the call takes it.
    CallValue(HoleId, Box<Expr>, Vec<Expr>),
    /// `$3{a, b}`
    Array(HoleId, Vec<Expr>),
    /// `$3{a ...}`
    Repeat(HoleId, Box<Expr>),
    Record(Box<RecordLiteral>),
    Closure(Box<Closure>),
    /// `$peel(e)`
    Builtin(Name, Vec<Expr>),
    At(Location, Box<Expr>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PlaceUse {
    Read,
    Write,
}

/// `base[index]$3$4`: the holes are the `Index` impl and, if it may be needed, the `IndexMut` one.
pub(crate) struct Indexing {
    pub base: Expr,
    pub index: Expr,
    pub impls: Vec<HoleId>,
}

/// `$3::Variant{.x = a, .0 = b, ...rest}`
pub(crate) struct RecordLiteral {
    pub ty: HoleId,
    pub variant: Name,
    pub fields: Vec<(Name, Expr)>,
    pub rest: Option<Expr>,
}

/// `[& $3 $4, x_1 $5, x_1.y $6] $7 closure($8 a_2) {…}`, with `=` in place of `&` for a `move` closure.
pub(crate) struct Closure {
    pub ty: HoleId,
    pub moves: bool,
    /// Whether it captures places and not whole variables, if it mentions any.
    pub captures_places: Option<HoleId>,
    /// Whether each of these is `Copy`: the outer variables that it mentions, those of their fields
    /// that it mentions, and what its patterns bind.
    pub copyable: Vec<(Expr, HoleId)>,
    pub function: Template,
}
