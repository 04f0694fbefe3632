//! Level I of the crate sqisign-rs behind NIST's signature interface, for `crosscheck --library`.
//! The variable FAULT plants a fault in this wrapper.
//!
//! SPDX-License-Identifier: CC0-1.0

mod root;

use std::slice;

use root::Root;
use sqisign_rs::{generate, Level1, PublicKey, Signature, SigningKey};

const PUBLIC_BYTES: usize = 83;
const SECRET_BYTES: usize = 270;
const SIGNATURE_BYTES: usize = 200;

fn has_fault(name: &str) -> bool {
    std::env::var("FAULT").is_ok_and(|fault| fault == name)
}

extern "C" {
    /// The caller supplies it, as NIST's test program and isokat do.
    fn randombytes(target: *mut u8, length: u64) -> i32;
}

/// Draws a root. With the named fault, only its first `kept` bytes are random.
unsafe fn draw(fault: &str, kept: usize) -> Root {
    let mut seed = [0; 48];
    randombytes(seed.as_mut_ptr(), 48);
    if has_fault(fault) {
        seed[kept..].fill(0);
    }
    Root::new(&seed).unwrap()
}

unsafe fn write(target: *mut u8, data: &[u8]) {
    target.copy_from(data.as_ptr(), data.len());
}

#[no_mangle]
pub unsafe extern "C" fn crypto_sign_keypair(pk: *mut u8, sk: *mut u8) -> i32 {
    let (public, secret) = generate::<Level1>(&mut draw("seed", 8));
    write(pk, &public.to_bytes());
    write(sk, &secret.to_bytes());
    0
}

#[no_mangle]
pub unsafe extern "C" fn crypto_sign(
    sm: *mut u8, smlen: *mut u64, m: *const u8, mlen: u64, sk: *const u8,
) -> i32 {
    let message = slice::from_raw_parts(m, mlen as usize);
    let signed = if has_fault("message") { &message[..message.len().min(256)] } else { message };
    let key = SigningKey::<Level1>::from_bytes(slice::from_raw_parts(sk, SECRET_BYTES));
    let Ok(signature) = key.and_then(|key| key.sign(signed, &mut draw("commitment", 0))) else { return -1 };
    write(sm, &[&signature.to_bytes()[..], message].concat());
    *smlen = SIGNATURE_BYTES as u64 + mlen;
    0
}

#[no_mangle]
pub unsafe extern "C" fn crypto_sign_open(
    m: *mut u8, mlen: *mut u64, sm: *const u8, smlen: u64, pk: *const u8,
) -> i32 {
    let signed = slice::from_raw_parts(sm, smlen as usize);
    let Some((signature, message)) = signed.split_at_checked(SIGNATURE_BYTES) else { return -1 };
    let mut signature = signature.to_vec();
    if has_fault("hint") {
        signature[SIGNATURE_BYTES - 1] &= 0x7f;
    }
    let verdict = PublicKey::<Level1>::from_bytes(slice::from_raw_parts(pk, PUBLIC_BYTES))
        .and_then(|key| key.verify(message, &Signature::from_bytes(&signature)?));
    if verdict.is_err() {
        return -1;
    }
    write(m, message);
    *mlen = message.len() as u64;
    0
}
