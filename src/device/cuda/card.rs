//! Finding the driver and asking it about a GPU.

use std::ffi::CStr;
use std::sync::OnceLock;

use cudarc::driver::sys::{self, CUdevice_attribute as Attribute, CUresult};

use crate::error::{Error, ErrorKind, Result};

/// cudarc panics on a missing function, and every one that we call is in this version.
const OLDEST_DRIVER: i32 = 12;
const OLDEST_CAPABILITY: u32 = 75;

/// Turns a driver's status into an error that names what was being done.
pub fn check(action: &str, status: CUresult) -> Result<()> {
    match status {
        CUresult::CUDA_SUCCESS => Ok(()),
        CUresult::CUDA_ERROR_OUT_OF_MEMORY => {
            Err(Error::new(ErrorKind::OutOfMemory, format_args!("cannot {action}: out of memory")))
        }
        _ => {
            let mut text = std::ptr::null();
            // SAFETY: the driver is loaded, since it gave the status, and its messages are static C strings.
            let cause = unsafe {
                sys::cuGetErrorString(status, &mut text);
                if text.is_null() { "unknown error".into() } else { CStr::from_ptr(text).to_string_lossy() }
            };
            Err(Error::device(format_args!("cannot {action}: {cause} (CUDA error {})", status as u32)))
        }
    }
}

pub fn has_driver() -> bool {
    static IS_PRESENT: OnceLock<bool> = OnceLock::new();
    // SAFETY: it only tries to load the library.
    *IS_PRESENT.get_or_init(|| unsafe { sys::is_culib_present() })
}

/// The newest CUDA that the driver runs, such as 12.4. The driver must be there.
pub fn driver_version() -> Result<[i32; 2]> {
    let mut version = 0;
    // SAFETY: the call writes one integer.
    check("ask for the NVIDIA driver's version", unsafe { sys::cuDriverGetVersion(&mut version) })?;
    Ok([version / 1000, version % 1000 / 10])
}

/// Starts the driver, once, and counts its GPUs.
pub fn count() -> Result<usize> {
    static COUNT: OnceLock<Result<usize>> = OnceLock::new();
    COUNT.get_or_init(start_driver).clone()
}

fn start_driver() -> Result<usize> {
    if !has_driver() {
        return Err(Error::device("no NVIDIA driver is installed (libcuda was not found)"));
    }
    if let [major @ ..OLDEST_DRIVER, minor] = driver_version()? {
        return Err(Error::device(format_args!("the NVIDIA driver is for CUDA {major}.{minor}, 12.0 is needed")));
    }
    let mut count = 0;
    // SAFETY: the library is there, and each call writes one integer at most.
    unsafe {
        match sys::cuInit(0) {
            CUresult::CUDA_ERROR_NO_DEVICE => return Ok(0),
            status => check("start the NVIDIA driver", status)?,
        }
        check("count the GPUs", sys::cuDeviceGetCount(&mut count))?;
    }
    Ok(count as usize)
}

/// A card that is new enough.
pub struct Card {
    pub device: sys::CUdevice,
    pub name: String,
    /// 90 for compute capability 9.0.
    pub capability: u32,
    pub multiprocessors: usize,
    /// Of the second level.
    pub cache_bytes: usize,
}

impl Card {
    pub fn memory_bytes(&self) -> Result<u64> {
        let mut bytes = 0;
        // SAFETY: the driver has started, and writes one integer.
        check("query the GPU", unsafe { sys::cuDeviceTotalMem_v2(&mut bytes, self.device) }).map(|()| bytes as u64)
    }

    pub fn find(ordinal: usize) -> Result<Self> {
        let count = count()?;
        if ordinal >= count {
            return Err(Error::device(format_args!("there is no GPU {ordinal}: the NVIDIA driver reports {count}")));
        }
        let (mut device, mut name) = (0, [0u8; 256]);
        // SAFETY: the driver has started, and is told the size of `name`.
        unsafe {
            check("find the GPU", sys::cuDeviceGet(&mut device, ordinal as i32))?;
            check("name the GPU", sys::cuDeviceGetName(name.as_mut_ptr().cast(), name.len() as i32 - 1, device))?;
        }
        let name = CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy().into_owned();
        let attribute = |attribute| {
            let mut value = 0;
            // SAFETY: as above.
            let status = unsafe { sys::cuDeviceGetAttribute(&mut value, attribute, device) };
            check("query the GPU", status).map(|()| value as u32)
        };
        let major = attribute(Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?;
        let minor = attribute(Attribute::CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?;
        let capability = 10 * major + minor;
        if capability < OLDEST_CAPABILITY {
            return Err(Error::device(format_args!("{name} has compute capability {major}.{minor}, 7.5 is needed")));
        }
        let multiprocessors = attribute(Attribute::CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)? as usize;
        let cache_bytes = attribute(Attribute::CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE)? as usize;
        Ok(Self { device, name, capability, multiprocessors, cache_bytes })
    }
}
