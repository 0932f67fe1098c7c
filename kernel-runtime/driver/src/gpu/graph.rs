//! A chain of work that one call queues.
//!
//! Its nodes are added one by one. Capturing a stream instead would make some calls of other
//! threads and other libraries fail meanwhile, and would give no handles by which to update nodes.
//!
//! A fill that the driver cannot do as a node goes on the stream, between two graphs of the driver's.
//! A kernel could be the node, but would need a compiler where all other code has been exported.

use std::ptr;

use super::stream::with_packed;
use super::{DriverError, Function, Gpu, Result, Stream};
use crate::Vendor;
use crate::sys::Call;
use crate::sys::driver::*;
use crate::sys::nodes::*;

/// One piece of work, which is never empty. Each is as its namesake among [`Stream`]'s methods.
#[derive(Clone, Copy)]
pub enum Node<'a> {
    Launch {
        function: &'a Function,
        grid: [u32; 3],
        block: [u32; 3],
        shared_bytes: u32,
        parameters: &'a [u8],
    },
    Transfer(Transfer),
}

/// A fill or a copy within one GPU and its pinned memory.
#[derive(Clone, Copy, PartialEq)]
pub enum Transfer {
    /// `count` copies of the low one, two or four bytes of `value`.
    Fill {
        to: u64,
        value: u32,
        value_bytes: u32,
        count: usize,
    },
    Copy {
        to: u64,
        from: u64,
        bytes: usize,
    },
}

/// It must outlive its launches, which older releases of HIP do not see to.
pub struct Graph {
    parts: Vec<Part>,
    /// For each node, its part and its handle there.
    nodes: Vec<(usize, RawNode)>,
}

enum Part {
    Chain(Chain),
    Fill(Transfer),
}

/// One graph of the driver's.
struct Chain {
    gpu: &'static Gpu,
    /// What the executable was made from. Updates name its nodes, so it has to stay.
    template: RawGraph,
    executable: Option<RawExecutable>,
    last: Option<RawNode>,
}

/// Where a node's description goes.
#[derive(Clone, Copy)]
enum Place {
    /// A new node, after the `count` nodes at `after`.
    New {
        node: *mut RawNode,
        graph: RawGraph,
        after: *const RawNode,
        count: usize,
    },
    Existing(RawExecutable, RawNode),
}

impl Gpu {
    /// # Safety
    /// Each node meets its namesake's conditions, now and whenever it runs.
    pub unsafe fn build_graph<'a>(
        &'static self,
        nodes: impl Iterator<Item = Node<'a>>,
    ) -> Result<Graph> {
        let mut graph = Graph { parts: Vec::new(), nodes: Vec::new() };
        for node in nodes {
            // SAFETY: the caller's promise.
            let mut append = || unsafe { self.append(&mut graph.parts, node) };
            let handle = match node {
                Node::Transfer(fill @ Transfer::Fill { .. }) => {
                    match (!self.garbles_fill_nodes).then(append) {
                        // NVIDIA's drivers of 2023 refuse pooled memory.
                        Some(outcome) if !outcome.as_ref().is_err_and(DriverError::is_refusal) => {
                            outcome?
                        }
                        _ => {
                            graph.parts.push(Part::Fill(fill));
                            RawNode::default()
                        }
                    }
                }
                _ => append()?,
            };
            graph.nodes.push((graph.parts.len() - 1, handle));
        }
        for part in &mut graph.parts {
            if let Part::Chain(Chain { template, executable, .. }) = part {
                // SAFETY: the pointer is to a live handle, and the graph is alive.
                *executable =
                    Some(self.get(|api, raw| unsafe { api.instantiate_graph(raw, *template, 0) })?);
            }
        }
        Ok(graph)
    }

    /// Adds a node to the last part if that is a chain, or else to a new one.
    ///
    /// # Safety
    /// The node is valid.
    unsafe fn append(&'static self, parts: &mut Vec<Part>, node: Node<'_>) -> Result<RawNode> {
        if let Some(Part::Chain(chain)) = parts.last_mut() {
            // SAFETY: the caller's promise.
            return unsafe { chain.append(node) };
        }
        // SAFETY: the pointer is to a live handle, and the flags must be zero.
        let template = self.get(|api, raw| unsafe { api.create_graph(raw, 0) })?;
        let mut chain = Chain { gpu: self, template, executable: None, last: None };
        // SAFETY: the caller's promise.
        unsafe { chain.append(node) }.inspect(|_| parts.push(Part::Chain(chain)))
    }

    /// # Safety
    /// The place is alive, the node is valid, and this GPU is current.
    unsafe fn describe_node(&self, api: &DriverApi, node: Node<'_>, place: Place) -> Call {
        macro_rules! send {
            ($add:ident | $set:ident ($($description:expr),*)) => {
                // SAFETY: the caller's promise. The driver copies what the pointers lead to.
                unsafe {
                    match place {
                        Place::New { node, graph, after, count } => {
                            api.$add(node, graph, after, count, $($description),*)
                        }
                        Place::Existing(graph, node) => api.$set(graph, node, $($description),*),
                    }
                }
            };
        }
        let vendor = self.vendor();
        // Making the GPU current has retained it, so this cannot fail.
        let context = || self.context().unwrap_or_default();
        let kind = COPY_BY_ADDRESS[vendor];
        match (node, vendor) {
            (Node::Launch { function, grid, block, shared_bytes, parameters }, _) => {
                let function = function.raw;
                with_packed(vendor, parameters, |extra| match vendor {
                    Vendor::Cuda => {
                        let node = CudaKernelNode { function, grid, block, ..Default::default() };
                        let node = CudaKernelNode { shared_bytes, extra, ..node };
                        send!(add_cuda_kernel | set_cuda_kernel(&node))
                    }
                    Vendor::Hip => {
                        let node = HipKernelNode { function, grid, block, ..Default::default() };
                        let node = HipKernelNode { shared_bytes, extra, ..node };
                        send!(add_hip_kernel | set_hip_kernel(&node))
                    }
                })
            }
            (Node::Transfer(Transfer::Fill { to, value, value_bytes, count }), Vendor::Cuda) => {
                let node = CudaFillNode { to, value, value_bytes, count, rows: 1, pitch: 0 };
                send!(add_cuda_fill | set_cuda_fill(&node, context()))
            }
            (Node::Transfer(Transfer::Fill { to, value, value_bytes, count }), Vendor::Hip) => {
                let node = HipFillNode { to, value, value_bytes, count, rows: 1, pitch: 0 };
                send!(add_hip_fill | set_hip_fill(&node))
            }
            (Node::Transfer(Transfer::Copy { to, from, bytes }), Vendor::Cuda) => {
                let line = CudaCopyNode { bytes, rows: 1, layers: 1, ..Default::default() };
                let node = CudaCopyNode { to, from, to_kind: kind, from_kind: kind, ..line };
                send!(add_cuda_copy | set_cuda_copy(&node, context()))
            }
            (Node::Transfer(Transfer::Copy { to, from, bytes }), Vendor::Hip) => {
                let from = ptr::without_provenance(from as usize);
                send!(add_hip_copy | set_hip_copy(to, from, bytes, kind))
            }
        }
    }
}

