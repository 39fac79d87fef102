//! Asks a language model's server for suggestions. Nothing is sent unless the user names one.

use std::time::Duration;

use clap::Args;
use serde_json::Value;
use sowlang::text::quoted;
use sowlang::{Account, Advice, Error, Problem, limits};

use super::progress::Bar;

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
    pub(super) fn advise(&self, account: &Account) -> Result<Advice, Error> {
        let Some(url) = &self.model else { return Ok(Advice::default()) };
        let server = Server::new(url, self.model_timeout)?;
        // llama.cpp takes any name, so a server that lists none is still asked.
        let listed =
            || Some(server.ask("models", None).ok()?["data"][0]["id"].as_str()?.to_string());
        let name = self.model_name.clone().or_else(listed).unwrap_or("default".into());
        let send = |question: &Value| server.ask("chat/completions", Some(question));
        sowlang::advise(account, (url, &name), send, &Bar::new())
    }
}
