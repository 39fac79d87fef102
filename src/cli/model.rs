//! Asks a language model's server for suggestions. Nothing is sent unless the user names one.

use std::time::Duration;

use clap::Args;
use serde_json::Value;

use super::output::{Console, Verdict};
use crate::diagnostic::Problem;
use crate::limits;
use crate::reader::model;
use crate::text::words::quoted;
use crate::verify::account::Account;
use crate::verify::claims_file::Advice;

/// After so many failures in a row, the server is asked no more.
const PATIENCE: usize = 3;

#[derive(Args)]
pub(super) struct Model {
    /// Also send the open sentences to this OpenAI-compatible server for suggestions, as in http://localhost:11434
    #[arg(long, value_name = "URL")]
    model: Option<String>,
    /// Which of the server's models to ask [default: the first that it lists]
    #[arg(long, value_name = "NAME", requires = "model")]
    model_name: Option<String>,
    /// Seconds to wait for one answer
    #[arg(long, value_name = "SECONDS", default_value_t = 600, requires = "model", value_parser = clap::value_parser!(u64).range(1..=86_400))]
    model_timeout: u64,
}

struct Server {
    agent: ureq::Agent,
    /// Up to and including `/v1`.
    root: String,
}

impl Server {
    fn new(url: &str, seconds: u64) -> Result<Server, Problem> {
        if !url.starts_with("http://") {
            let help = "name a server of your own, as in http://localhost:11434";
            return Err(
                Problem::new(format!("{} is not an http:// address", quoted(url))).with_help(help)
            );
        }
        let url = url.trim_end_matches('/').trim_end_matches("/chat/completions");
        let root = if url.ends_with("/v1") { url.into() } else { format!("{url}/v1") };
        // The text goes to the server that was named, and by no proxy or redirection to another.
        let config =
            ureq::Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false);
        Ok(Server {
            agent: config.timeout_global(Some(Duration::from_secs(seconds))).build().into(),
            root,
        })
    }

    fn ask(&self, path: &str, question: Option<&Value>) -> Result<Value, String> {
        let url = format!("{}/{path}", self.root);
        let reply = match question {
            Some(body) => {
                self.agent.post(&url).content_type("application/json").send(body.to_string())
            }
            None => self.agent.get(&url).call(),
        };
        let in_words = |error| match error {
            ureq::Error::Timeout(_) => "it took longer than --model-timeout allows".into(),
            error => error.to_string(),
        };
        let mut reply = reply.map_err(in_words)?;
        let body = reply
            .body_mut()
            .with_config()
            .limit(limits::REPLY_BYTES)
            .read_to_vec()
            .map_err(in_words)?;
        let json = serde_json::from_slice::<Value>(&body);
        if !reply.status().is_success() {
            let said = json.ok().and_then(|it| {
                Some(format!(
                    ": {:.200}",
                    it["error"]["message"].as_str().or(it["error"].as_str())?
                ))
            });
            return Err(format!("it answered {}{}", reply.status(), said.unwrap_or_default()));
        }
        json.map_err(|_| "its reply is not JSON".into())
    }
}

impl Model {
    /// What was had is kept if the server fails.
    pub(super) fn advise(
        &self,
        account: &Account,
        console: &mut Console,
    ) -> Result<Advice, Problem> {
        let Some(url) = &self.model else { return Ok(Advice::default()) };
        let server = Server::new(url, self.model_timeout)?;
        // llama.cpp takes any name, so a server that lists none is still asked.
        let listed =
            || Some(server.ask("models", None).ok()?["data"][0]["id"].as_str()?.to_string());
        let name = self.model_name.clone().or_else(listed).unwrap_or("default".into());
        let sentences = &account.prose.sentences;
        let open: Vec<_> = (0..sentences.len())
            .filter(|&at| sentences[at].1.is_open() && !account.is_spoken_for[at])
            .collect();
        let (mut advice, mut failures) = (vec![Vec::new(); sentences.len()], 0);
        let progress = indicatif::ProgressBar::new(open.len() as u64);
        for at in progress.wrap_iter(open.into_iter()) {
            let sentence = &sentences[at].0;
            let reply =
                server.ask("chat/completions", Some(&model::question(&name, &sentence.text)));
            match reply.and_then(|it| {
                model::answer(&it).ok_or("its answer is not in the vocabulary".into())
            }) {
                Ok(statements) => (advice[at], failures) = (statements, 0),
                Err(why) => {
                    failures += 1;
                    let message = format!(
                        "{url} gave no suggestion for the sentence on line {}: {why}",
                        sentence.line
                    );
                    let help = if failures == PATIENCE {
                        "it is asked about no further sentence"
                    } else {
                        ""
                    };
                    progress.suspend(|| console.report(&Problem::new(message).with_help(help)));
                    console.note(Verdict::Unreadable);
                    if failures == PATIENCE {
                        break;
                    }
                }
            }
        }
        progress.finish_and_clear();
        let shown = name
            .rsplit('/')
            .next()
            .unwrap_or_default()
            .chars()
            .filter(|c| c.is_alphanumeric() || "-_.:".contains(*c));
        Ok(Advice { model: shown.take(60).collect(), suggestions: advice })
    }
}
