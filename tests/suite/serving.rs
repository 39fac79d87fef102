//! `sow serve`, over a plain socket. tests/browser tries its page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::support::{files, read, sow};

struct Workbench {
    process: Child,
    host: String,
    query: String,
}

impl Drop for Workbench {
    fn drop(&mut self) {
        self.process.kill().unwrap();
        self.process.wait().unwrap();
    }
}

impl Workbench {
    fn start(arguments: &[&str]) -> Workbench {
        let mut command = Command::new(env!("CARGO_BIN_EXE_sow"));
        command.args(["serve", "--json", "--port", "0"]).args(arguments).stdout(Stdio::piped());
        let (mut process, mut line) = (command.spawn().unwrap(), String::new());
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let url = serde_json::from_str::<Value>(&line).unwrap()["url"].clone();
        let parts: Vec<_> = url.as_str().unwrap().split('/').collect();
        Workbench { process, host: parts[2].into(), query: parts[3].into() }
    }

    /// `head` has the first line and the headers, with HOST for the server's own.
    fn raw(&self, head: &str, body: &str) -> (u16, String) {
        let (mut stream, mut answer) = (TcpStream::connect(&self.host).unwrap(), Vec::new());
        let head = head.replace("HOST", &self.host).replace('\n', "\r\n");
        // A refusal may come, and the connection close, before all is sent.
        let _ = stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes());
        let _ = stream.read_to_end(&mut answer);
        let answer = String::from_utf8(answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.into())
    }

    fn get(&self, path: &str) -> (u16, String) {
        self.raw(&format!("GET {path}{} HTTP/1.1\nHost: HOST", self.query), "")
    }

    /// In HTTP 1.0, whose answers do not come in chunks.
    fn post(&self, name: &str, request: Value) -> (u16, Value) {
        let body = request.to_string();
        let head = format!(
            "POST /api/{name}{} HTTP/1.0\nHost: HOST\nOrigin: http://HOST\nContent-Type: application/json\nContent-Length: {}",
            self.query,
            body.len()
        );
        let (status, answer) = self.raw(&head, &body);
        let mut last: Value = serde_json::from_str(answer.lines().last().unwrap()).unwrap();
        (status, last.get_mut("answer").map(Value::take).unwrap_or(last))
    }

    fn file(&self) -> Value {
        serde_json::from_str::<Value>(&self.get("/api/file").1).unwrap()["answer"].take()
    }

    fn save(&self, seen: &Value, text: &str) -> Value {
        self.post("file", json!({ "path": seen["path"], "version": seen["version"], "text": text }))
            .1
    }
}

#[test]
fn it_listens_on_loopback_and_serves_only_its_own_files() {
    let bench = Workbench::start(&[]);
    assert!(bench.host.starts_with("127.0.0.1:"));
    assert!(bench.get("/").1.contains("<title>sow workbench"));
    for script in files("src/workbench/web", &["js", "css"]) {
        assert_eq!(
            bench.get(&script.to_str().unwrap()[3..].replace('\\', "/")),
            (200, read(script))
        );
    }
    for path in
        ["/Cargo.toml", "/pages/../../Cargo.toml", "/pages/mod.rs", "/api/file", "/api/check"]
    {
        assert_eq!(bench.get(path).0, 404, "{path}");
    }
}

#[test]
fn other_hosts_and_origins_are_refused() {
    let bench = Workbench::start(&[]);
    let port = bench.host.split(':').nth(1).unwrap();
    let status = |headers: &str| {
        let head = format!("POST /api/game HTTP/1.1\nContent-Length: 6\n{headers}");
        bench
            .raw(
                &head.replace("PORT", port).replace("JSON", "Content-Type: application/json"),
                "\"uril\"",
            )
            .0
    };
    assert_eq!(status("Host: HOST\nJSON"), 200);
    assert_eq!(status("Host: localhost:PORT\nOrigin: http://localhost:PORT\nJSON"), 200);
    for headers in [
        "JSON",
        "Host: example.invalid:PORT\nJSON",
        "Host: localhost.example.invalid:PORT\nJSON",
        "Host: 127.0.0.1\nJSON",
        "Host: HOST\nHost: example.invalid\nJSON",
        "Host: HOST\nOrigin: http://example.invalid\nJSON",
        "Host: HOST\nOrigin: http://127.0.0.1:1\nJSON",
        "Host: HOST\nOrigin: null\nJSON",
        "Host: HOST\nSec-Fetch-Site: same-site\nJSON",
        "Host: HOST\nContent-Type: text/plain",
        "Host: HOST",
    ] {
        assert_eq!(status(headers), 403, "{headers}");
    }
    assert_eq!(bench.raw("GET / HTTP/1.1\nHost: example.invalid", "").0, 403);
}

