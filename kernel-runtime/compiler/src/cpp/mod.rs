//! The emitter, which is the only code that knows C++. Its text is the same for every vendor, and
//! the `prelude` holds their differences.

pub mod directives;
mod division;
mod encoding;
mod entry;
mod intrinsic;
mod literal;
mod native;
mod page;
mod paths;
pub mod prelude;
mod resume;
mod scopes;
mod spelling;
mod stmt;
mod term;
mod trip_count;

use crate::Refusal;
use crate::description::Options;
use crate::ir::{
    Action, Effects, Extern, Inlining, Label, Loop, Op, Routine, RoutineId, Stmt, Unit, Usage,
    VariableId, any_loop, any_stmt,
};
use crate::listing::Listing;
use crate::template::Location;
use crate::types::{Type, Types};
use page::Page;
use rustc_hash::{FxHashMap, FxHashSet};
use scopes::Scopes;
use spelling::Spelling;

/// An optimised kernel.
pub struct Emitter<'a> {
    pub unit: &'a Unit,
    /// What the passes have made of the unit's own. The kernel is the last.
    pub routines: &'a [(RoutineId, Routine)],
    pub types: &'a Types,
    pub options: &'a Options,
    /// The shape of every block, if that is known.
    pub block: Option<[u32; 3]>,
    /// What the relative paths of source files start from.
    pub folder: &'a str,
}

impl Emitter<'_> {
    /// Its C++ less the prelude, and the loops that can give up waiting. Their sites are numbered
    /// after the unit's own.
    pub fn emit(&self) -> Result<(String, Vec<Location>), Refusal> {
        let Self { unit, routines, types, options, block, folder } = *self;
        let spelling = &mut Spelling::new(types);
        let mut functions = String::new();
        for function in &unit.externs {
            functions += &definition(function, spelling)?;
        }
        let polls = any_loop(routines, Loop::polls);
        let (mut callees, mut globals) = (vec![false; unit.routines.len()], Globals::default());
        let mut has_panic = false;
        for (index, (id, routine)) in routines.iter().enumerate() {
            let takes_panic = needs_panic(&routine.body, &callees);
            let mut writer = Writer::new(unit, spelling, routine, &callees, &mut globals, polls);
            match index + 1 == routines.len() {
                true => writer.kernel(options, block, takes_panic),
                false => writer.function(takes_panic),
            }
            if writer.divides {
                writer.page.open_with("rs_before_dividing();");
            }
            functions += &writer.page.text;
            callees[*id] = takes_panic;
            has_panic |= takes_panic;
        }
        let mut text = spelling.definitions();
        if has_panic {
            text += &format!("typedef rs_Panic<{}> Panic;\n", unit.payload_words.max(1));
        }
        text += &globals.statics;
        if unit.reads_texts {
            text += &table_of(&unit.texts);
        }
        Ok((paths::with_full_paths(&(text + &functions), folder), globals.waits))
    }
}

fn definition(function: &Extern, spelling: &mut Spelling<'_>) -> Result<String, Refusal> {
    let Extern { symbol, location: at, params, .. } = function;
    if let Some(native) = &function.native {
        let refuse = |why| Refusal(format!("{}:{}: {why}", at.file, at.line));
        return native::definition(native, function, spelling).map_err(refuse);
    }
    let header =
        format!("RS_INLINE void {symbol}(rs_Words& to, {} value)", spelling.of(&params[0]));
    let lines = encoding::to_cursor(spelling.types, "value", &params[0]);
    Ok(Page::function(*at, &header, &lines))
}

/// Whether the statements need the thread's `panic`, which is also a print's way to the host.
fn needs_panic(stmts: &[Stmt], callees: &Callees) -> bool {
    any_stmt(stmts, &|stmt| match &stmt.action {
        Action::Panic(_) => true,
        Action::Loop(it) => it.polls(),
        Action::Effect(_, effect) => match &effect.op {
            Op::Call(id) => callees[*id],
            Op::Intrinsic(it) => it.effects().intersects(Effects::PANICS | Effects::PRINTS),
            _ => false,
        },
        _ => false,
    })
}

fn table_of(texts: &[String]) -> String {
    let slices = texts.iter().map(|text| {
        let escaped = text.bytes().map(|byte| format!("\\{byte:03o}")).joined("");
        format!("{{(u8*)\"{escaped}\", {}}}, ", text.len())
    });
    format!("static __device__ const Slice<u8> texts[] = {{{}{{}}}};\n", slices.joined(""))
}

/// For each routine that has been written, whether it takes `panic`.
type Callees = [bool];

/// What the routines have added to the program so far.
#[derive(Default)]
struct Globals {
    written_statics: FxHashSet<usize>,
    statics: String,
    waits: Vec<Location>,
}

