//! Writes routines as C++, which is the same for every vendor.

mod division;
mod intrinsic;
mod literal;
mod page;
mod resume;
mod scopes;
mod stmt;
mod term;
mod trip_count;

pub(super) use page::{Page, escaped};

use super::ir::{
    Action, Effects, Inlining, Label, Loop, Op, Routine, RoutineId, Stmt, Usage, VariableId,
    each_stmt,
};
use super::linker::Linker;
use super::lower::Entry;
use super::template::Location;
use super::types::Type;
use rustc_hash::{FxHashMap, FxHashSet};
use scopes::Scopes;

/// The text of a program. Its kernel is the last routine, and `bounds` go before the kernel's name.
pub(super) fn program(
    linker: &mut Linker,
    routines: &[(RoutineId, Routine)],
    entry: &Entry,
    bounds: &str,
) -> String {
    let polls = any_loop(routines, Loop::polls);
    let (mut callees, mut statics) = (FxHashMap::default(), Statics::default());
    let (mut functions, mut has_panic) = (String::new(), false);
    for (index, (id, routine)) in routines.iter().enumerate() {
        let takes_panic = needs_panic(&routine.body, &callees);
        let mut writer = Writer::new(linker, routine, &callees, &mut statics, polls);
        match index + 1 == routines.len() {
            true => writer.kernel(entry, bounds, takes_panic),
            false => writer.function(takes_panic),
        }
        if writer.divides {
            writer.page.open_with("rs_before_dividing();");
        }
        functions += &writer.page.text;
        callees.insert(*id, (routine.symbol.clone(), takes_panic));
        has_panic |= takes_panic;
    }
    let mut text = linker.types.definitions();
    if has_panic {
        text += &format!("typedef rs_Panic<{}> Panic;\n", linker.payload_words);
    }
    text += &statics.text;
    if linker.reads_texts {
        text += &table_of(&linker.texts);
    }
    text + &linker.definitions + &functions
}

pub(super) fn any_loop(routines: &[(RoutineId, Routine)], test: fn(&Loop) -> bool) -> bool {
    let mut found = false;
    for (_, routine) in routines {
        each_stmt(&routine.body, &mut |stmt| {
            found |= matches!(&stmt.action, Action::Loop(it) if test(it));
        });
    }
    found
}

/// Whether the statements need the thread's `panic`, which is also a print's way to the host.
fn needs_panic(stmts: &[Stmt], callees: &Callees) -> bool {
    let mut needs = false;
    each_stmt(stmts, &mut |stmt| {
        needs |= match &stmt.action {
            Action::Panic(_) => true,
            Action::Loop(it) => it.polls(),
            Action::Effect(_, effect) => match &effect.op {
                Op::Call(id) => callees[id].1,
                Op::Intrinsic(it) => it.effects().intersects(Effects::PANICS | Effects::PRINTS),
                _ => false,
            },
            _ => false,
        }
    });
    needs
}

fn table_of(texts: &[String]) -> String {
    let slices = texts.iter().map(|text| {
        let escaped: String = text.bytes().map(|byte| format!("\\{byte:03o}")).collect();
        format!("{{(u8*)\"{escaped}\", {}}}, ", text.len())
    });
    format!("static __device__ const Slice<u8> texts[] = {{{}{{}}}};\n", slices.collect::<String>())
}

/// The name of each routine that has been written, and whether it takes `panic`.
type Callees = FxHashMap<RoutineId, (String, bool)>;

/// The constants in global memory that have been written.
#[derive(Default)]
struct Statics {
    written: FxHashSet<usize>,
    text: String,
}

/// The state of writing one routine.
struct Writer<'a> {
    linker: &'a mut Linker,
    routine: &'a Routine,
    callees: &'a Callees,
    statics: &'a mut Statics,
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
    gone_to: FxHashSet<Label>,
    /// The statement that carries a panic out of the routine.
    unwind: String,
    /// In code that can only panic, the statement that pretends to [`resume`] after it.
    resume: Option<String>,
    /// How many labels those statements have needed.
    resumptions: usize,
    /// Whether the routine has to start with `rs_before_dividing()`.
    divides: bool,
}

impl<'a> Writer<'a> {
    fn new(
        linker: &'a mut Linker,
        routine: &'a Routine,
        callees: &'a Callees,
        statics: &'a mut Statics,
        polls: bool,
    ) -> Self {
        let usage = Usage::of(routine);
        Self {
            linker,
            routine,
            callees,
            statics,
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

    fn kernel(&mut self, entry: &Entry, bounds: &str, has_panic: bool) {
        let (at, routine) = (self.routine.location, self.routine);
        let typed = entry.param_types.iter().zip(&routine.params);
        let params: String = typed.map(|(ty, &id)| format!("{ty} {}, ", self.name(id))).collect();
        let header = format!("extern \"C\" __global__ void {bounds}{}", entry.name);
        self.page.line(at, &format!("{header}({params}rs_Launch launch) {{"));
        self.lines(at, entry.assertions.iter().map(String::as_str));
        if !has_panic {
            self.stmts(without_last_return(&routine.body));
            return self.page.line(at, "}");
        }
        let needs_launch = self.polls || self.linker.prints;
        self.page.line(at, "Panic panic; panic.site = 0;");
        self.lines(at, needs_launch.then_some("panic.launch = launch;").into_iter());
        // The block keeps `goto panicked` from skipping any initialisation.
        self.page.line(at, "{");
        self.stmts(without_last_return(&routine.body));
        self.lines(at, ["return;", "}", "panicked: rs_report(launch, panic);", "}"].into_iter());
    }

    fn function(&mut self, takes_panic: bool) {
        let routine = self.routine;
        let mut params = Vec::from_iter(takes_panic.then(|| "Panic& panic".to_owned()));
        params.extend(routine.params.iter().map(|&id| self.declaration(id)));
        let is_void = matches!(routine.result, Type::Unit | Type::Never);
        let result = if is_void { "void".into() } else { self.linker.types.cpp(&routine.result) };
        // Only a struct may be left unset: Clang takes the return of an unset scalar to be unreachable.
        let is_struct =
            matches!(routine.result, Type::Named(_)) || routine.result.slice_element().is_some();
        self.unwind = match (is_void, is_struct) {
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
        let header = format!("{qualifiers} {result} {}({}) {{", routine.symbol, params.join(", "));
        self.page.line(routine.location, &header);
        self.stmts(without_last_return(&routine.body));
        self.page.line(routine.location, "}");
    }

    fn lines<'l>(&mut self, at: Location, lines: impl Iterator<Item = &'l str>) {
        lines.for_each(|line| self.page.line(at, line));
    }

    fn declaration(&mut self, id: VariableId) -> String {
        format!("{} {}", self.linker.types.cpp(&self.routine.variables[id].ty), self.name(id))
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
        let (name, value) = self.linker.statics[index].clone();
        if self.statics.written.insert(index) {
            let outer = std::mem::replace(&mut self.is_static, true);
            let (ty, value) = (self.linker.types.cpp(&value.ty), self.bare(&value));
            self.statics.text += &format!("static __device__ {ty} const {name} = {value};\n");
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