#[test]
fn the_file_is_reached_only_with_the_token_that_was_printed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.sow");
    std::fs::write(&path, "# private\n").unwrap();
    let [mut bench, other] = [(); 2].map(|()| Workbench::start(&[path.to_str().unwrap()]));
    let seen = bench.file();
    assert_eq!(seen["text"], "# private\n");
    for query in ["", "?token=", &other.query] {
        bench.query = query.into();
        assert_eq!((bench.get("/api/file").0, bench.get("/").0), (403, 200));
        assert_eq!(bench.save(&seen, "# theirs\n")["saved"], Value::Null);
        assert_eq!(read(&path), "# private\n");
    }
}

#[test]
fn pasted_rules_cannot_extend_a_file() {
    let bench = Workbench::start(&[]);
    let whole = std::fs::canonicalize("rulesets/uril.sow").unwrap();
    for path in
        ["rulesets/uril.sow", "./uril", "Cargo.toml", &whole.to_str().unwrap().replace('\\', "/")]
    {
        let request = json!({ "rules": format!("game \"x\"\nextends \"{path}\"") });
        assert!(bench.post("play", request).1["problems"].is_array(), "{path}");
    }
    assert!(bench.post("game", json!("rulesets/uril.sow")).1["problems"].is_array());
    assert_eq!(
        bench.post("play", json!({ "rules": "game \"x\"\nextends \"uril\"" })).1["plies"],
        0
    );
}

#[test]
fn a_request_is_bounded_in_size_and_time_and_the_server_lives_on() {
    let bench = Workbench::start(&["--time", "1"]);
    let head = "POST /api/check HTTP/1.1\nHost: HOST\nContent-Type: application/json";
    assert_eq!(bench.raw(&format!("{head}\nContent-Length: 5000000"), "").0, 413);
    let chunks = format!("100000\r\n{}\r\n", " ".repeat(1 << 20)).repeat(4) + "1\r\n \r\n";
    assert_eq!(bench.raw(&format!("{head}\nTransfer-Encoding: chunked"), &chunks).0, 413);
    assert_eq!(bench.raw(&format!("{head}\nContent-Length: 5"), "{").0, 408);
    let request = json!({
        "rules": read("rulesets/uril.sow"), "games": "1000000000000", "south": "random", "north": "random",
        "random_plies": "0",
    });
    let (_, answer) = bench.post("simulate", request);
    assert!(answer.to_string().contains("stopped after 1 second"), "{answer}");
    assert_eq!(bench.get("/").0, 200);
}

#[test]
fn a_save_never_replaces_what_the_page_has_not_seen() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.sow");
    let bench = Workbench::start(&[path.to_str().unwrap()]);
    let absent = bench.file();
    assert!(!path.exists() && absent["version"].is_null());
    assert_eq!(bench.save(&json!({ "path": "other.sow" }), "# astray\n")["saved"], false);
    let first = bench.save(&absent, "# one\n");
    assert_eq!((&first["saved"], &*read(&path)), (&json!(true), "# one\n"));

    std::fs::write(&path, b"# caf\xe9\r\n").unwrap();
    for stale in [&absent, &first["file"]] {
        let refused = bench.save(stale, "# two\n");
        assert_eq!(
            (&refused["saved"], &refused["file"]["text"]),
            (&json!(false), &json!("# café\n"))
        );
    }
    bench.save(&bench.file(), "# café\n# two\n");
    assert_eq!(read(&path), "# café\r\n# two\r\n");
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
    assert_eq!(bench.save(&bench.file(), "# \u{200f}\n")["file"]["text"], "# \u{200f}\n");

    #[cfg(unix)]
    {
        let (seen, other) = (bench.file(), folder.path().join("other.sow"));
        std::fs::rename(&path, &other).unwrap();
        std::os::unix::fs::symlink(&other, &path).unwrap();
        assert!(
            bench.save(&seen, "# three\n")["problems"].is_array()
                && bench.get("/api/file").0 == 422
        );
        assert!(!read(other).contains("three"));
    }
}

#[test]
fn what_cannot_be_served_is_refused_at_once() {
    let bench = Workbench::start(&[]);
    let taken = bench.host.split(':').nth(1).unwrap();
    let cases: [(&[&str], _); 4] = [
        (&["--port", taken], "--port"),
        (&["nowhere/mine.sow"], "no such folder"),
        (&["src"], "not an ordinary file"),
        (&["urill"], "did you mean `uril`"),
    ];
    for (arguments, reason) in cases {
        let output = sow(&[&["serve"], arguments].concat());
        assert!(output.code == 2 && output.err.contains(reason), "{}", output.all());
    }
}
