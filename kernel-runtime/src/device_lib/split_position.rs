//! What the functions of a thread's position become in a kernel's split copy.

use super::Dim3;
use crate::executor::split::Thread;

macro_rules! positions {
    ($this:ident; $($name:ident = $value:expr;)*) => {$(
        /// What the function of this name gives.
        ///
        /// # Safety
        /// `R` must be its type. A user's own function of the same name may have another.
        #[inline(always)]
        pub unsafe fn $name<R>($this) -> R {
            // SAFETY: `R` is the value's type.
            unsafe { (&raw const *&$value).cast::<R>().read() }
        }
    )*};
}

#[inline(always)]
fn dim3([x, y, z]: [usize; 3]) -> Dim3 {
    Dim3 { x, y, z }
}

impl Thread<'_> {
    positions! {
        self;
        thread_idx = dim3(self.indices()[0]);
        global_idx = dim3(self.indices()[1]);
        block_idx = dim3(self.frame.block);
        block_dim = dim3(self.frame.block_dim);
        grid_dim = dim3(self.frame.grid_dim);
        size = self.warp_size();
        lane = self.number() & (self.warp_size() - 1);
    }
}
