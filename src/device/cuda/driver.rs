//! Owners of the driver's context, memory and streams.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::Arc;

use cudarc::driver::sys::{self, CUresult};

use super::card::{Card, check};
use crate::error::Result;

/// An address on the card.
pub type Address = u64;

/// A driver's handle. The driver lets any thread use one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Handle<T>(pub T);

// SAFETY: the pointer is only ever handed back to the driver, which is thread-safe.
unsafe impl<T> Send for Handle<*mut T> {}
// SAFETY: as above.
unsafe impl<T> Sync for Handle<*mut T> {}

/// A card's primary context, which a host that uses the CUDA runtime shares with us.
pub struct Context {
    pub card: Card,
    handle: Handle<sys::CUcontext>,
}

impl Context {
    pub fn retain(card: Card) -> Result<Arc<Self>> {
        let mut handle = null_mut();
        // SAFETY: finding the card started the driver.
        check("open the GPU", unsafe { sys::cuDevicePrimaryCtxRetain(&mut handle, card.device) })?;
        Ok(Arc::new(Self { card, handle: Handle(handle) }))
    }

    /// Makes a driver call in this context, and leaves the thread with the context that it had.
    pub fn call(&self, action: &str, call: impl FnOnce() -> CUresult) -> Result<()> {
        // SAFETY: the context lives as long as `self`.
        check(action, unsafe { sys::cuCtxPushCurrent_v2(self.handle.0) })?;
        let status = call();
        // SAFETY: this pops what was pushed above.
        let popped = unsafe { sys::cuCtxPopCurrent_v2(&mut null_mut()) };
        check(action, status).and_then(|()| check(action, popped))
    }

    pub fn free_bytes(&self) -> Result<usize> {
        let (mut free, mut total) = (0, 0);
        // SAFETY: the call writes two integers.
        self.call("measure the GPU's memory", || unsafe { sys::cuMemGetInfo_v2(&mut free, &mut total) })?;
        Ok(free)
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: everything made in the context holds it, and so is gone.
        unsafe { sys::cuDevicePrimaryCtxRelease_v2(self.card.device) };
    }
}

/// Uninitialised memory on the card.
pub struct Memory {
    context: Arc<Context>,
    pub address: Address,
    pub bytes: usize,
}

impl Memory {
    pub fn new(context: &Arc<Context>, bytes: usize) -> Result<Arc<Self>> {
        let mut address = 0;
        // SAFETY: the call writes one address.
        context.call("allocate memory on the GPU", || unsafe { sys::cuMemAlloc_v2(&mut address, bytes.max(1)) })?;
        Ok(Arc::new(Self { context: context.clone(), address, bytes }))
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // SAFETY: a queue holds the memory that its unfinished work uses.
        let _ = self.context.call("free memory", || unsafe { sys::cuMemFree_v2(self.address) });
    }
}

/// Zeroed host memory that the card copies to and from while it computes.
pub struct Pinned {
    context: Arc<Context>,
    pub start: Handle<*mut c_void>,
    pub bytes: usize,
}

impl Pinned {
    pub fn new(context: &Arc<Context>, bytes: usize) -> Result<Self> {
        let mut start = null_mut();
        // SAFETY: the call writes one pointer, which on success has `bytes` bytes behind it.
        unsafe {
            context.call("pin host memory", || sys::cuMemHostAlloc(&mut start, bytes, 0))?;
            start.cast::<u8>().write_bytes(0, bytes);
        }
        Ok(Self { context: context.clone(), start: Handle(start), bytes })
    }

    /// # Safety
    /// No copy that touches `range` may be in flight.
    pub unsafe fn slice(&mut self, range: std::ops::Range<usize>) -> &mut [u8] {
        assert!(range.start <= range.end && range.end <= self.bytes);
        // SAFETY: the range is initialised and inside the allocation, and the caller vouches for the card.
        unsafe { std::slice::from_raw_parts_mut(self.start.0.cast::<u8>().add(range.start), range.len()) }
    }
}

impl Drop for Pinned {
    fn drop(&mut self) {
        // SAFETY: a queue waits for its stream before it lets go of pinned memory.
        let _ = self.context.call("free pinned memory", || unsafe { sys::cuMemFreeHost(self.start.0) });
    }
}

/// A stream that does not synchronise with the host's default one. Dropping it waits for its work.
pub struct Stream {
    pub context: Arc<Context>,
    handle: Handle<sys::CUstream>,
}

impl Stream {
    pub fn new(context: &Arc<Context>) -> Result<Self> {
        let (mut handle, flags) = (null_mut(), sys::CUstream_flags::CU_STREAM_NON_BLOCKING as u32);
        // SAFETY: the call writes one handle.
        context.call("create a stream", || unsafe { sys::cuStreamCreate(&mut handle, flags) })?;
        Ok(Self { context: context.clone(), handle: Handle(handle) })
    }

    pub fn call(&self, action: &str, call: impl FnOnce(sys::CUstream) -> CUresult) -> Result<()> {
        self.context.call(action, || call(self.handle.0))
    }

    pub fn wait(&self) -> Result<()> {
        // SAFETY: the stream lives as long as `self`.
        self.call("finish the GPU's work", |stream| unsafe { sys::cuStreamSynchronize(stream) })
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        let _ = self.wait();
        // SAFETY: the handle is not used again.
        let _ = self.call("destroy a stream", |stream| unsafe { sys::cuStreamDestroy_v2(stream) });
    }
}
