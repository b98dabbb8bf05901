//! Hashed words for embeddings, so that a vector search still finds the text that shares words
//! with its query.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

const USUAL_SIZE: u64 = 1536;
const MAX_SIZE: u64 = 8192;

pub fn answer(request: &Value) -> Value {
    let size = request["dimensions"].as_u64().unwrap_or(USUAL_SIZE).clamp(1, MAX_SIZE);
    let inputs = match request["input"].as_array() {
        // A list of numbers is one text, in tokens.
        Some(list) if !list.first().is_some_and(Value::is_number) => list.as_slice(),
        _ => std::slice::from_ref(&request["input"]),
    };
    let entry = |(index, input): (usize, &Value)| {
        let vector = embed(&input.to_string(), size);
        let embedding: Value = if request["encoding_format"] == "base64" {
            let bytes: Vec<u8> = vector.into_iter().flat_map(f32::to_le_bytes).collect();
            BASE64_STANDARD.encode(bytes).into()
        } else {
            vector.into()
        };
        json!({"object": "embedding", "index": index, "embedding": embedding})
    };
    let data: Value = inputs.iter().enumerate().map(entry).collect();
    let usage = json!({"prompt_tokens": 1, "total_tokens": 1});
    json!({"object": "list", "model": request["model"], "data": data, "usage": usage})
}

fn embed(text: &str, size: u64) -> Vec<f32> {
    let (text, mut vector) = (text.to_lowercase(), vec![0f32; size as usize]);
    for word in text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        let place = BuildHasherDefault::<DefaultHasher>::new().hash_one(word) % size;
        vector[place as usize] = 1.0;
    }
    let length = vector.iter().sum::<f32>().sqrt().max(1.0);
    vector.into_iter().map(|part| part / length).collect()
}
