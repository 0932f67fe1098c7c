//! Graphs, and the executables that are made from them.
//!
//! Of the orders that a graph's edges allow, it runs the furthest from that in which the nodes were
//! added, so a missing edge gives a wrong result.

use super::launch::Launch;
use super::stream::{Point, Work};
use super::{Arguments, Context, Shape};
use crate::Vendor;
use crate::error::*;
use crate::handle::{Handle, new_handle};

#[derive(Clone)]
pub(crate) struct Node(Kind);

#[derive(Clone)]
enum Kind {
    Launch(Launch),
    /// `launches` is the context's count when it was described.
    Fill {
        to: u64,
        pattern: Vec<u8>,
        count: usize,
        origin: Origin,
        launches: u64,
    },
    Copy {
        to: u64,
        from: u64,
        len: usize,
        origins: [Origin; 2],
    },
}

/// The kind of an allocation, which no update of a node may change.
#[derive(Clone, Copy, PartialEq)]
struct Origin {
    is_pinned: bool,
    is_pooled: bool,
}

/// Its nodes in the order of their handles, each with the places of those that it follows.
#[derive(Default)]
pub(super) struct Graph(Vec<(Handle, Vec<usize>, Node)>);

pub(super) struct Executable {
    graph: Handle,
    /// In the graph's order.
    nodes: Vec<Node>,
    order: Vec<usize>,
    last_launch: Option<Point>,
}

impl Graph {
    fn place_of(&self, node: Handle) -> Result<usize> {
        let found = self.0.binary_search_by_key(&node, |(handle, ..)| *handle);
        found.map_err(|_| misuse(INVALID_VALUE, format!("{node:#x} is no node of this graph")))
    }

    fn latest_first(&self) -> Vec<usize> {
        let mut waits: Vec<_> = self.0.iter().map(|(_, after, _)| after.len()).collect();
        let mut followers = vec![Vec::new(); waits.len()];
        for (place, (_, after, _)) in self.0.iter().enumerate() {
            after.iter().for_each(|&earlier| followers[earlier].push(place));
        }
        let mut ready: Vec<_> = (0..waits.len()).filter(|&place| waits[place] == 0).collect();
        let next = || {
            let place = ready.pop()?;
            for &follower in &followers[place] {
                waits[follower] -= 1;
                ready.extend((waits[follower] == 0).then_some(follower));
            }
            Some(place)
        };
        std::iter::from_fn(next).collect()
    }
}

impl Context {
    /// # Safety
    /// The arguments are as the vendor documents them.
    pub unsafe fn launch_node(
        &mut self,
        of: Handle,
        shape: Shape,
        with: Arguments,
    ) -> Result<Node> {
        // SAFETY: the caller's promise.
        unsafe { self.capture(of, shape, with) }.map(|launch| Node(Kind::Launch(launch)))
    }

    pub fn fill_node(&self, to: u64, value: u32, width: u32, size: [usize; 2]) -> Result<Node> {
        let [count, rows] = size;
        require!(matches!(width, 1 | 2 | 4), INVALID_VALUE, "elements of {width} bytes");
        require!(count > 0 && rows == 1, INVALID_VALUE, "a fill of {rows} rows of {count}");
        require!(to.is_multiple_of(width.into()), INVALID_VALUE, "{to:#x} is not aligned");
        self.check_range(to, count.saturating_mul(width as usize))?;
        let origin = self.origin(to);
        // NVIDIA's bug 4151197, of mid-2023: the check of the address knows nothing of pools.
        if origin.is_pooled && self.gpu.vendor == Vendor::Cuda && self.version() <= (12, 2) {
            return Err(INVALID_VALUE.into());
        }
        let pattern = value.to_le_bytes()[..width as usize].into();
        Ok(Node(Kind::Fill { to, pattern, count, origin, launches: self.launches }))
    }

    pub fn copy_node(&self, to: u64, from: u64, len: usize) -> Result<Node> {
        require!(len > 0, INVALID_VALUE, "a copy of no bytes");
        self.check_range(to, len)?;
        self.check_range(from, len)?;
        Ok(Node(Kind::Copy { to, from, len, origins: [to, from].map(|at| self.origin(at)) }))
    }

    /// The node that does this work, if a capture can hold it.
    pub(super) fn node_for(&self, work: &Work) -> Option<Node> {
        match *work {
            Work::Launch(ref launch) => Some(Node(Kind::Launch(launch.clone()))),
            Work::Copy { to, from, len } => self.copy_node(to, from, len).ok(),
            Work::Fill { to, ref pattern, len } => {
                let (count, origin) = (len / pattern.len(), self.origin(to));
                Some(Node(Kind::Fill {
                    to,
                    pattern: pattern.to_vec(),
                    count,
                    origin,
                    launches: self.launches,
                }))
            }
            _ => None,
        }
    }

