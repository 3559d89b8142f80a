//! The choice of instruction set.

use crate::error::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Set {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2,
    #[cfg(target_arch = "x86_64")]
    Avx512,
    #[cfg(target_arch = "aarch64")]
    Neon,
}

/// An instruction set that this processor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Isa(Set);

impl Isa {
    pub const PORTABLE: Self = Self(Set::Portable);

    /// Slowest first.
    pub fn available() -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        use std::arch::is_x86_feature_detected as has;
        let sets = [
            (Set::Portable, true),
            #[cfg(target_arch = "x86_64")]
            (Set::Avx2, has!("avx2") && has!("fma") && has!("f16c")),
            #[cfg(target_arch = "x86_64")]
            (Set::Avx512, has!("avx512f") && has!("avx512bw") && has!("avx512vnni")),
            #[cfg(target_arch = "aarch64")]
            (Set::Neon, std::arch::is_aarch64_feature_detected!("dotprod")),
        ];
        sets.into_iter().filter(|&(_, present)| present).map(|(set, _)| Self(set)).collect()
    }

    pub fn best() -> Self {
        Self::available().pop().unwrap_or(Self::PORTABLE)
    }

    /// The set that `BLI_CPU` names, or else the best.
    pub fn chosen() -> Result<Self> {
        let Some(wanted) = std::env::var_os("BLI_CPU").filter(|name| !name.is_empty()) else { return Ok(Self::best()) };
        let available = Self::available();
        available.iter().copied().find(|isa| wanted == isa.name()).ok_or_else(|| {
            let names: Vec<_> = available.iter().map(|isa| isa.name()).collect();
            Error::argument(format!("BLI_CPU is {}, but this processor offers {}", wanted.display(), names.join(", ")))
        })
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Set::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Set::Avx2 => "avx2",
            #[cfg(target_arch = "x86_64")]
            Set::Avx512 => "avx512",
            #[cfg(target_arch = "aarch64")]
            Set::Neon => "neon",
        }
    }

    pub(super) fn is_unproven(self) -> bool {
        self.name() == "neon"
    }

    pub(super) fn set(self) -> Set {
        self.0
    }
}
