//! What each address answers. These serve the page alone, and are not an interface for programs.

use hyper::body::Bytes;
use hyper::{Method, StatusCode, Uri};
use serde::Deserialize;
use serde_json::{Value, json};
use sowlang::limits::REQUEST_BYTES;
use sowlang::text::read_text;
use sowlang::{Notation, Problem, Ruleset};

use super::file::Saving;
use super::jobs::{self, problems_json};
use super::server::Server;

const CSS: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

/// The scripts are served at the paths that they have under `src`, so that their imports can be checked.
const ASSETS: [(&str, &str, &str); 12] = [
    ("/", "text/html; charset=utf-8", include_str!("web/index.html")),
    ("/report/drawing/style.css", CSS, include_str!("../report/drawing/style.css")),
    ("/report/pages/page.css", CSS, include_str!("../report/pages/page.css")),
    ("/report/pages/viewer.js", SCRIPT, include_str!("../report/pages/viewer.js")),
    ("/workbench/web/workbench.css", CSS, include_str!("web/workbench.css")),
    ("/workbench/web/main.js", SCRIPT, include_str!("web/main.js")),
    ("/workbench/web/asking.js", SCRIPT, include_str!("web/asking.js")),
    ("/workbench/web/drafts.js", SCRIPT, include_str!("web/drafts.js")),
    ("/workbench/web/editor.js", SCRIPT, include_str!("web/editor.js")),
    ("/workbench/web/keeping.js", SCRIPT, include_str!("web/keeping.js")),
    ("/workbench/web/reports.js", SCRIPT, include_str!("web/reports.js")),
    ("/workbench/web/table.js", SCRIPT, include_str!("web/table.js")),
];

pub(super) struct Reply {
    pub(super) status: StatusCode,
    pub(super) kind: &'static str,
    pub(super) body: Bytes,
}

impl Reply {
    pub(super) fn json(status: StatusCode, body: impl Into<Bytes>) -> Reply {
        Reply { status, kind: "application/json", body: body.into() }
    }

    pub(super) fn refusal(status: StatusCode, reason: impl AsRef<str>) -> Reply {
        Reply::json(status, problems_json(&Problem::new(reason).into()).to_string())
    }
}

#[derive(Deserialize)]
struct Edits {
    /// A page may outlive its server, and meet one that was given another file.
    path: String,
    text: String,
    /// Of the file that they were made to.
    version: Option<String>,
}

pub(super) async fn answer(server: &Server, method: &Method, address: &Uri, body: Bytes) -> Reply {
    let path = address.path();
    if let Some(&(_, kind, text)) = ASSETS.iter().find(|it| it.0 == path && method == Method::GET) {
        return Reply { status: StatusCode::OK, kind, body: text.into() };
    }
    let workbench = &server.workbench;
    let name = path.strip_prefix("/api/").unwrap_or_default();
    let answer = match (method, name, &workbench.file) {
        (&Method::POST, job, _) if jobs::NAMES.contains(&job) => {
            return server.job(job, body).await;
        }
        (&Method::GET, "start", file) => Ok(json!({
            "has_file": file.is_some(), "game": workbench.game, "options": workbench.options,
            "keywords": sowlang::keywords().iter().filter(|word| word.len() > 1).collect::<Vec<_>>(), "largest": REQUEST_BYTES,
            "notations": Vec::from_iter(Notation::ALL.iter().map(|it| (it.about().0, it.about().2))),
        })),
        (_, "file", Some(_)) if address.query() != Some(&workbench.token) => {
            let reason = "to reach the file, open the whole address that `sow serve` last printed";
            return Reply::refusal(StatusCode::FORBIDDEN, reason);
        }
        (&Method::GET, "file", Some(file)) => file.read().map(|it| json!(it)),
        (&Method::POST, "file", Some(file)) => jobs::request(&body).and_then(|edits: Edits| {
            Ok(match file.save(&edits.path, &edits.text, edits.version.as_deref())? {
                Saving::Done(file) => json!({ "saved": true, "file": file }),
                Saving::Changed(file) => json!({ "saved": false, "file": file }),
            })
        }),
        (&Method::POST, "decode", _) => read_text(&body[..], REQUEST_BYTES)
            .map(Value::String)
            .map_err(|error| Problem::unreadable("that file", &error)),
        (&Method::POST, "game", _) => {
            let rules = jobs::request(&body).map(|name: String| Ruleset::built_in(&name));
            rules
                .and_then(|it| it.map(|it| it.text().into()).map_err(|it| it.problems()[0].clone()))
        }
        _ => return Reply::refusal(StatusCode::NOT_FOUND, "there is nothing at this address"),
    };
    match answer {
        Ok(value) => Reply::json(StatusCode::OK, value.to_string()),
        Err(problem) => Reply::json(
            StatusCode::UNPROCESSABLE_ENTITY,
            problems_json(&problem.into()).to_string(),
        ),
    }
}
