//! The work that the page in `web/` asks for, whether of `sow serve` or of a web worker.
//!
//! JSON comes in and goes out, and no file is read or written. It serves that page alone, and is no
//! part of the library's interface.

mod accounts;
mod catalogue;
mod playing;
mod records;
mod rules;
mod simulating;
#[cfg(test)]
mod tests;
mod traits;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::analysis::progress::Progress;
use crate::diagnostic::{Error, Problem};
use crate::limits::REQUEST_BYTES;
use crate::records::notation::Notation;
use crate::text::decode::read_text;
use crate::text::words::as_sentence;

type Answer = Result<Value, Error>;

/// Does a job. It sends lines of JSON: any number with a `percent`, and then its `answer` or its `problems`.
pub fn work(job: &str, request: &[u8], send: &(dyn Fn(&str) + Sync)) {
    let progress = Percent { send, all: 0.into(), done: 0.into() };
    match answer(job, request, &progress) {
        Ok(answer) => send(&json!({ "answer": answer }).to_string()),
        Err(error) => send(&refusal(&error)),
    }
}

fn answer(job: &str, body: &[u8], progress: &dyn Progress) -> Answer {
    match job {
        "about" => Ok(about()),
        "decode" => Ok(read_text(body, REQUEST_BYTES)
            .map_err(|it| Problem::unreadable("that file", &it))?
            .into()),
        "sample" => Ok(sample(&read::<String>(body)?)),
        "load" => Ok(rules::load(&read(body)?)),
        "check" => rules::check(&read(body)?),
        "assist" => rules::assist(&read(body)?),
        "explain" => rules::explain(&read(body)?),
        "play" => playing::play(&read(body)?),
        "think" => playing::think(&read(body)?),
        "example" => playing::example(&read(body)?),
        "game" => catalogue::game(&read::<String>(body)?),

        "boards" => catalogue::boards(&read::<Vec<_>>(body)?),
        "games" => catalogue::games(&read::<Vec<_>>(body)?, progress),
        "compare" => catalogue::compare(&read::<Vec<_>>(body)?),
        "traits" => Ok(traits::search(&read::<String>(body)?)),
        "fill" => traits::fill(&read(body)?),
        "try" => traits::try_out(&read(body)?),
        "verify" => accounts::verify(&read(body)?),
        "gloss" => accounts::gloss(&read(body)?),
        "credit" => accounts::credit(&read(body)?),
        "match" => accounts::nearest(&read(body)?, progress),
        "draft" => accounts::draft(&read(body)?),
        "replay" => records::replay(&read(body)?, progress),
        "correct" => records::correct(&read(body)?),
        "simulate" => simulating::simulate(&read(body)?, progress),
        _ => Err(Problem::new("the workbench has no such job").into()),
    }
}

fn about() -> Value {
    json!({
        "keywords": Vec::from_iter(crate::syntax::keywords().iter().filter(|word| word.len() > 1)),
        "notations": Vec::from_iter(Notation::ALL.iter().map(|it| (it.about().0, it.about().2))),
        "games": Vec::from_iter(crate::catalogue::catalogue()),
        "largest": REQUEST_BYTES,
    })
}

/// An account or a record, for a newcomer who has none at hand.
fn sample(kind: &str) -> Value {
    match kind {
        "account" => {
            json!({ "name": "uril.txt", "text": include_str!("../../docs/examples/uril.txt") })
        }
        _ => {
            json!({ "name": "slip.csv", "text": concat!("[Variant \"Oware\"]\n", include_str!("../../docs/records/slip.csv")) })
        }
    }
}

/// The JSON of a request.
pub fn read<T: DeserializeOwned>(body: &[u8]) -> Result<T, Problem> {
    serde_json::from_slice(body).map_err(|error| {
        let reason: String = error.to_string().chars().take(200).collect();
        Problem::new(format!("the request cannot be read: {reason}"))
    })
}

/// The line that tells why a job was not done.
pub fn refusal(error: &Error) -> String {
    json!({ "problems": shown(error.problems()) }).to_string()
}

/// Problems, with their messages as sentences.
fn shown(problems: &[Problem]) -> Vec<Value> {
    problems.iter().map(|it| json!(it.clone().reworded(&as_sentence(&it.to_string())))).collect()
}

struct Percent<'a> {
    send: &'a (dyn Fn(&str) + Sync),
    all: AtomicU64,
    done: AtomicU64,
}

impl Progress for Percent<'_> {
    fn expect(&self, parts: u64) {
        self.all.store(parts, Relaxed);
        self.done.store(0, Relaxed);
    }

    fn advance(&self, parts: u64) {
        let percent = |done: u64| done.saturating_mul(100) / self.all.load(Relaxed).max(1);
        let before = self.done.fetch_add(parts, Relaxed);
        if before == 0 || percent(before + parts) > percent(before) {
            (self.send)(&json!({ "percent": percent(before + parts) }).to_string());
        }
    }
}
