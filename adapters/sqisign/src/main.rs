// SPDX-License-Identifier: CC0-1.0
//! Answers isokat's JSON lines with the crates sqisign-rs and sqisign-verify.
//! It also answers the lines {"work", "inputs"} of `make bench`.

mod root;

use std::io::{self, BufRead};

use base64::{engine::general_purpose::STANDARD, Engine};
use cpu_time::ProcessTime;
use root::Root;
use serde_json::{json, Value};
use sqisign_rs::{generate, SigningKey, SigningLevel};
use sqisign_verify::{Level1, Level3, Level5, PublicKey, Signature};

fn verify<L: SigningLevel>(public: &[u8], message: &[u8], signature: &[u8]) -> bool {
    match (PublicKey::<L>::from_bytes(public), Signature::<L>::from_bytes(signature)) {
        (Ok(public), Ok(signature)) => public.verify(message, &signature).is_ok(),
        _ => false,
    }
}

fn answer<L: SigningLevel>(request: &Value) -> Value {
    if let (Some(work), Some(inputs)) = (request["work"].as_str(), request["inputs"].as_array()) {
        return time::<L>(work, inputs);
    }
    let bytes = |name: &str| hex::decode(request["input"][name].as_str().unwrap_or("")).unwrap();
    match (request["op"].as_str(), Root::new(&bytes("seed"))) {
        (Some("verify"), _) => {
            let valid = verify::<L>(&bytes("public"), &bytes("message"), &bytes("signature"));
            json!({"output": {"valid": valid}})
        }
        (Some("keygen"), Some(mut root)) => {
            let (public, secret) = generate::<L>(&mut root);
            let (secret, public) = (hex::encode(&*secret.to_bytes()), hex::encode(public.to_bytes()));
            json!({"output": {"secret": secret, "public": public}})
        }
        (Some("sign"), Some(mut root)) => SigningKey::<L>::from_bytes(&bytes("secret"))
            .and_then(|key| key.sign(&bytes("message"), &mut root))
            .map(|signature| json!({"output": {"signature": hex::encode(signature.to_bytes())}}))
            .unwrap_or_else(|error| json!({"refused": format!("{error:?}")})),
        _ => json!({"unsupported": true}),
    }
}

/// The inputs are roots for keygen; a secret, then messages and roots, for sign; and otherwise
/// a key, a message and a signature, over and over.
fn time<L: SigningLevel>(work: &str, inputs: &[Value]) -> Value {
    let inputs: Vec<_> = inputs.iter().map(|x| STANDARD.decode(x.as_str().unwrap()).unwrap()).collect();
    let key = work.ends_with("sign").then(|| SigningKey::<L>::from_bytes(&inputs[0]).unwrap());
    let root = |bytes: &[u8]| Root::new(bytes).unwrap();
    let start = ProcessTime::now();
    let outputs: Vec<Vec<u8>> = if let Some(key) = key {
        let sign = |x: &[Vec<u8>]| key.sign(&x[0], &mut root(&x[1])).unwrap().to_bytes().to_vec();
        inputs[1..].chunks(2).map(sign).collect()
    } else if work.ends_with("keygen") {
        inputs.iter().map(|x| generate::<L>(&mut root(x)).1.to_bytes().to_vec()).collect()
    } else {
        inputs.chunks(3).map(|x| vec![verify::<L>(&x[0], &x[1], &x[2]) as u8]).collect()
    };
    let seconds = start.elapsed().as_secs_f64();
    let outputs: Vec<_> = outputs.iter().map(|x| STANDARD.encode(x)).collect();
    json!({"seconds": seconds, "outputs": outputs})
}

fn main() {
    for line in io::stdin().lock().lines() {
        let request: Value = serde_json::from_str(&line.unwrap()).unwrap();
        let name = request["set"].as_str().or(request["work"].as_str());
        let mut reply = match name.and_then(|name| name.split(' ').next()) {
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
