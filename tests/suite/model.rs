//! `sow claims --model`, against a scripted server.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::glossing::Desk;

const ACCOUNT: &str = "2x6 board. Cada hoyo tiene cuatro semillas. Se siembra hacia la derecha. Gana el mejor. Nadie pasa.";

enum Reply {
    Http(&'static str, String),
    Silence,
}

type Failure = fn() -> Reply;

struct Server {
    url: String,
    questions: Arc<Mutex<Vec<Value>>>,
}

/// Lists one model, and gives these replies in turn to whatever else is asked.
fn serve(script: Vec<Reply>) -> Server {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let server = Server {
        url: format!("http://{}", listener.local_addr().unwrap()),
        questions: Arc::default(),
    };
    let (questions, mut script, mut held) =
        (server.questions.clone(), script.into_iter(), Vec::new());
    std::thread::spawn(move || {
        for stream in listener.incoming() {
            let mut reader = BufReader::new(stream.unwrap());
            let head: Vec<_> = reader
                .by_ref()
                .lines()
                .map(Result::unwrap)
                .take_while(|it| !it.is_empty())
                .collect();
            let length = head
                .iter()
                .find_map(|it| it.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
            let mut body = vec![0; length.unwrap_or(0)];
            reader.read_exact(&mut body).unwrap();
            let reply = match head[0].as_str() {
                "GET /v1/models HTTP/1.1" => {
                    Reply::Http("200 OK", json!({"data": [{"id": "tiny\n"}]}).to_string())
                }
                "POST /v1/chat/completions HTTP/1.1" => {
                    questions.lock().unwrap().push(serde_json::from_slice(&body).unwrap());
                    script.next().unwrap()
                }
                other => panic!("{other}"),
            };
            let Reply::Http(status, body) = reply else {
                held.push(reader);
                continue;
            };
            let reply = format!(
                "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
                body.len()
            );
            // The client may hang up on a flood.
            let _ = reader.get_mut().write_all(reply.as_bytes());
        }
    });
    server
}

fn saying(content: impl ToString) -> Reply {
    Reply::Http(
        "200 OK",
        json!({"choices": [{"message": {"content": content.to_string()}}]}).to_string(),
    )
}

fn four_seeds() -> Reply {
    saying(json!({"traits": [{"_rule": "Each pit starts with {counts} seeds.", "counts": "4"}]}))
}

const SUGGESTED: &str =
    "  # means \"Each pit starts with 4 seeds.\"  # suggested by the model tiny\n";

#[test]
fn its_answers_are_marked_suggestions_and_no_verdict() {
    let nothing = || saying(json!({"traits": []}));
    let (server, desk) =
        (serve(vec![four_seeds(), nothing(), nothing(), nothing()]), Desk::new(ACCOUNT, None));
    let output = desk.run(&["claims"], &["--update", "--model", &server.url], "");
    assert!(output.code == 0 && desk.claims().contains(SUGGESTED), "{}", output.all());
    assert_eq!(desk.verdicts("uril"), ["holds", "unread", "unread", "unread", "unread"]);

    let questions = server.questions.lock().unwrap();
    let asked: Vec<_> = questions
        .iter()
        .map(|it| it["messages"].as_array().unwrap().last().unwrap()["content"].as_str().unwrap())
        .collect();
    assert_eq!(asked.join(" "), ACCOUNT.trim_start_matches("2x6 board. "));
    let schema = questions[0]["response_format"]["json_schema"]["schema"].to_string();
    assert!(
        schema.contains(r#"{"const":"Sowing is {way}."}"#)
            && schema.contains(r#"["anticlockwise","clockwise"]"#)
    );

    desk.run(&["claims"], &["--update"], "");
    assert!(desk.claims().contains(SUGGESTED));
}

#[test]
fn a_failing_server_is_named_and_what_was_had_is_kept() {
    let failures: [(Failure, &str); 7] = [
        (
            || {
                Reply::Http(
                    "500 Internal Server Error",
                    json!({"error": {"message": "no\u{1b}[2J memory"}}).to_string(),
                )
            },
            "answered 500",
        ),
        (|| Reply::Http("302 Found\r\nLocation: /elsewhere", String::new()), "answered 302"),
        (|| Reply::Http("200 OK", "<html>".into()), "not JSON"),
        (|| Reply::Http("200 OK", " ".repeat(2 << 20)), "larger than"),
        (|| saying("I would rather write a poem."), "not in the vocabulary"),
        (|| saying(json!({"traits": [{"_rule": "x\"\nclaim \"y"}]})), "not in the vocabulary"),
        (|| Reply::Silence, "--model-timeout"),
    ];
    for (failure, words) in failures {
        let (server, desk) = (
            serve(vec![four_seeds(), failure(), failure(), failure()]),
            Desk::new(&format!("{ACCOUNT} Una más."), None),
        );
        let output = desk.run(&["claims"], &["--model", &server.url, "--model-timeout", "2"], "");
        let said =
            output.err.split_whitespace().filter(|it| *it != "│").collect::<Vec<_>>().join(" ");
        assert!(
            output.code == 2 && said.contains(words) && !said.contains('\u{1b}'),
            "{}",
            output.all()
        );
        assert!(
            output.out.contains(SUGGESTED) && output.out.contains("Una más."),
            "{}",
            output.all()
        );
        assert_eq!(server.questions.lock().unwrap().len(), 4);
    }
}

#[test]
fn only_a_plain_address_is_taken() {
    let output = Desk::new(ACCOUNT, None).run(&["claims"], &["--model", "localhost"], "");
    assert!(output.code == 2 && output.err.contains("http://localhost:11434"), "{}", output.all());
}
