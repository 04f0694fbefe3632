// SPDX-License-Identifier: CC0-1.0
//! A generator that gives the crate the 48 bytes that the reference takes from `randombytes`.

use rand_core::{impls, CryptoRng, Error, RngCore};

pub struct Root(pub [u8; 48]);

impl Root {
    pub fn new(seed: &[u8]) -> Option<Self> {
        seed.try_into().ok().map(Root)
    }
}

impl RngCore for Root {
    fn next_u32(&mut self) -> u32 {
        impls::next_u32_via_fill(self)
    }

    fn next_u64(&mut self) -> u64 {
        impls::next_u64_via_fill(self)
    }

    /// Panics if the crate asks for anything but one root.
    fn fill_bytes(&mut self, target: &mut [u8]) {
        target.copy_from_slice(&self.0);
    }

    fn try_fill_bytes(&mut self, target: &mut [u8]) -> Result<(), Error> {
        self.fill_bytes(target);
        Ok(())
    }
}

impl CryptoRng for Root {}
