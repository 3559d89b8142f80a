//! The compiled kernels: which path a card takes, and how each kernel is launched.

use std::ffi::CString;
use std::fmt;
use std::ptr::null_mut;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use cudarc::driver::sys;

use super::Settings;
use super::card::{Card, driver_version};
use super::driver::{Context, Handle, Stream};
use crate::error::{Error, ErrorKind, Result};

/// A complete set of kernels, named after the oldest architecture whose instructions it uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KernelPath {
    /// `mma.sync` of depth 8, for Turing and later.
    Sm75,
    /// `mma.sync` of depth 16 and `cp.async`, for Ampere and later.
    Sm80,
    /// `wgmma` and the tensor copy engine, for Hopper only.
    Sm90,
}

#[repr(C, align(16))]
struct Aligned<Bytes: ?Sized>(Bytes);

impl KernelPath {
    pub const ALL: [Self; 3] = [Self::Sm75, Self::Sm80, Self::Sm90];

    pub fn name(self) -> &'static str {
        match self {
            Self::Sm75 => "sm75",
            Self::Sm80 => "sm80",
            Self::Sm90 => "sm90",
        }
    }

    pub(super) fn best_for(card: &Card) -> Self {
        Self::ALL.into_iter().rfind(|path| path.runs_on(card)).unwrap_or(Self::Sm75)
    }

    pub(super) fn runs_on(self, card: &Card) -> bool {
        match self {
            Self::Sm75 => card.capability >= 75,
            Self::Sm80 => card.capability >= 80,
            Self::Sm90 => card.capability == 90,
        }
    }

    fn image(self) -> &'static Aligned<[u8]> {
        match self {
            Self::Sm75 => const { &Aligned(*include_bytes!(concat!(env!("OUT_DIR"), "/sm75.image"))) },
            Self::Sm80 => const { &Aligned(*include_bytes!(concat!(env!("OUT_DIR"), "/sm80.image"))) },
            Self::Sm90 => const { &Aligned(*include_bytes!(concat!(env!("OUT_DIR"), "/sm90.image"))) },
        }
    }
}

impl fmt::Display for KernelPath {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

/// What a kernel says of itself, so that no tile size is written down twice. `Shape` in kernels/common.cuh.
#[repr(C)]
#[derive(Clone, Copy, PartialEq, Eq, Hash, Pod, Zeroable)]
pub struct Shape {
    pub threads: u32,
    pub shared_bytes: u32,
    pub rows: u32,
    pub columns: u32,
    parameter_bytes: u32,
    parameter_alignment: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Kernel {
    pub function: Handle<sys::CUfunction>,
    pub shape: Shape,
    /// The blocks that the whole card holds at once.
    pub resident_blocks: usize,
}

impl Kernel {
    /// The blocks that cover so many rows or table entries.
    pub fn blocks(&self, rows: usize) -> usize {
        rows.div_ceil(self.shape.rows as usize)
    }

