//! What each address answers. These serve the page alone, and are not an interface for programs.

use http_body_util::{Either, Full};
use hyper::body::Bytes;
use hyper::{Method, StatusCode, Uri};
use serde::Deserialize;
use serde_json::json;
use sowlang::Problem;
use sowlang::workbench::{read, refusal};

use super::Server;
use super::file::Saving;
use super::job::Job;

const CSS: &str = "text/css; charset=utf-8";
const JSON: &str = "application/json";
const SCRIPT: &str = "text/javascript; charset=utf-8";

/// Each file is served at the path that it has under `src`, so that its imports can be checked.
macro_rules! assets {
    ($($folder:literal: $($name:literal)*;)*) => {
        &[$($((concat!($folder, $name), include_str!(concat!("..", $folder, $name)))),*),*]
    };
}
const ASSETS: &[(&str, &str)] = assets! {
    "/report/": "drawing/style.css" "pages/page.css" "pages/viewer.js";
    "/workbench/web/": "workbench.css" "account.js" "asking.js" "assisting.js" "backup.js"
        "catalogue.js" "checking.js" "designing.js" "disk.js" "drafts.js"
        "editor.js" "files.js" "keeping.js" "links.js" "main.js" "migration.js"
        "options.js" "parts.js" "record.js" "running.js" "sentence.js" "served.js"
        "setup.js" "shelves.js" "simulating.js" "storage.js" "table.js" "tabs.js"
        "traits.js";
};
const PAGE: &str = include_str!("../workbench/web/index.html");

pub(super) type Content = Either<Full<Bytes>, Job>;

pub(super) struct Reply {
    pub(super) status: StatusCode,
    pub(super) kind: &'static str,
    pub(super) body: Content,
}

impl Reply {
    fn whole(status: StatusCode, kind: &'static str, body: impl Into<Bytes>) -> Reply {
        Reply { status, kind, body: Either::Left(Full::new(body.into())) }
    }

    pub(super) fn refusal(status: StatusCode, reason: impl AsRef<str>) -> Reply {
        Reply::whole(status, JSON, refusal(&Problem::new(reason).into()))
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
    if let Some(&(_, text)) = ASSETS.iter().find(|it| it.0 == path && method == Method::GET) {
        return Reply::whole(
            StatusCode::OK,
            if path.ends_with(".css") { CSS } else { SCRIPT },
            text,
        );
    }
    let workbench = &server.workbench;
    let name = path.strip_prefix("/api/").unwrap_or_default();
    let answer = match (method, name, &workbench.file) {
        (&Method::GET, ..) if path == "/" => {
            return Reply::whole(StatusCode::OK, "text/html; charset=utf-8", PAGE);
        }
        (&Method::GET, "start", file) => Ok(
            json!({ "has_file": file.is_some(), "game": workbench.game, "options": workbench.options }),
        ),
        (_, "file", Some(_)) if address.query() != Some(&workbench.token) => {
            let reason = "to reach the file, open the whole address that the server last printed";
            return Reply::refusal(StatusCode::FORBIDDEN, reason);
        }
        (&Method::GET, "file", Some(file)) => file.read().map(|it| json!(it)),
        (&Method::POST, "file", Some(file)) => read(&body).and_then(|edits: Edits| {
            Ok(match file.save(&edits.path, &edits.text, edits.version.as_deref())? {
                Saving::Done(file) => json!({ "saved": true, "file": file }),
                Saving::Changed(file) => json!({ "saved": false, "file": file }),
            })
        }),
        (&Method::POST, job, _) if !job.is_empty() => match Job::start(server, job, body).await {
            Ok(job) => {
                return Reply {
                    status: StatusCode::OK,
                    kind: "application/jsonl",
                    body: Either::Right(job),
                };
            }
            Err(error) => Err(Problem::new(format!("the work cannot be started: {error}"))),
        },
        _ => return Reply::refusal(StatusCode::NOT_FOUND, "there is nothing at this address"),
    };
    match answer {
        Ok(value) => Reply::whole(StatusCode::OK, JSON, json!({ "answer": value }).to_string()),
        Err(problem) => {
            Reply::whole(StatusCode::UNPROCESSABLE_ENTITY, JSON, refusal(&problem.into()))
        }
    }
}
