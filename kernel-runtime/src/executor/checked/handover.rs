//! The order that atomics and fences give.
//!
//! A fence that releases takes a copy of the thread's clock, which its later atomic writes leave in
//! the atomic's mailbox. An atomic read picks that up, and a later fence that acquires makes it count.

use super::access::AccessKind;
use super::block::{Common, ThreadOrder};
use super::clock::Clock;
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fence {
    /// Acquires and releases, within the block.
    Block,
    /// Acquires and releases.
    Device,
    Acquire,
    Release,
}

/// What has been released through each atomic, by its address.
pub(super) type Mailboxes = FxHashMap<usize, Clock>;

/// Each pair has a clock for the scope of the block, and one for that of the device.
#[derive(Clone, Default)]
pub(super) struct Links {
    pub acquired: Clock,
    picked_up: [Clock; 2],
    released: [Clock; 2],
}

impl Links {
    pub fn absorb(&mut self, other: &Self) {
        self.acquired.absorb(&other.acquired);
        for scope in 0..2 {
            self.picked_up[scope].absorb(&other.picked_up[scope]);
            self.released[scope].absorb(&other.released[scope]);
        }
    }
}

impl ThreadOrder {
    pub fn fence(&mut self, me: u64, block: Common, fence: Fence) {
        let scopes = if fence == Fence::Block { 1 } else { 2 };
        if fence != Fence::Release && self.links.is_some() {
            let Links { acquired, picked_up, .. } = self.own_links();
            picked_up[..scopes]
                .iter_mut()
                .for_each(|clock| acquired.absorb(&std::mem::take(clock)));
        }
        if fence != Fence::Acquire {
            let clock = self.publish(me, block);
            self.own_links().released[..scopes].fill(clock);
        }
    }

    /// Passes clocks through the atomic at `address`, in the mailboxes of the block and the device.
    #[inline]
    pub fn exchange(
        &mut self,
        address: usize,
        kind: AccessKind,
        scopes: [Option<&mut Mailboxes>; 2],
    ) {
        // Both scopes mostly hold the same, and then they go on sharing it.
        let mut last_join: Option<[Clock; 3]> = None;
        for (scope, mailboxes) in scopes.into_iter().enumerate() {
            let Some(mailboxes) = mailboxes else { continue };
            if kind.reads() {
                if let Some(clock) = mailboxes.get(&address) {
                    self.own_links().picked_up[scope].absorb(clock);
                }
            } else {
                // A store hides the releases before it, where an update passes them on.
                mailboxes.remove(&address);
            }
            let released = self.links.as_ref().map(|links| &links.released[scope]);
            if let Some(clock) = released.filter(|clock| kind.writes() && !clock.is_empty()) {
                let mailbox = mailboxes.entry(address).or_default();
                match last_join.take() {
                    Some([old, added, joined]) if old.is(mailbox) && added.is(clock) => {
                        *mailbox = joined
                    }
                    _ => {
                        let old = mailbox.clone();
                        mailbox.absorb(clock);
                        last_join = Some([old, clock.clone(), mailbox.clone()]);
                    }
                }
            }
        }
    }

    fn own_links(&mut self) -> &mut Links {
        Rc::make_mut(self.links.get_or_insert_default())
    }
}