    fn origin(&self, address: u64) -> Origin {
        let start = self.region_at(address).map(|region| region.address);
        let is_pooled = start.is_some_and(|start| self.pooled.contains_key(&start));
        Origin { is_pinned: self.is_pinned(address), is_pooled }
    }

    /// CUDA's fills and copies name their context.
    pub fn check_is(&self, handle: Handle) -> Result {
        require!(handle == self.handle, INVALID_CONTEXT, "{handle:#x} is not the current context");
        Ok(())
    }

    pub fn create_graph(&mut self) -> Handle {
        self.graphs.add(Graph::default())
    }

    pub fn destroy_graph(&mut self, graph: Handle) -> Result {
        self.graphs.remove(graph)
    }

    pub fn add_node(&mut self, graph: Handle, after: &[Handle], node: Node) -> Result<Handle> {
        let graph = self.graphs.get(graph)?;
        let after = after.iter().map(|&earlier| graph.place_of(earlier)).collect::<Result<_>>()?;
        let handle = new_handle();
        graph.0.push((handle, after, node));
        Ok(handle)
    }

    pub fn instantiate(&mut self, graph: Handle) -> Result<Handle> {
        let template = self.graphs.get(graph)?;
        let nodes = template.0.iter().map(|(.., node)| node.clone()).collect();
        let order = template.latest_first();
        Ok(self.executables.add(Executable { graph, nodes, order, last_launch: None }))
    }

    pub fn set_node(&mut self, handle: Handle, node: Handle, Node(new): Node) -> Result {
        let executable = self.executables.get(handle)?;
        let place = self.graphs.get(executable.graph)?.place_of(node)?;
        let old = executable.nodes.get(place).cloned();
        let Node(old) = old.ok_or_else(|| misuse(INVALID_VALUE, "the node was added too late"))?;
        match (&old, &new) {
            (Kind::Launch(old), Kind::Launch(new)) => self.check_update(old, new)?,
            (Kind::Fill { count: had, origin: was, .. }, Kind::Fill { count, origin, .. }) => {
                require!(origin == was, INVALID_VALUE, "a fill moved to another kind of memory");
                // CUDA allows this only if the resources that the node has happen to suffice.
                if count > had {
                    return Err(INVALID_VALUE.into());
                }
            }
            (Kind::Copy { origins: were, .. }, Kind::Copy { origins, .. }) => {
                require!(origins == were, INVALID_VALUE, "a copy moved to another kind of memory");
            }
            _ => return Err(misuse(INVALID_VALUE, "the node's kind changed")),
        }
        self.executables.get(handle)?.nodes[place] = Node(new);
        Ok(())
    }

    pub fn launch_graph(&mut self, executable: Handle, stream: Handle) -> Result {
        let Executable { nodes, order, last_launch, .. } = self.executables.get(executable)?;
        let nodes: Vec<_> = order.iter().map(|&place| nodes[place].clone()).collect();
        if let Some(point) = *last_launch {
            self.enqueue(stream, Work::Wait(point))?;
        }
        for Node(kind) in nodes {
            match kind {
                Kind::Launch(_) if !self.runs_kernels() => Ok(()),
                Kind::Launch(launch) => self.enqueue(stream, Work::Launch(launch)),
                Kind::Fill { to, mut pattern, count, launches, .. } => {
                    // ROCm 7.0 keeps the pattern where later kernels' arguments go.
                    let is_lost = self.gpu.vendor == Vendor::Hip && self.version() == (7, 0);
                    if is_lost && launches != self.launches {
                        pattern.fill(0xEE);
                    }
                    self.fill(to, &pattern, count, stream)
                }
                Kind::Copy { to, from, len, .. } => self.copy(to, from, len, stream),
            }?;
        }
        self.executables.get(executable)?.last_launch = Some(self.end_of(stream)?);
        Ok(())
    }

    pub fn destroy_executable(&mut self, executable: Handle) -> Result {
        let last_launch = self.executables.get(executable)?.last_launch;
        let is_running = last_launch.is_some_and(|point| self.short_of(point).is_some());
        let is_safe = !is_running || self.gpu.vendor == Vendor::Cuda;
        require!(is_safe, INVALID_VALUE, "HIP does not promise to let a running graph finish");
        self.executables.remove(executable)
    }
}
