//! A skeleton of an isokat adapter in Rust. Replace the module `library` and the hello.
//!
//!     cargo build --release && isokat crosscheck csidh-toy -- target/release/isokat-adapter
//!
//! Copy it freely. SPDX-License-Identifier: CC0-1.0

use serde_json::{json, Value};
use std::io::{self, BufRead, Write};

/// Stands in for your crate: it validates keys over F_419 by counting points.
mod library {
    const P: u64 = 419;

    pub fn validate(public: &[u8]) -> bool {
        let Ok(bytes) = public.try_into() else {
            return false;
        };
        let a = u64::from(u16::from_le_bytes(bytes));
        let roots = |c: u64| (0..P).filter(|y| y * y % P == c).count() as u64;
        let affine_points = || (0..P).map(|x| roots(x * (x * x + a * x + 1) % P));
        a < P && a * a % P != 4 && affine_points().sum::<u64>() == P
    }
}

fn answer(request: &Value) -> Value {
    let key = |name: &str| {
        let text = request["input"][name].as_str().unwrap_or_default();
        hex::decode(text).unwrap_or_default()
    };
    match request["op"].as_str() {
        Some("hello") => json!({"output": {
            "name": "Rust skeleton",
            "sets": ["csidh-toy"],
            "ops": ["validate"],
            "encoding": "sibc",
        }}),
        Some("validate") => json!({"output": {"valid": library::validate(&key("A"))}}),
        // For an action, list it in the hello and read key("A") and key("exponents"). Reply with
        // {"output": {"A": hex}}, or with {"refused": why} for an invalid key.
        _ => json!({"unsupported": true}),
    }
}

fn main() -> io::Result<()> {
    let mut replies = io::stdout().lock();
    for line in io::stdin().lock().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        let mut reply = answer(&request);
        reply["id"] = request["id"].clone();
        writeln!(replies, "{reply}")?;
        replies.flush()?;
    }
    Ok(())
}
