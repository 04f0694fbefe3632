// SPDX-License-Identifier: CC0-1.0
//! Answers isokat's JSON lines with the crates sqisign-rs and sqisign-verify.
//! It also answers the lines {"work", "inputs"} of `make bench`.

use std::io::{self, BufRead};

use base64::{engine::general_purpose::STANDARD, Engine};
use cpu_time::ProcessTime;
use rand_chacha::ChaCha20Rng;
use rand_core::SeedableRng;
use serde_json::{json, Value};
use sqisign_rs::{generate, SigningKey, SigningLevel};
use sqisign_verify::{Level1, Level3, Level5, PublicKey, Signature};

fn verify<L: SigningLevel>(public: &[u8], message: &[u8], signature: &[u8]) -> bool {
    match (PublicKey::<L>::from_bytes(public), Signature::<L>::from_bytes(signature)) {
        (Ok(public), Ok(signature)) => public.verify(message, &signature).is_ok(),
        _ => false,
    }
}

fn generator(seed: &[u8]) -> ChaCha20Rng {
    let mut key = [0; 32];
    for (index, byte) in seed.iter().enumerate() {
        key[index % 32] ^= byte;
    }
    ChaCha20Rng::from_seed(key)
}

fn answer<L: SigningLevel>(request: &Value) -> Value {
    if let Some(inputs) = request["inputs"].as_array() {
        return time::<L>(inputs);
    }
    let bytes = |name: &str| hex::decode(request["input"][name].as_str().unwrap_or("")).unwrap();
    match request["op"].as_str() {
        Some("verify") => {
            let valid = verify::<L>(&bytes("public"), &bytes("message"), &bytes("signature"));
            json!({"output": {"valid": valid}})
        }
        Some("keygen") => {
            let (public, secret) = generate::<L>(&mut generator(&bytes("seed")));
            let (secret, public) = (hex::encode(&*secret.to_bytes()), hex::encode(public.to_bytes()));
            json!({"output": {"secret": secret, "public": public}})
        }
        Some("sign") => SigningKey::<L>::from_bytes(&bytes("secret"))
            .and_then(|key| key.sign(&bytes("message"), &mut generator(&bytes("seed"))))
            .map(|signature| json!({"output": {"signature": hex::encode(signature.to_bytes())}}))
            .unwrap_or_else(|error| json!({"refused": format!("{error:?}")})),
        _ => json!({"unsupported": true}),
    }
}

/// The inputs are a key, a message and a signature, over and over.
fn time<L: SigningLevel>(inputs: &[Value]) -> Value {
    let inputs: Vec<_> = inputs.iter().map(|x| STANDARD.decode(x.as_str().unwrap()).unwrap()).collect();
    let start = ProcessTime::now();
    let verdicts: Vec<_> = inputs.chunks(3).map(|x| verify::<L>(&x[0], &x[1], &x[2])).collect();
    let seconds = start.elapsed().as_secs_f64();
    let outputs: Vec<_> = verdicts.iter().map(|&valid| STANDARD.encode([valid as u8])).collect();
    json!({"seconds": seconds, "outputs": outputs})
}

fn main() {
    for line in io::stdin().lock().lines() {
        let request: Value = serde_json::from_str(&line.unwrap()).unwrap();
        let mut reply = match request["set"].as_str().or(request["work"].as_str()) {
            Some("sqisign-1") => answer::<Level1>(&request),
            Some("sqisign-3") => answer::<Level3>(&request),
            Some("sqisign-5") => answer::<Level5>(&request),
            _ if request["op"] == "hello" => json!({"output": {
                "name": "sqisign-rs 0.6.1",
                "sets": ["sqisign-1", "sqisign-3", "sqisign-5"],
                "ops": ["keygen", "sign", "verify"],
            }}),
            _ => json!({"unsupported": true}),
        };
        reply["id"] = request["id"].clone();
        println!("{reply}");
    }
}