    pub fn with(self, blocks: usize, parameters: &impl Pod) -> Launch {
        let mut parameters = bytemuck::bytes_of(parameters).to_vec();
        parameters.resize(parameters.len().next_multiple_of(self.shape.parameter_alignment as usize), 0);
        assert_eq!(parameters.len(), self.shape.parameter_bytes as usize, "parameters.rs and kernels/ disagree");
        Launch { kernel: self, blocks: blocks as u32, parameters }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Launch {
    pub kernel: Kernel,
    pub blocks: u32,
    pub parameters: Vec<u8>,
}

impl Launch {
    /// # Safety
    /// The memory that the parameters name must be large enough, and outlive the work.
    pub unsafe fn start(&self, stream: &Stream) -> Result<()> {
        let (function, Shape { threads, shared_bytes, .. }) = (self.kernel.function.0, self.kernel.shape);
        let arguments = &mut self.parameters.as_ptr().cast_mut().cast();
        // SAFETY: the kernel takes one struct of this size, which the driver copies.
        stream.call("launch a kernel", |stream| unsafe {
            sys::cuLaunchKernel(function, self.blocks, 1, 1, threads, 1, 1, shared_bytes, stream, arguments, null_mut())
        })
    }
}

struct Module {
    context: Arc<Context>,
    handle: Handle<sys::CUmodule>,
}

impl Module {
    fn kernel(&self, name: &str, path: KernelPath, stream: &Stream) -> Result<Kernel> {
        let symbol = |suffix| CString::new(format!("{name}_{path}{suffix}")).map_err(Error::device);
        let (function_name, shape_name, action) = (symbol("")?, symbol("_shape")?, "load a kernel");
        let (mut function, mut address, mut shape, mut resident) = (null_mut(), 0, Shape::zeroed(), 0);
        let (context, module) = (&self.context, self.handle.0);
        // SAFETY: each call writes only to the variables that it is given, and the copy has ended before it is read.
        unsafe {
            context.call(action, || sys::cuModuleGetFunction(&mut function, module, function_name.as_ptr()))?;
            context.call(action, || sys::cuModuleGetGlobal_v2(&mut address, &mut 0, module, shape_name.as_ptr()))?;
            let to = (&raw mut shape).cast();
            stream.call(action, |stream| sys::cuMemcpyDtoHAsync_v2(to, address, size_of::<Shape>(), stream))?;
            stream.wait()?;
            let limit = sys::CUfunction_attribute::CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
            context.call(action, || sys::cuFuncSetAttribute(function, limit, shape.shared_bytes as i32))?;
            let (threads, shared) = (shape.threads as i32, shape.shared_bytes as usize);
            context.call(action, || {
                sys::cuOccupancyMaxActiveBlocksPerMultiprocessor(&mut resident, function, threads, shared)
            })?;
        }
        let resident_blocks = resident.max(1) as usize * context.card.multiprocessors;
        Ok(Kernel { function: Handle(function), shape, resident_blocks })
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        // SAFETY: every queue holds the kernels, so none is running.
        let _ = self.context.call("unload the kernels", || unsafe { sys::cuModuleUnload(self.handle.0) });
    }
}

/// A struct of kernels, each under the name that kernels/ exports it by.
macro_rules! kernels {
    ($(#[$meta:meta])* $set:ident: $($name:ident)*) => {
        $(#[$meta])*
        #[derive(Clone, Copy)]
        pub struct $set {
            $(pub $name: Kernel,)*
        }

        impl $set {
            fn find(module: &Module, path: KernelPath, stream: &Stream) -> Result<Self> {
                Ok(Self { $($name: module.kernel(stringify!($name), path, stream)?,)* })
            }
        }
    };
}

kernels! {
    F16Kernels: add_and_norm attend attention_32 attention_64 choose embed layer_norm linear_large linear_small links
    margins multiply neighbour_means normalize pool remember sample search set_floors similarities
}

kernels! {
    /// Those that end in `_from_fp8` write f16, and the others e4m3.
    Fp8Kernels: attention_32_fp8 attention_64_fp8 embed_fp8 layer_norm_fp8 linear_large_fp8 linear_large_from_fp8
    linear_small_fp8 linear_small_from_fp8
}

kernels! {
    Int8Kernels: rescore round_rows search_again search_int8
}

/// One path's kernels, loaded on one GPU. The 8-bit ones are there only if they are to be used.
pub struct Kernels {
    module: Module,
    pub path: KernelPath,
    pub f16: F16Kernels,
    pub fp8: Option<Fp8Kernels>,
    pub int8: Option<Int8Kernels>,
}

impl Kernels {
    pub fn load(context: Arc<Context>, path: KernelPath, settings: &Settings) -> Result<Self> {
        let (mut handle, image) = (null_mut(), path.image().0.as_ptr().cast());
        // SAFETY: the image is a fat binary, or PTX that ends in a zero byte.
        let loaded = context.call("load the kernels", || unsafe { sys::cuModuleLoadData(&mut handle, image) });
        if let Err(error) = loaded {
            let (built, [major, minor]) = (option_env!("BLI_CUDA_VERSION").unwrap_or("none"), driver_version()?);
            return Err(match error.kind() {
                ErrorKind::OutOfMemory => error,
                _ => error.at(format_args!(
                    "the NVIDIA driver is for CUDA {major}.{minor}, and this build needs one for CUDA {built}"
                )),
            });
        }
        let module = Module { context, handle: Handle(handle) };
        let stream = Stream::new(&module.context)?;
        Ok(Self {
            f16: F16Kernels::find(&module, path, &stream)?,
            fp8: settings.fp8.then(|| Fp8Kernels::find(&module, path, &stream)).transpose()?,
            int8: settings.searches_in_int8.then(|| Int8Kernels::find(&module, path, &stream)).transpose()?,
            module,
            path,
        })
    }

    pub fn context(&self) -> &Arc<Context> {
        &self.module.context
    }
}