impl Chain {
    /// # Safety
    /// The node is valid.
    unsafe fn append(&mut self, description: Node<'_>) -> Result<RawNode> {
        let (after, count) =
            self.last.as_ref().map_or((ptr::null(), 0), |last| (ptr::from_ref(last), 1));
        let node = self.gpu.get(|api, node| {
            let place = Place::New { node, graph: self.template, after, count };
            // SAFETY: the place is alive, and the caller vouches for the node.
            unsafe { self.gpu.describe_node(api, description, place) }
        })?;
        Ok(*self.last.insert(node))
    }
}

impl Graph {
    /// Changes a node for the launches to come. The driver may refuse a fill or a copy.
    ///
    /// # Safety
    /// As for [`Gpu::build_graph`]. The node keeps its kind.
    pub unsafe fn update(&mut self, index: usize, node: Node<'_>) -> Result<()> {
        let (part, handle) = self.nodes[index];
        match (&mut self.parts[part], node) {
            (&mut Part::Chain(Chain { gpu, executable, .. }), _) => {
                let place = Place::Existing(executable.unwrap_or_default(), handle);
                // SAFETY: the place is alive, and the caller vouches for the node.
                gpu.call_unrelaxed(|api| unsafe { gpu.describe_node(api, node, place) })?;
            }
            (Part::Fill(old), Node::Transfer(new)) => *old = new,
            (Part::Fill(_), Node::Launch { .. }) => unreachable!("a node keeps its kind"),
        }
        Ok(())
    }
}

impl Stream {
    /// Queues by itself what could be a node.
    ///
    /// # Safety
    /// As for its namesake. Both ends of a copy are on the GPU, and a fill may be of pinned memory.
    pub unsafe fn queue_transfer(&self, transfer: Transfer) -> Result<()> {
        // SAFETY: the caller's promise.
        unsafe {
            match transfer {
                Transfer::Fill { to, value, value_bytes, count } => {
                    self.fill_words(to, &value.to_le_bytes()[..value_bytes as usize], count)
                }
                Transfer::Copy { to, from, bytes } => self.copy_on_device(to, from, bytes),
            }
        }
    }

    /// Queues all of a graph's nodes, with two driver calls for each part.
    ///
    /// # Safety
    /// The graph is of this GPU, and what its nodes point to stays valid until they have run.
    pub unsafe fn launch_graph(&self, graph: &mut Graph) -> Result<()> {
        graph.parts.iter().try_for_each(|part| match *part {
            // SAFETY: the caller's promise.
            Part::Chain(Chain { executable, .. }) => self
                .queue(|api| unsafe { api.launch_graph(executable.unwrap_or_default(), self.raw) }),
            // SAFETY: as above.
            Part::Fill(fill) => unsafe { self.queue_transfer(fill) },
        })
    }
}

impl Drop for Chain {
    fn drop(&mut self) {
        if let Some(executable) = self.executable {
            // SAFETY: this value owns it.
            self.gpu.dispose(|api| unsafe { api.destroy_executable(executable) });
        }
        // SAFETY: as above.
        self.gpu.dispose(|api| unsafe { api.destroy_graph(self.template) });
    }
}
