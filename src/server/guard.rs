//! Keeps other sites' pages, and names that were made to point here, away from the user's file.

use hyper::header::{CONTENT_TYPE, HOST, ORIGIN};
use hyper::{Method, Request};

/// Why a request is refused, if it is.
pub(super) fn objection<B>(request: &Request<B>, port: u16) -> Option<&'static str> {
    let all = |name: &str| {
        request.headers().get_all(name).into_iter().map(|it| it.to_str().unwrap_or("?"))
    };
    let is_own = |host: &str| {
        let (name, stated) = host.rsplit_once(':').unwrap_or((host, "80"));
        (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
            && stated == port.to_string()
    };
    let hosts: Vec<_> = all(HOST.as_str()).collect();
    let host = match hosts[..] {
        [host]
            if is_own(host) && request.uri().authority().is_none_or(|it| is_own(it.as_str())) =>
        {
            host
        }
        _ => return Some("the workbench answers only at the address that it printed"),
    };
    // A link from another site may open the page, which that site cannot then read.
    let is_visit = request.method() == Method::GET && request.uri().path() == "/";
    let is_foreign = all(ORIGIN.as_str())
        .any(|origin| origin.strip_prefix("http://") != Some(host))
        || !is_visit && all("sec-fetch-site").any(|site| !["same-origin", "none"].contains(&site));
    if is_foreign {
        return Some("the workbench answers only its own page");
    }
    // No form can send these types, and no script elsewhere can without asking first.
    let is_ours = |kind: &str| {
        let kind = kind.split(';').next().unwrap_or_default().trim();
        ["application/json", "application/octet-stream"].contains(&kind)
    };
    (request.method() == Method::POST && !all(CONTENT_TYPE.as_str()).any(is_ours))
        .then_some("the workbench takes only JSON")
}