/// The state of writing one routine.
struct Writer<'a, 't> {
    unit: &'a Unit,
    types: &'t Types,
    spelling: &'a mut Spelling<'t>,
    routine: &'a Routine,
    callees: &'a Callees,
    globals: &'a mut Globals,
    /// Whether some loop of the program watches for other threads' panics.
    polls: bool,
    /// Whether the term is a static initialiser, which may call no function.
    is_static: bool,
    page: Page,
    scopes: Scopes,
    usage: Vec<Usage>,
    /// How many blocks are open, besides the routine's own.
    depth: usize,
    names: Vec<Option<String>>,
    /// How many variables have had each name.
    namesakes: FxHashMap<&'a str, usize>,
    taken: FxHashSet<String>,
    /// The labels that `break` and `continue` go to.
    innermost: [Option<Label>; 2],
    /// The numbers of the labels that a `goto` names.
    gone_to: FxHashSet<usize>,
    /// The statement that carries a panic out of the routine.
    unwind: String,
    /// In code that can only panic, the statement that pretends to [`resume`] after it.
    resume: Option<String>,
    /// How many labels those statements have needed.
    resumptions: usize,
    /// Whether the routine has to start with `rs_before_dividing()`.
    divides: bool,
}

impl<'a, 't> Writer<'a, 't> {
    fn new(
        unit: &'a Unit,
        spelling: &'a mut Spelling<'t>,
        routine: &'a Routine,
        callees: &'a Callees,
        globals: &'a mut Globals,
        polls: bool,
    ) -> Self {
        let usage = Usage::of(routine);
        Self {
            unit,
            types: spelling.types,
            spelling,
            routine,
            callees,
            globals,
            polls,
            is_static: false,
            page: Page::new(),
            scopes: Scopes::of(routine, &usage),
            usage,
            depth: 0,
            names: vec![None; routine.variables.len()],
            namesakes: FxHashMap::default(),
            taken: FxHashSet::default(),
            innermost: [None; 2],
            gone_to: FxHashSet::default(),
            unwind: "goto panicked;".into(),
            resume: None,
            resumptions: 0,
            divides: false,
        }
    }

    fn function(&mut self, takes_panic: bool) {
        let routine = self.routine;
        let mut params = routine.params.iter().map(|&id| self.declaration(id)).list();
        if takes_panic {
            params.insert(0, "Panic& panic".into());
        }
        let params = params.into_iter().joined(", ");
        let result = self.spelling.of_result(&routine.result);
        // Only a struct may be left unset: Clang takes the return of an unset scalar to be unreachable.
        let is_struct =
            matches!(routine.result, Type::Named(_)) || routine.result.slice_element().is_some();
        self.unwind = match (routine.result.is_void(), is_struct) {
            (true, _) => "return;".into(),
            (_, true) => format!("return rs_unset<{result}>();"),
            _ => "return {};".into(),
        };
        let qualifiers = match routine.inlining {
            Inlining::Forced | Inlining::Native { is_inlined: Some(true) } => "RS_INLINE",
            Inlining::Never | Inlining::Native { is_inlined: Some(false) } => "RS_NEVER_INLINE",
            Inlining::Always | Inlining::Free | Inlining::Native { is_inlined: None } => {
                "static __device__ inline"
            }
        };
        let header = format!("{qualifiers} {result} {}({params}) {{", routine.symbol);
        self.page.line(routine.location, &header);
        self.stmts(without_last_return(&routine.body));
        self.page.line(routine.location, "}");
    }

    fn declaration(&mut self, id: VariableId) -> String {
        format!("{} {}", self.spelling.of(&self.routine.variables[id].ty), self.name(id))
    }

    /// Inlining gives several variables one name. All but the first get a number, as temporaries do.
    fn name(&mut self, id: VariableId) -> String {
        let name = self.names[id].get_or_insert_with(|| {
            let given = self.routine.variables[id].name.as_deref();
            let count = self.namesakes.entry(given.unwrap_or("")).or_default();
            // The second copy of a field `u` would have the name of a field `uv2`.
            loop {
                *count += 1;
                let name = match given {
                    None => format!("t{count}"),
                    Some(name) if *count == 1 => name.into(),
                    Some(name) => format!("{name}v{count}"),
                };
                if self.taken.insert(name.clone()) {
                    break name;
                }
            }
        });
        name.clone()
    }

    fn static_name(&mut self, index: usize) -> String {
        let (name, value) = self.unit.statics[index].clone();
        if self.globals.written_statics.insert(index) {
            let outer = std::mem::replace(&mut self.is_static, true);
            let (ty, value) = (self.spelling.of(&value.ty), self.bare(&value));
            self.globals.statics += &format!("static __device__ {ty} const {name} = {value};\n");
            self.is_static = outer;
        }
        name
    }
}

fn without_last_return(stmts: &[Stmt]) -> &[Stmt] {
    match stmts {
        [rest @ .., Stmt { action: Action::Return(None), .. }] => rest,
        _ => stmts,
    }
}
