//! The build's optional parts, and the machine's devices.

use std::ffi::{CString, c_char};

use super::arguments::{create, free, give, handle, label, terminated};
use super::options::bli_device;
use super::status::{bli_error, bli_status, guard, guard_quietly};
use crate::api::machine::{FEATURES, FoundDevice, devices};
use crate::error::Error;

/// Sets `*answer` to 1 if this build has the optional part of that name, and otherwise to 0. The names are "cuda" (GPU
/// kernels), "hub" (downloading models) and "faiss" (approximate search).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_build_has(name: *const c_char, answer: *mut u32) -> bli_status {
    guard_quietly(|| unsafe {
        let name = label(name, "name")?.unwrap_or_default();
        give(answer, FEATURES.contains(&(&name, true)).into());
        Ok(())
    })
}

/// A list of this machine's devices.
pub struct bli_devices(Vec<(FoundDevice, [CString; 2])>);

/// Lists the CPU and then each GPU, and gives their number. It opens none of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_devices_list(
    count: *mut usize,
    out: *mut *mut bli_devices,
    error: *mut *mut bli_error,
) -> bli_status {
    let list = || {
        let with_texts = |device: FoundDevice| {
            let texts = [terminated(&device.name), terminated(&device.problem)];
            (device, texts)
        };
        let found = Vec::from_iter(devices()?.into_iter().map(with_texts));
        unsafe { give(count, found.len()) };
        Ok(bli_devices(found))
    };
    unsafe { guard(error, || create(out, list)) }
}

/// Describes one item of the list. `device` and `device_index` choose it in bli_model_options. `memory` is in bytes.
/// `problem` says why it cannot be used, and is empty if it can. The texts end in NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_devices_get(
    devices: *const bli_devices,
    item: usize,
    device: *mut bli_device,
    device_index: *mut u32,
    memory: *mut u64,
    name: *mut *const c_char,
    problem: *mut *const c_char,
) -> bli_status {
    guard_quietly(|| unsafe {
        let (found, texts) = handle(devices, "devices")?.0.get(item).ok_or_else(|| Error::argument("no such item"))?;
        give(device, found.kind as u32);
        give(device_index, found.index as u32);
        give(memory, found.memory);
        give(name, texts[0].as_ptr());
        give(problem, texts[1].as_ptr());
        Ok(())
    })
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn bli_devices_free(devices: *mut bli_devices) {
    unsafe { free(devices) }
}
